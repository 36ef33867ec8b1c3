"""Lets any page show a summary's sources without importing this app."""

from typing import Any

from django import template

from corpus.models import Summary
from summarizers.models import Provenance
from summarizers.tree_layout import lay_out

register = template.Library()
register.filter("laid_out", lay_out)


@register.inclusion_tag("summarizers/provenance.html")
def provenance(summary: Summary) -> dict[str, Any]:
    """Nothing, unless a summarizer wrote the summary. It names the system, so it is not for blind pages."""
    return {"provenance": Provenance.objects.filter(summary=summary).select_related("run").first()}
