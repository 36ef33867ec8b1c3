import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='ScoreRevision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Score',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('system', models.CharField(max_length=100)),
                ('metric', models.CharField(max_length=100)),
                ('value', models.FloatField(blank=True, help_text='Empty where the metric is undefined.', null=True)),
                ('signature', models.TextField(blank=True)),
                ('is_imported', models.BooleanField(default=False)),
                ('inputs', models.CharField(blank=True, help_text='A digest of all that it was computed from.', max_length=64)),
                ('topic', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='scores', to='corpus.topic')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('topic', 'system', 'metric'), name='one_score_for_a_metric')],
            },
        ),
    ]
