"""The upload page, and the preview that comes before anything is written."""

import json
from typing import Any

from django.contrib import messages
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_safe

from corpus import jobs
from corpus.access import Right, requires, user_of
from corpus.entry import clean_text
from corpus.models import Campaign, Upload
from corpus.readers import limits
from corpus.readers.tables.kinds import KINDS
from corpus.tables import csv_download
from corpus.views.pages import posted
from tierwise.importing.forms import LimitForm, columns_forms

_JOB = "tierwise.importing.job.import_for_page"


class InMemory(MemoryFileUploadHandler):
    """Django would open a temporary file for each of a folder's thousands of files, and run out of handles."""

    def handle_raw_input(self, *arguments: Any, **options: Any) -> None:
        self.activated = True


# The token is checked by `_upload`: checking it reads the body, and the handler must be set before that.
@csrf_exempt
@requires(Right.MANAGE)
def upload(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if int(request.headers.get("Content-Length") or 0) > limits.UPLOAD_BYTES:
        messages.error(request, f"An upload can hold {limits.UPLOAD_BYTES // limits.MEGABYTE} MB. Zip it, or split it.")
        return redirect("import", campaign.pk)
    request.upload_handlers = [InMemory(request)]
    return _upload(request, campaign)


@csrf_protect
def _upload(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if files := request.FILES.getlist("files"):
        names = _paths(request.POST.get("paths", ""), len(files)) or [file.name or "" for file in files]
        kept = Upload.keep(campaign, zip(map(clean_text, names), (file.read() for file in files), strict=True))
        return redirect(jobs.start(campaign, user_of(request), "Check the files", _JOB, upload=kept.pk, dry_run=True))
    if request.method == "POST":
        messages.error(request, "Choose some files first.")
    kinds = [KINDS[name] for name in ("summaries", "topics", "documents", "scus", "matches", "scores")]
    return render(request, "files/upload.html", {"campaign": campaign, "kinds": kinds, "limits": limits})


def _paths(sent: str, count: int) -> list[str]:
    """Django keeps only a file's base name, so the page sends the paths within dropped folders beside them."""
    try:
        paths = json.loads(sent)
    except (ValueError, RecursionError):
        return []
    return [str(path) for path in paths] if isinstance(paths, list) and len(paths) == count else []


@requires(Right.MANAGE)
def report(request: HttpRequest, campaign: Campaign, upload: int) -> HttpResponse:
    """The latest preview of an upload, or what its import did."""
    job = campaign.jobs.filter(function=_JOB, arguments__upload=upload, state="finished").first()
    if job is None:
        raise Http404
    result, previewed = job.result, job.arguments.get("columns")
    tables = columns_forms(result["tables"], previewed, posted(request))
    limit = LimitForm(posted(request), initial={"word_limit": result["word_limit"], "cut": result.get("cut")})
    if all(form.is_valid() for form in [limit, *tables]):
        columns = {name: fields for form in tables for name, fields in form.maps().items()}
        # Nothing is imported that the person has not seen a preview of.
        dry_run = "import" not in request.POST or columns != (previewed or {}) or "word_limit" in limit.changed_data
        options = {"dry_run": dry_run, "columns": columns, "tables": result["tables"], **limit.cleaned_data}
        options["word_limit"] = options["word_limit"] or 0
        title = "Check the files" if dry_run else "Import the files"
        return redirect(jobs.start(campaign, user_of(request), title, _JOB, upload=upload, **options))
    counts = [
        (name, *(result[column].get(name, 0) for column in ("added", "updated", "unchanged")))
        for name in {**result.get("added", {}), **result.get("updated", {}), **result.get("unchanged", {})}
    ]
    context = {"campaign": campaign, "result": result, "counts": counts, "tables": tables, "limit": limit}
    context["proposed"] = previewed is None and any(form.initial["use"] for form in tables)
    return render(request, "files/report.html", context)


@require_safe
@requires(Right.MANAGE)
def sample(request: HttpRequest, campaign: Campaign, table: str) -> HttpResponse:
    if table not in KINDS:
        raise Http404
    headers = {"Content-Disposition": f'attachment; filename="{table}.csv"'}
    return HttpResponse(csv_download(KINDS[table].sample), content_type="text/csv; charset=utf-8", headers=headers)
