"""Writing for users: files that appear whole or not at all, and text that stays text."""

import csv
import re
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import orjson

from websample.errors import UserError
from websample.files.text import FileName

_NESTED = (list, tuple, dict)
_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+\.?\d*(?:[eE][+-]?\d+)?")
_ESCAPES = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@contextmanager
def atomic_bytes(path: FileName | None) -> Iterator[BinaryIO]:
    """A stream that replaces `path` only if the block ends well. None or `-` is standard output."""
    if path is None or path == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    target = Path(path).expanduser()
    if target.is_dir():
        raise UserError(f"{path} is a folder. Name a file to write")
    if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
        with target.open("wb") as stream:
            yield stream
        return
    target = target.resolve()
    if target.with_name(f"{target.name}-wal").exists() or _is_database(target):
        raise UserError(f"{path} is a store, which this would overwrite. Name another file")
    draft = target.with_name(f".{target.name[:40]}.{uuid.uuid4().hex[:8]}.part")
    try:
        stream = draft.open("xb")
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}. Check its folder") from None
    try:
        with stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_text(path: FileName | None) -> Iterator[TextIO]:
    """`atomic_bytes` for UTF-8 text."""
    with atomic_bytes(path) as stream, as_text(stream) as text:
        yield text


@contextmanager
def as_text(stream: BinaryIO) -> Iterator[TextIO]:
    """Write UTF-8 to `stream`, and leave it open."""
    text = TextIOWrapper(stream, encoding="utf-8", errors="replace", newline="")
    try:
        yield text
    finally:
        text.detach()


def json_bytes(value: Any) -> bytes:
    """Compact JSON. What JSON has no form for is written as its `str`."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    return orjson.dumps(value, default=str, option=options)


def csv_cell(value: Any) -> Any:
    """A cell that a spreadsheet or a terminal shows rather than runs. Lists become JSON."""
    if not isinstance(value, str):
        nested = isinstance(value, _NESTED)
        return csv_cell(json_bytes(value).decode()) if nested else value
    if not value.isprintable():
        value = _ESCAPES.sub(" ", value)
    is_formula = not value[:1].isalpha() and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    writer = csv.writer(stream)
    writer.writerow(map(csv_cell, header))
    writer.writerows(map(csv_cell, row) for row in rows)


def terminal_text(text: str) -> str:
    """One line, without the characters that would steer a terminal or reorder its text."""
    return _CONTROLS.sub(" ", text)


def _is_database(path: Path) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"
