"""Imports as background jobs."""

from typing import Any

from django.urls import reverse

from corpus.entry import clean_text
from corpus.errors import InputError
from corpus.jobs import Progress
from corpus.models import Campaign
from corpus.readers.sources import from_uploads
from corpus.readers.tables.kinds import ColumnMap
from tierwise.importing.run import Options, import_files


def import_upload(
    campaign: Campaign, progress: Progress, upload: int, columns: dict[str, Any] | None = None, **options: Any
) -> dict[str, Any]:
    """`columns` has the fields of a ColumnMap for each table, and `options` the other fields of Options."""
    kept = campaign.uploads.filter(pk=upload).first()
    if kept is None:
        raise InputError("Uploaded files are kept for a day, and these are gone. Upload them again.")
    maps = {table: ColumnMap(**fields) for table, fields in (columns or {}).items()}
    return import_files(campaign, from_uploads(kept.read()), Options(columns=maps, **options), progress).as_json()


def import_for_page(
    campaign: Campaign, progress: Progress, upload: int, tables: list[Any] | None = None, **options: Any
) -> dict[str, Any]:
    """`tables` are those that an earlier preview offered for mapping. They stay on offer once they are mapped."""
    try:
        result = import_upload(campaign, progress, upload, offer_mapping=True, **options)
    except InputError as error:
        if not options["dry_run"]:
            raise
        result = {
            "message": clean_text(str(error)),
            "failed": True,
            "dry_run": True,
            "word_limit": options.get("word_limit") or None,
        }
    url = reverse("import-report", args=[campaign.pk, upload])
    return result | {"tables": tables or result.get("unknown_tables", []), "url": url, "redirect": True}
