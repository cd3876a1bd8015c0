"""Opening users' files: gzip, byte-order marks and line ends."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from glob import glob
from pathlib import Path
from typing import Any

from w3lib.encoding import read_bom

from websample.errors import UserError

FileName = str | Path

MAX_LINE = 2**25  # characters
ARCHIVES = ("*.warc", "*.warc.gz", "*.wat", "*.wat.gz", "*.arc", "*.arc.gz")

_SAVE_AS_UTF8 = "Save it as UTF-8 (in Excel, as 'CSV UTF-8')"
_UNREADABLE = {
    b"PK\x03\x04": "an Excel workbook or a zip archive. Save it as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "an Excel or Word file. Save it as CSV",
    b"\xfd7zXZ": "compressed with xz. Unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Unpack it, or use gzip",
    b"BZh91AY": "compressed with bzip2. Unpack it, or use gzip",
    b"{\\rtf": "rich text. Save it as plain text",
}


class Damaged(UserError):
    """A file ends too soon, or is corrupt part of the way through."""


class _Unpacked(io.RawIOBase):
    """Gives all that is whole before it fails, and never by EOFError, which warcio would take
    for the proper end of an archive."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._packed = gzip.GzipFile(fileobj=stream)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._packed.readinto1(buffer)
        except EOFError:
            raise zlib.error from None


def find_files(spec: str, in_folders: Sequence[str]) -> list[Path]:
    """The files of a name, a folder, a pattern, or several of those joined by commas.

    Empty if any part names nothing.
    """
    path = Path(spec).expanduser()
    if spec and path.is_dir():
        return sorted(found for pattern in in_folders for found in path.rglob(pattern))
    if spec and path.exists():
        return [path]
    if "," in spec:
        parts = [find_files(part.strip(), in_folders) for part in spec.split(",") if part.strip()]
        return [found for part in parts for found in part] if all(parts) else []
    return sorted(map(Path, glob(str(path)))) if spec else []  # noqa: PTH207


@contextmanager
def open_bytes(path: FileName) -> Iterator[io.BufferedReader]:
    """A file's bytes, unpacked if it is gzip. `-` is standard input."""
    with ExitStack() as stack:
        try:
            source = sys.stdin.fileno() if path == "-" else Path(path).expanduser()
            stream = stack.enter_context(open(source, "rb", closefd=path != "-"))
        except OSError as error:
            raise UserError(f"cannot read {path}: {error.strerror}. Check the path") from None
        try:
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = stack.enter_context(io.BufferedReader(_Unpacked(stream), 2**16))
            for signature, kind in _UNREADABLE.items():
                if stream.peek(8).startswith(signature):
                    raise UserError(f"{path} is {kind}")
            yield stream
        except (zlib.error, gzip.BadGzipFile):
            raise Damaged(f"{path} is cut short or damaged. Get a whole copy of it") from None


def numbered_lines(path: FileName) -> Iterator[tuple[int, str]]:
    """Every line with its newline, and its number from 1."""
    with open_bytes(path) as stream:
        encoding, mark = read_bom(stream.peek(4)[:4])
        stream.read(len(mark or b""))
        with io.TextIOWrapper(stream, encoding or "utf-8") as text:
            number = 0
            try:
                while line := text.readline(MAX_LINE):
                    number += 1
                    if len(line) == MAX_LINE:
                        raise UserError(
                            f"{path}, line {number} is over {MAX_LINE:,} characters long. "
                            "Put one row on each line"
                        )
                    if "\0" in line:
                        raise UserError(f"{path}, line {number} holds a NUL byte. {_SAVE_AS_UTF8}")
                    yield number, line.lstrip("\ufeff")  # joined files have marks inside
            except UnicodeError:
                raise UserError(f"{path} is not UTF-8 text. {_SAVE_AS_UTF8}") from None
