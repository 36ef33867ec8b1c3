"""An import from start to finish: read everything, plan with no lock held, then write all or nothing."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from django.db import IntegrityError

from corpus.errors import InputError
from corpus.jobs import Progress, no_progress
from corpus.models import Campaign
from corpus.readers import records
from corpus.readers.sources import Source
from corpus.readers.tables.kinds import ColumnMap
from corpus.readers.tables.rows import UnknownColumns
from tierwise.archive.load import import_archive
from tierwise.exporting.snapshot import snapshot
from tierwise.importing.annotations import Annotations
from tierwise.importing.batch import Batch
from tierwise.importing.plan import Plan
from tierwise.importing.pyramids import Pyramids, annotated_texts, give_models, known_topics, without_blank_models
from tierwise.importing.report import Report
from tierwise.importing.scores import plan_ratings, plan_scores
from tierwise.importing.summaries import Summaries
from tierwise.importing.topics import plan_documents, plan_topics


@dataclass(frozen=True)
class Options:
    """`columns` has the user's names for columns, by table or for `corpus.readers.files.EVERY_TABLE`."""

    dry_run: bool = False
    columns: Mapping[str, ColumnMap] = field(default_factory=dict)
    # None leaves the campaign's limit as it is, and 0 removes it.
    word_limit: int | None = None
    cut: bool = False
    # The upload page lists a table of unknown columns for mapping, where the command line refuses it.
    offer_mapping: bool = False


def import_files(
    campaign: Campaign, sources: Iterable[Source], options: Options | None = None, progress: Progress = no_progress
) -> Report:
    """An unsaved campaign is saved along with its content. Raises InputError, and then nothing was written."""
    options = options or Options()
    # By name, so that the order in which files were given settles nothing. Each is let go once it is read.
    batch, waiting = Batch(), sorted(sources, key=lambda source: source.name, reverse=True)
    files = len(waiting)
    steps = 2 * files  # Checking and saving take about as long as reading.
    while waiting:
        progress(files - len(waiting), steps, "Reading the files")
        batch.read(waiting.pop(), options.columns)
    for unknown in batch.refused:
        if not options.offer_mapping and (isinstance(unknown, UnknownColumns) or not batch.has_content):
            raise unknown
    progress(files, steps, "Checking")
    return _import(campaign, batch, options, lambda: progress(steps * 3 // 4, steps, "Saving"))


def import_records(campaign: Campaign, rows: Iterable[records.Record], options: Options | None = None) -> Report:
    """As `import_files`, for rows that came another way. Their texts must have been through `clean_text`."""
    batch = Batch()
    batch.add(rows)
    return _import(campaign, batch, options or Options(), lambda: None)


def _import(campaign: Campaign, batch: Batch, options: Options, before_saving: Callable[[], object]) -> Report:
    if batch.archives:
        if len(batch.archives) > 1 or batch.has_content:
            raise InputError(f"{batch.archives[0].name}: an archive is a whole campaign. Import it on its own first.")
        return import_archive(campaign, batch.archives[0], options.dry_run, before_saving)
    with snapshot():
        plan = _plan(campaign, batch, options)
    if not options.dry_run:
        before_saving()
        try:
            plan.save()
        except IntegrityError:
            raise InputError(
                "The campaign changed while the files were being checked, so nothing was imported. Import them again."
            ) from None
    return plan.report


def _plan(campaign: Campaign, batch: Batch, options: Options) -> Plan:
    report = Report(dry_run=options.dry_run, cut=options.cut, unknown_tables=batch.unknown_tables)
    report.skipped += batch[records.Note]
    report.warnings += batch.warnings
    plan = Plan(campaign, report)
    if options.word_limit is not None:
        plan.settings["word_limit"] = options.word_limit or None
    plan_topics(plan, batch[records.TopicRecord])

    ducview = list(map(without_blank_models, batch.ducview.pyramids(known_topics(plan)))) if batch.ducview else []
    summaries = Summaries(plan)
    summaries.add(batch.summaries(), list(annotated_texts(ducview)), options.cut)
    if options.cut and not report.word_limit:
        raise InputError("The campaign has no word limit to cut peers to. Give it one, as in --word-limit 100.")

    give_models(plan, summaries)
    scus = batch[records.SCURecord]
    matches = batch[records.MatchRecord]
    if ducview or scus or matches:
        pyramids = Pyramids(plan, summaries)
        annotations = Annotations(plan, summaries, pyramids)
        for files in ducview:
            target = pyramids.add_files(files)
            for file in sorted(files.annotations, key=lambda file: file.file):
                annotations.add_file(target, file)
        pyramids.add_table(scus)
        annotations.add_table(matches)
        if not campaign.pk and not ducview:
            plan.settings["mode"] = Campaign.Mode.CHECKLIST

    plan_scores(plan, summaries, batch[records.ScoreRecord])
    plan_ratings(plan, summaries, batch[records.RatingRecord])
    plan_documents(plan, batch[records.DocumentRecord], batch[records.TopicRecord])
    if not (report.added or report.updated or report.unchanged or options.offer_mapping or campaign.pk):
        raise InputError("\n".join(["There is nothing to import.", *list(report.details())[:5]]))
    return plan
