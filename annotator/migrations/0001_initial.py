import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Pyramid',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('annotator', models.CharField(blank=True, max_length=150)),
                ('state', models.CharField(choices=[('assigned', 'Not started'), ('started', 'In progress'), ('finished', 'Finished')], default='assigned', max_length=10)),
                ('position', models.PositiveIntegerField(default=0, help_text="Its place in the annotator's queue.")),
                ('seconds', models.FloatField(default=0, help_text='Active time.')),
                ('revision', models.PositiveIntegerField(default=0)),
                ('undo_stack', models.JSONField(blank=True, default=list)),
                ('redo_stack', models.JSONField(blank=True, default=list)),
                ('name', models.CharField(max_length=200)),
                ('is_chosen', models.BooleanField(default=False, help_text="A manager made it the topic's main pyramid.")),
                ('is_draft', models.BooleanField(default=False, help_text='Drafted by the program, and not yet finished by a person.')),
                ('frozen_as', models.JSONField(blank=True, null=True)),
                ('model_summaries', models.ManyToManyField(blank=True, related_name='pyramids', to='corpus.summary')),
                ('topic', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)ss', to='corpus.topic')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='%(class)ss', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='PeerAnnotation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('annotator', models.CharField(blank=True, max_length=150)),
                ('state', models.CharField(choices=[('assigned', 'Not started'), ('started', 'In progress'), ('finished', 'Finished')], default='assigned', max_length=10)),
                ('position', models.PositiveIntegerField(default=0, help_text="Its place in the annotator's queue.")),
                ('seconds', models.FloatField(default=0, help_text='Active time.')),
                ('revision', models.PositiveIntegerField(default=0)),
                ('undo_stack', models.JSONField(blank=True, default=list)),
                ('redo_stack', models.JSONField(blank=True, default=list)),
                ('is_adjudication', models.BooleanField(default=False)),
                ('assisted', models.BooleanField(default=False, help_text='Suggestions and reuse are on offer.')),
                ('absent', models.JSONField(blank=True, default=list, help_text='Numbers of the SCUs answered with no.')),
                ('review', models.JSONField(blank=True, default=list, help_text='Numbers of the SCUs that changed under it.')),
                ('summary', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='annotations', to='corpus.summary')),
                ('topic', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)ss', to='corpus.topic')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='%(class)ss', to=settings.AUTH_USER_MODEL)),
                ('pyramid', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='annotations', to='annotator.pyramid')),
            ],
        ),
        migrations.CreateModel(
            name='Rating',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('annotator', models.CharField(blank=True, max_length=150)),
                ('state', models.CharField(choices=[('assigned', 'Not started'), ('started', 'In progress'), ('finished', 'Finished')], default='assigned', max_length=10)),
                ('position', models.PositiveIntegerField(default=0, help_text="Its place in the annotator's queue.")),
                ('seconds', models.FloatField(default=0, help_text='Active time.')),
                ('revision', models.PositiveIntegerField(default=0)),
                ('undo_stack', models.JSONField(blank=True, default=list)),
                ('redo_stack', models.JSONField(blank=True, default=list)),
                ('system', models.CharField(max_length=100)),
                ('values', models.JSONField(blank=True, default=dict, help_text="The answer for each scale's metric.")),
                ('summary', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='ratings', to='corpus.summary')),
                ('topic', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)ss', to='corpus.topic')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='%(class)ss', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.PositiveIntegerField(help_text='The revision that this change made.')),
                ('annotator', models.CharField(blank=True, max_length=150)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('seconds', models.FloatField(default=0, help_text='Active time since the change before.')),
                ('action', models.CharField(max_length=40)),
                ('description', models.TextField()),
                ('after', models.JSONField(blank=True, default=dict)),
                ('before', models.JSONField(blank=True, default=dict)),
                ('request_id', models.CharField(blank=True, max_length=64)),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='changes', to=settings.AUTH_USER_MODEL)),
                ('annotation', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='annotator.peerannotation')),
                ('pyramid', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='annotator.pyramid')),
                ('rating', models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='annotator.rating')),
            ],
        ),
        migrations.CreateModel(
            name='RatingScale',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('metric', models.SlugField(max_length=100)),
                ('title', models.CharField(max_length=200)),
                ('question', models.TextField(blank=True)),
                ('low', models.SmallIntegerField(default=1)),
                ('high', models.SmallIntegerField(default=5)),
                ('low_label', models.CharField(default='Very poor', max_length=100)),
                ('high_label', models.CharField(default='Very good', max_length=100)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='scales', to='corpus.campaign')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='SCU',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('label', models.TextField(blank=True)),
                ('comment', models.TextField(blank=True)),
                ('stored_weight', models.PositiveIntegerField(blank=True, null=True)),
                ('pyramid', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='scus', to='annotator.pyramid')),
            ],
            options={
                'verbose_name': 'SCU',
            },
        ),
        migrations.CreateModel(
            name='Match',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('origin', models.CharField(choices=[('hand', 'Hand'), ('suggested', 'Suggested'), ('reused', 'Reused'), ('imported', 'Imported')], default='hand', max_length=10)),
                ('comment', models.TextField(blank=True)),
                ('lost_text', models.TextField(blank=True, help_text='The wording of an imported span that could not be found.')),
                ('annotation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='matches', to='annotator.peerannotation')),
                ('scu', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='matches', to='annotator.scu')),
            ],
            options={
                'verbose_name_plural': 'matches',
            },
        ),
        migrations.CreateModel(
            name='Contributor',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('comment', models.TextField(blank=True)),
                ('lost_text', models.TextField(blank=True, help_text='The wording of an imported span that could not be found.')),
                ('summary', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='contributors', to='corpus.summary')),
                ('scu', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='contributors', to='annotator.scu')),
            ],
        ),
        migrations.CreateModel(
            name='TimedTask',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(help_text='Its metrics are task-NAME-accuracy and task-NAME-seconds.', max_length=60)),
                ('title', models.CharField(max_length=100)),
                ('kind', models.CharField(choices=[('questions', 'Answer questions about the event'), ('relevance', 'Judge whether the text is relevant to a topic')], default='questions', max_length=20)),
                ('instructions', models.TextField(blank=True)),
                ('time_limit', models.PositiveIntegerField(default=120, validators=[django.core.validators.MinValueValidator(5), django.core.validators.MaxValueValidator(7200)])),
                ('with_documents', models.BooleanField(default=True)),
                ('with_model', models.BooleanField(default=True)),
                ('systems', models.JSONField(blank=True, default=list)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='timed_tasks', to='corpus.campaign')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('accepted', models.JSONField(default=list, help_text='The wordings of the right answer.')),
                ('topic', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='corpus.topic')),
                ('task', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='annotator.timedtask')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Trial',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('annotator', models.CharField(blank=True, max_length=150)),
                ('state', models.CharField(choices=[('assigned', 'Not started'), ('started', 'In progress'), ('finished', 'Finished')], default='assigned', max_length=10)),
                ('position', models.PositiveIntegerField(default=0, help_text="Its place in the annotator's queue.")),
                ('seconds', models.FloatField(default=0, help_text='Active time.')),
                ('revision', models.PositiveIntegerField(default=0)),
                ('undo_stack', models.JSONField(blank=True, default=list)),
                ('redo_stack', models.JSONField(blank=True, default=list)),
                ('reading', models.CharField(choices=[('documents', 'Full documents'), ('model', 'Human summary'), ('peer', 'System')], max_length=20)),
                ('started', models.DateTimeField(blank=True, null=True)),
                ('deadline', models.DateTimeField(blank=True, null=True)),
                ('timed_out', models.BooleanField(default=False)),
                ('summary', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='trials', to='corpus.summary')),
                ('task', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trials', to='annotator.timedtask')),
                ('topic', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(class)ss', to='corpus.topic')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='%(class)ss', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField(blank=True)),
                ('is_right', models.BooleanField(default=False)),
                ('question', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='annotator.question')),
                ('trial', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='annotator.trial')),
            ],
            options={
                'ordering': ['question_id'],
            },
        ),
        migrations.CreateModel(
            name='MatchPart',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('text', models.TextField()),
                ('match', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='annotator.match')),
            ],
            options={
                'ordering': ['start'],
                'abstract': False,
                'constraints': [models.CheckConstraint(condition=models.Q(('start__lt', models.F('end'))), name='matchpart_starts_before_it_ends'), models.CheckConstraint(condition=models.Q(('end', django.db.models.expressions.CombinedExpression(models.F('start'), '+', django.db.models.functions.text.Length('text')))), name='matchpart_is_as_long_as_its_text')],
            },
        ),
        migrations.CreateModel(
            name='Part',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('text', models.TextField()),
                ('contributor', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='annotator.contributor')),
            ],
            options={
                'ordering': ['start'],
                'abstract': False,
                'constraints': [models.CheckConstraint(condition=models.Q(('start__lt', models.F('end'))), name='part_starts_before_it_ends'), models.CheckConstraint(condition=models.Q(('end', django.db.models.expressions.CombinedExpression(models.F('start'), '+', django.db.models.functions.text.Length('text')))), name='part_is_as_long_as_its_text')],
            },
        ),
        migrations.AddConstraint(
            model_name='pyramid',
            constraint=models.UniqueConstraint(fields=('topic', 'name'), name='pyramid_name_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='pyramid',
            constraint=models.UniqueConstraint(condition=models.Q(('is_chosen', True)), fields=('topic',), name='one_chosen_pyramid'),
        ),
        migrations.AddConstraint(
            model_name='peerannotation',
            constraint=models.UniqueConstraint(condition=models.Q(('is_adjudication', False)), fields=('pyramid', 'summary', 'user'), name='one_annotation_for_each_account'),
        ),
        migrations.AddConstraint(
            model_name='peerannotation',
            constraint=models.UniqueConstraint(condition=models.Q(('is_adjudication', False), ('user', None)), fields=('pyramid', 'summary', 'annotator'), name='one_annotation_for_each_imported_name'),
        ),
        migrations.AddConstraint(
            model_name='peerannotation',
            constraint=models.UniqueConstraint(condition=models.Q(('is_adjudication', True)), fields=('pyramid', 'summary'), name='one_adjudication'),
        ),
        migrations.AddConstraint(
            model_name='rating',
            constraint=models.UniqueConstraint(fields=('summary', 'user'), name='one_rating_for_each_account'),
        ),
        migrations.AddConstraint(
            model_name='change',
            constraint=models.UniqueConstraint(fields=('pyramid', 'revision'), name='one_change_for_each_pyramid_revision'),
        ),
        migrations.AddConstraint(
            model_name='change',
            constraint=models.UniqueConstraint(fields=('annotation', 'revision'), name='one_change_for_each_annotation_revision'),
        ),
        migrations.AddConstraint(
            model_name='change',
            constraint=models.UniqueConstraint(fields=('rating', 'revision'), name='one_change_for_each_rating_revision'),
        ),
        migrations.AddConstraint(
            model_name='change',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('annotation', None), ('pyramid__isnull', False), ('rating', None)), models.Q(('annotation__isnull', False), ('pyramid', None), ('rating', None)), models.Q(('annotation', None), ('pyramid', None), ('rating__isnull', False)), _connector='OR'), name='change_belongs_to_one_piece_of_work'),
        ),
        migrations.AddConstraint(
            model_name='ratingscale',
            constraint=models.UniqueConstraint(fields=('campaign', 'metric'), name='one_scale_for_a_metric'),
        ),
        migrations.AddConstraint(
            model_name='ratingscale',
            constraint=models.CheckConstraint(condition=models.Q(('low__lt', models.F('high'))), name='scale_runs_upwards'),
        ),
        migrations.AddConstraint(
            model_name='scu',
            constraint=models.UniqueConstraint(fields=('pyramid', 'number'), name='scu_number_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='scu',
            constraint=models.CheckConstraint(condition=models.Q(('number__gte', 1)), name='scu_numbers_start_at_one'),
        ),
        migrations.AddConstraint(
            model_name='match',
            constraint=models.UniqueConstraint(fields=('annotation', 'number'), name='match_number_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='timedtask',
            constraint=models.UniqueConstraint(fields=('campaign', 'name'), name='task_name_is_unique'),
        ),
        migrations.AddConstraint(
            model_name='trial',
            constraint=models.UniqueConstraint(fields=('topic', 'user'), name='nobody_sees_a_topic_twice'),
        ),
        migrations.AddConstraint(
            model_name='trial',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('reading', 'documents'), ('summary', None)), models.Q(models.Q(('reading', 'documents'), _negated=True), ('summary__isnull', False)), _connector='OR'), name='trial_reads_documents_or_a_summary'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(fields=('trial', 'question'), name='one_answer_to_a_question'),
        ),
    ]
