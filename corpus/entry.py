"""What happens to any text on its way in."""

import hashlib
import re

# PostgreSQL refuses NUL, and UTF-8 has no half of a surrogate pair.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def clean_text(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text).replace("\r\n", "\n").replace("\r", "\n").strip()


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
