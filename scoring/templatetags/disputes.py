"""Lets any page say what is left to adjudicate without importing this app."""

from django import template

from corpus.models import Campaign
from scoring.agreement.adjudication import cases

register = template.Library()


@register.simple_tag
def open_disputes(campaign: Campaign) -> int:
    return sum(case.is_open for case in cases(campaign))
