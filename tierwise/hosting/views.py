"""The health check, and the pages for when something is wrong. These must work without the database."""

import sys

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from corpus.models import Campaign
from corpus.outages import DATABASE_AWAY, explain
from corpus.readers import limits


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        Campaign.objects.exists()
    except Error as error:
        return JsonResponse({"status": "down", "error": explain(error) or DATABASE_AWAY}, status=503)
    return JsonResponse({"status": "ok"})


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if cause := error and explain(error):
        response = problem(request, 503, "Not possible just now", cause)
        response["Retry-After"] = "5"
        return response
    return problem(request, 500, "Something went wrong", "The fault is in Tierwise. The server's log has the details.")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        advice = "Tierwise does not know itself by this address. Whoever hosts it can set TIERWISE_URL."
        return problem(request, 400, "Unknown address", advice)
    if isinstance(exception, RequestDataTooBig):
        return too_large(request, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    if isinstance(exception, TooManyFilesSent | TooManyFieldsSent):
        advice = f"One upload can hold {limits.FILES:,} files at most. Send them in parts."
        return problem(request, 413, "Too many files", advice)
    return problem(request, 400, "Tierwise cannot read this request", "Go back, reload the page and try again.")


def too_large(request: HttpRequest, limit: int) -> HttpResponse:
    advice = f"This request is over the limit of {limit // limits.MEGABYTE} MB. Send it in parts."
    return problem(request, 413, "Too much at once", advice)


def problem(request: HttpRequest, status: int, title: str, message: str) -> HttpResponse:
    """A page for a person, and JSON for a script."""
    if "text/html" not in request.headers.get("Accept", ""):
        return JsonResponse({"detail" if request.path.startswith("/api/") else "error": message}, status=status)
    context = {"title": title, "message": message, "was_saving": request.method == "POST"}
    return HttpResponse(render_to_string("hosting/problem.html", context), status=status)
