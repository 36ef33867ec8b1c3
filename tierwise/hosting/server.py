"""The web server."""

import errno
import gc
import os
import socket
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import reverse
from waitress.server import create_server

from corpus.errors import InputError
from corpus.readers.limits import MEGABYTE


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"There is no port {port}. Choose one up to 65535.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by another Tierwise. Stop that, or choose another: --port {port + 1}"
            ) from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port.") from None


def create(listener: socket.socket) -> Any:
    application = get_wsgi_application()
    reverse("home")  # Loads every page's code now, so that the first visitor does not wait for it.
    gc.freeze()  # Spares requests the collector's pauses over all that code.
    proxy: dict[str, Any] = {}
    if settings.PUBLIC_URL:
        proxy["trusted_proxy"] = os.environ.get("TIERWISE_PROXY", "127.0.0.1")
        proxy["trusted_proxy_headers"] = "x-forwarded-for x-forwarded-proto"
    return create_server(
        application,
        sockets=[listener],
        # On SQLite, saves wait behind an import, and must leave threads for the pages.
        # On PostgreSQL, each thread takes one of the database's 100 connections.
        threads=48 if connection.vendor == "sqlite" else 8,
        # Only what is larger passes through a temporary file, so a full disk can be reported, and tables downloaded.
        inbuf_overflow=8 * MEGABYTE,
        outbuf_overflow=32 * MEGABYTE,
        connection_limit=900,
        asyncore_use_poll=True,
        ident="Tierwise",
        **proxy,
    )


def address_of(host: str, port: int) -> str:
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL.geturl()
    name = "localhost" if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append(name)
    return f"http://{name}:{port}"
