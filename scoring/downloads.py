"""A result as a file to save."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from corpus.models import Campaign

_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tex": "application/x-tex; charset=utf-8",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
}


def attachment(campaign: Campaign, name: str, suffix: str, content: bytes | str) -> HttpResponse:
    disposition = content_disposition_header(True, f"{slugify(campaign.name) or 'campaign'}-{name}.{suffix}")
    return HttpResponse(content, _TYPES[suffix], headers={"Content-Disposition": disposition})
