"""A table or a figure as a file."""

from collections.abc import Iterable

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from corpus.models import Campaign
from corpus.tables import csv_download
from scoring.analysis.exhibits import Exhibit
from scoring.analysis.plots.canvas import as_pdf, as_svg


def download(
    campaign: Campaign, exhibits: Iterable[Exhibit], file: str, signatures: Iterable[str] = ()
) -> HttpResponse:
    """`file` is an exhibit's name with a suffix, such as leaderboard.pdf."""
    name, _, kind = file.rpartition(".")
    exhibit = next((exhibit for exhibit in exhibits if exhibit.name == name), None)
    if not exhibit:
        raise Http404
    content, content_type = _file(exhibit, kind, signatures)
    disposition = content_disposition_header(True, f"{slugify(campaign.name) or 'campaign'}-{file}")
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


def _file(exhibit: Exhibit, kind: str, signatures: Iterable[str]) -> tuple[bytes | str, str]:
    match kind:
        case "csv":
            return csv_download(exhibit.data), "text/csv; charset=utf-8"
        case "tex":
            comments = "".join(f"% {' '.join(signature.split())}\n" for signature in signatures)
            return exhibit.latex() + comments, "application/x-tex; charset=utf-8"
        case "svg" if exhibit.plot:
            return as_svg(exhibit.plot), "image/svg+xml"
        case "pdf" if exhibit.plot:
            return as_pdf(exhibit.plot), "application/pdf"
    raise Http404
