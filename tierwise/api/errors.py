"""Every refusal is `{"detail": "what, where and what to do"}`."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, status
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.edits import StaleWrite
from corpus.errors import InputError

MOST_FAULTS = 10


class Conflict(exceptions.APIException):
    status_code = status.HTTP_409_CONFLICT


class TooLarge(exceptions.APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE


def respond(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        error = Conflict(str(error)) if isinstance(error, StaleWrite) else exceptions.ParseError(str(error))
    elif isinstance(error, exceptions.ValidationError):
        error = exceptions.ParseError(" ".join(islice(_faults(error.detail), MOST_FAULTS)))
    elif isinstance(error, exceptions.NotAuthenticated):
        error.detail = exceptions.ErrorDetail(
            "Send “Authorization: Bearer TOKEN”, with one from the page “API tokens”."
        )
    return exception_handler(error, context)


@login_not_required
@csrf_exempt
def unknown_route(request: HttpRequest, what: str) -> JsonResponse:
    """A missing slash is refused too: after a redirect, clients would turn a POST into a GET that seems to succeed."""
    advice = "/api/v1/ lists the routes" if what.endswith("/") else "Every route ends in a slash"
    return JsonResponse({"detail": f"There is no route {request.path}. {advice}."}, status=404)


def _faults(detail: Any, place: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(detail, str):
        yield f"{', '.join(place)}: {detail}" if place else detail
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        if isinstance(inner, str) or key == "non_field_errors":
            yield from _faults(inner, place)
        else:
            yield from _faults(inner, (*place, f"item {key + 1}" if isinstance(key, int) else key))
