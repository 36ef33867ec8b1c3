"""The files of an import, out of whatever folders and zips they came in. Nothing is unpacked to disk."""

import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from corpus.errors import InputError
from corpus.readers import limits
from corpus.readers.decoding import clean

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Source:
    """One file. `chosen` is true if the user named it, and false if it was found in a folder or a zip."""

    name: str
    data: bytes
    chosen: bool = True
    folder: str = ""

    @property
    def file_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(b"PK") and "xl/workbook.xml" in _open_zip(self).namelist()


def from_paths(paths: Iterable[str | Path]) -> Iterator[Source]:
    """Files, folders and zips on disk."""
    allowance = _Allowance()
    found = [(file, file == Path(path)) for path in paths for file in _files_under(Path(path), allowance)]
    for file, chosen in found:
        try:
            with file.open("rb") as opened:
                data = opened.read()
        except OSError as error:
            raise InputError(f"{file}: it cannot be read ({error.strerror}).") from None
        yield from _unpack(Source(clean(file.as_posix()), data, chosen, clean(file.absolute().parent.name)), allowance)


def from_uploads(files: Iterable[tuple[str, bytes]]) -> Iterator[Source]:
    """Named contents. A name with a slash in it comes from a folder."""
    allowance = _Allowance()
    for name, data in sorted(files):
        path = _inner_path(name)
        allowance.spend(name, len(data))
        if len(path.parts) == 1 or not _is_clutter(path.parts):
            yield from _unpack(Source(str(path), data, len(path.parts) == 1, path.parent.name), allowance)


class _Allowance:
    def __init__(self) -> None:
        self.files = self.size = 0

    def spend(self, name: str, size: int) -> None:
        self.files += 1
        self.size += size
        if self.files > limits.FILES:
            raise InputError(f"{name}: an import can hold {limits.FILES:,} files. Split this one.")
        if self.size > limits.UNPACKED_BYTES:
            most = limits.UNPACKED_BYTES // limits.MEGABYTE
            raise InputError(f"{name}: an import can hold {most} MB once it is unpacked. Split this one.")


def _files_under(path: Path, allowance: _Allowance) -> Iterator[Path]:
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    if not path.is_dir():
        allowance.spend(str(path), path.stat().st_size)
        yield path
        return
    for folder, folders, names in os.walk(path, onerror=_refuse_folder):
        _check_depth(folder, Path(folder).relative_to(path).parts)
        folders[:] = sorted(name for name in folders if not _is_clutter([name]))
        for file in (Path(folder, name) for name in sorted(names) if not _is_clutter([name])):
            if file.is_file():
                allowance.spend(str(file), file.stat().st_size)
                yield file


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"{error.filename}: the folder cannot be read ({error.strerror}).")


def _unpack(source: Source, allowance: _Allowance, depth: int = 0) -> Iterator[Source]:
    if not source.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        yield source
        return
    if depth == limits.ZIP_DEPTH:
        raise InputError(f"{source.name}: zips can be nested {limits.ZIP_DEPTH} deep. Unpack the outer ones first.")
    bundle = _open_zip(source)
    members = sorted((info for info in bundle.infolist() if not info.filename.endswith("/")), key=lambda i: i.filename)
    # zipfile never gives more than the size that a member declares, so a bomb is refused unopened.
    for member in members:
        allowance.spend(source.name, member.file_size)
    if "[Content_Types].xml" in bundle.namelist():  # An Office document is a zip, but no folder.
        yield source
        return
    for member in members:
        path = _inner_path(member.filename)
        if not _is_clutter(path.parts):
            name = f"{source.name}/{path}"
            folder = path.parent.name or PurePosixPath(source.name).stem
            yield from _unpack(Source(name, _read_member(bundle, member, name), False, folder), allowance, depth + 1)


def _open_zip(source: Source) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(source.data))
    except ZIP_ERRORS as error:
        raise InputError(f"{source.name}: the zip is damaged ({error}). Make it again.") from None


def _read_member(bundle: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    if member.flag_bits & 1:
        raise InputError(f"{name}: the zip has a password. Make it again without one.")
    # For other methods, zipfile inflates a whole block before it looks at the declared size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name}: the zip has an unusual compression. Make it again with the usual one, Deflate.")
    try:
        with bundle.open(member) as file:
            return file.read(member.file_size + 1)
    except ZIP_ERRORS as error:
        raise InputError(f"{name}: the zip is damaged ({error}). Make it again.") from None


def _inner_path(name: str) -> PurePosixPath:
    parts = [part for part in clean(name).replace("\\", "/").split("/") if part not in ("", ".", "..")]
    _check_depth(name[:200], parts[:-1])
    return PurePosixPath(*parts or ["file"])


def _check_depth(name: str, folders: list[str] | tuple[str, ...]) -> None:
    if len(folders) > limits.FOLDER_DEPTH:
        raise InputError(f"{name}: folders can be nested {limits.FOLDER_DEPTH} deep. Move the files further up.")


def _is_clutter(parts: Iterable[str]) -> bool:
    return any(part in _CLUTTER or part.startswith((".", "~$")) for part in parts)
