"""Faults of the machine, in words for the person who meets them."""

import errno

from django.db import InterfaceError, OperationalError

DISK_FULL = "The disk is full, or cannot be written. Whoever hosts Tierwise needs to free some space."
DATABASE_BUSY = "The database is busy with other work. Try again in a moment."
DATABASE_AWAY = "The database cannot be reached. If this lasts, tell whoever hosts Tierwise."
DATABASE_DAMAGED = "The database is damaged. Move tierwise.sqlite3* out of the data folder, and restore a backup."

BY_SQLITE_CODE = {
    "FULL": DISK_FULL,
    "IOERR": DISK_FULL,
    "READONLY": DISK_FULL,
    "BUSY": DATABASE_BUSY,
    "CANTOPEN": DATABASE_AWAY,
    "CORRUPT": DATABASE_DAMAGED,
    "NOTADB": DATABASE_DAMAGED,
}


def explain(error: BaseException) -> str | None:
    """None for any other error, which is a fault of the program."""
    if isinstance(error, OSError):
        return DISK_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else None
    if name := getattr(error.__cause__ or error, "sqlite_errorname", None):
        return BY_SQLITE_CODE.get(name.split("_")[1])
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    # PostgreSQL's codes: disk full; a deadlock or a clash of transactions; a limit that a query went past.
    code = getattr(error.__cause__, "sqlstate", None) or ""
    if code == "53100":
        return DISK_FULL
    if code.startswith("40"):
        return DATABASE_BUSY
    return None if code.startswith("54") else DATABASE_AWAY
