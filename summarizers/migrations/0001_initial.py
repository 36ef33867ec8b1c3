import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('system', models.CharField(max_length=100)),
                ('settings', models.JSONField(help_text='The fields of summarizers.methods.inputs.Settings.')),
                ('finished', models.DateTimeField()),
                ('skipped', models.JSONField(blank=True, default=list, help_text='The names of the topics that had no documents.')),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='summarizer_runs', to='corpus.campaign')),
            ],
            options={
                'ordering': ['-finished'],
            },
        ),
        migrations.CreateModel(
            name='Provenance',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('lines', models.JSONField(help_text='Each has the fields of summarizers.methods.pipeline.Line.')),
                ('word_tree', models.JSONField(blank=True, default=list, help_text="Each is a word, its parent's index, and its use.")),
                ('summary', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='provenance', to='corpus.summary')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='provenances', to='summarizers.run')),
            ],
        ),
        migrations.AddConstraint(
            model_name='run',
            constraint=models.UniqueConstraint(fields=('campaign', 'system'), name='one_run_for_a_system'),
        ),
    ]
