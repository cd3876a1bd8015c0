"""Writing rows as JSON Lines or CSV."""

import gzip
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

import orjson

from websample.files.output import as_text, atomic_bytes, json_bytes, write_csv
from websample.store.codec import batches

Rows = Iterable[Mapping[str, Any]]

_C1_CONTROL = re.compile(rb"\xc2[\x80-\x9f]")  # JSON allows these raw, and terminals obey them


@contextmanager
def output(path: str | None) -> Iterator[BinaryIO]:
    """A name that ends in `.gz` is gzipped."""
    with atomic_bytes(path) as stream:
        if path and path.lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", 5, stream) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield stream


def write_json_lines(stream: BinaryIO, rows: Rows) -> None:
    for lines in batches(map(json_bytes, rows), 100):
        text = b"\n".join(lines) + b"\n"
        stream.write(_C1_CONTROL.sub(lambda found: b"\\u%04x" % found[0][1], text))


def write_table(stream: BinaryIO, rows: Rows, header: Sequence[str] | None) -> None:
    """Without a `header`, the rows wait in a temporary file until all their keys are known."""
    with tempfile.TemporaryFile() as spool, as_text(stream) as text:
        if header is None:
            keys: dict[str, None] = {}
            for row in rows:
                keys |= dict.fromkeys(row)
                spool.write(json_bytes(row) + b"\n")
            spool.seek(0)
            header, rows = list(keys) or ["url"], map(orjson.loads, spool)
        write_csv(text, header, (map(row.get, header) for row in rows))
