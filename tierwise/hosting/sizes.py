from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from corpus.readers import limits
from tierwise.hosting.views import problem, too_large

Handler = Callable[[HttpRequest], HttpResponse]


def refuse_large_requests(get_response: Handler) -> Handler:
    """Refuse by the stated length, before a form is read into memory."""

    def middleware(request: HttpRequest) -> HttpResponse:
        stated = request.headers.get("Content-Length", "")
        size = int(stated) if stated.isdecimal() else 0
        if size > settings.FILE_UPLOAD_MAX_MEMORY_SIZE:
            return too_large(request, limits.UPLOAD_BYTES)
        # The API checks its token before it reads anything.
        if size > limits.MEGABYTE and not request.path.startswith("/api/") and not request.user.is_authenticated:
            return problem(request, 403, "You are not logged in", "Log in, and send this again.")
        return get_response(request)

    return middleware
