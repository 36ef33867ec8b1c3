import threading

from django.core.exceptions import MiddlewareNotUsed
from django.db import connection
from django.http import HttpRequest, HttpResponse

from tierwise.hosting.sizes import Handler


def save_in_turn(get_response: Handler) -> Handler:
    """Queue annotators' actions. SQLite's writers poll for their turn, and under load the unlucky ones starve."""
    if connection.vendor != "sqlite":
        raise MiddlewareNotUsed
    turn = threading.Lock()

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or not request.path.endswith("/actions/"):
            return get_response(request)
        with turn:
            return get_response(request)

    return middleware
