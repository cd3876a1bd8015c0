"""A run's numbered log of answers, from which its graph and its strategy's state follow."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Literal

import numpy as np
import orjson
import zstandard

from websample.strategies.base import Record


@dataclass(slots=True)
class Entry:
    """One thing that the planner heard. The URLs in `new` take the next ids, in order."""

    kind: Literal["seeds", "limits", "page", "frame"]
    new: list[str] = field(default_factory=list)
    links: list[int] = field(default_factory=list)  # or the seeds, or the frame's pages
    notes: dict[str, Any] = field(default_factory=dict)
    page: int = -1
    outcome: str = ""
    nofollow: list[int] = field(default_factory=list)
    backlinks: list[int] = field(default_factory=list)
    cut_off: bool = False
    identity: int = 0


_as_row = attrgetter(*Entry.__slots__)


def pack_entries(entries: Sequence[Entry]) -> bytes:
    return zstandard.compress(orjson.dumps(list(map(_as_row, entries))), 1)


def unpack_entries(chunks: Iterable[bytes]) -> Iterator[Entry]:
    for chunk in chunks:
        for row in orjson.loads(zstandard.decompress(chunk)):
            yield Entry(*row)


def pack_record(record: Record) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **record)
    return zstandard.compress(buffer.getvalue(), 1)


def unpack_record(data: bytes) -> Record:
    return dict(np.load(io.BytesIO(zstandard.decompress(data)), allow_pickle=False))
