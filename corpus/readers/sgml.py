"""Just enough SGML for NIST's files, half of which no XML parser accepts. No entity is ever expanded from a file."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from corpus.errors import InputError

_TAG = re.compile(r"</?[A-Za-z][^<>]{0,500}>")
_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{0,30});")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def elements(text: str, tag: str, file: str) -> Iterator[tuple[str, str]]:
    """The opening tag and the content of each element. `tag` is a pattern, in either letter case."""
    opening = None
    for found in re.finditer(rf"<(/?)(?:{tag})(?:\s[^<>]{{0,1000}})?>", text, re.IGNORECASE):
        if found[1] and opening:
            yield opening[0], text[opening.end() : found.start()]
            opening = None
        elif found[0].endswith("/>"):
            yield found[0], ""
        elif opening:
            break
        elif not found[1]:
            opening = found
    if opening:
        raise InputError(f"{file}: {opening[0]} is never closed. The file may be cut short: copy it again.")


def field(text: str, tag: str) -> str:
    """The first such element's text, on one line. Where it is never closed, it ends at the next tag."""
    found = re.search(rf"<({tag})(?:\s[^<>]{{0,1000}})?(?<!/)>", text, re.IGNORECASE)
    if not found:
        return ""
    rest = text[found.end() :]
    end = re.search(rf"</{found[1]}\s*>", rest, re.IGNORECASE) or _TAG.search(rest)
    return plain(rest[: end.start()] if end else rest)


def attribute(opening: str, name: str) -> str:
    found = re.search(rf"""\s{name}\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", opening, re.IGNORECASE)
    return plain(found[1] or found[2] or found[3] or "") if found else ""


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def plain(text: str) -> str:
    """One line without tags. Entities that are not HTML's, such as &QL;, are a typesetter's codes and are dropped."""
    untagged = _TAG.sub(" ", text).replace("<![CDATA[", "").replace("]]>", "")
    return " ".join(_ENTITY.sub(_character, untagged).split())


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if entity[1].startswith("#") else html5.get(f"{entity[1]};", " ")
