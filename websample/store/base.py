"""The interface that both stores implement."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import TracebackType
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from websample.analyses.data import RunInfo
from websample.errors import UserError

FORMAT_VERSION = 1
DEFAULT_STORE = "websample.db"


class StoreUnavailable(UserError):
    """The disk is full or the server cannot be reached. What was committed is safe."""


@dataclass(slots=True)
class StoredPage:
    """`fields` is JSON and holds at least `url` and `outcome`. Stores compress the rest."""

    fields: dict[str, Any]
    probabilities: NDArray[np.float32] | None = None  # by leaf of the run's model
    html: bytes | None = None  # UTF-8


class Store(ABC):
    """Every write is idempotent. A page counts once a chunk of the log, written last, names it.

    Threads may share a store. Writing to a run that does not exist is a `UserError`.
    """

    location: str  # fit to show: it holds no password

    @abstractmethod
    def create_run(self, info: RunInfo) -> bool:
        """False, and no change, if the name is taken."""

    @abstractmethod
    def update_run(self, name: str, **changes: Any) -> None:
        """Replace fields of a run's `RunInfo`."""

    @abstractmethod
    def run_info(self, name: str) -> RunInfo | None: ...

    @abstractmethod
    def runs(self) -> list[RunInfo]:
        """Oldest first."""

    @abstractmethod
    def delete_run(self, name: str) -> None: ...

    @abstractmethod
    def put_pages(self, run: str, pages: Sequence[StoredPage]) -> None:
        """Insert, or replace by URL."""

    @abstractmethod
    def pages(
        self,
        run: str,
        *,
        fields: Sequence[str] | None = None,
        probabilities: bool = False,
        html: bool = False,
        urls: Sequence[str] | None = None,
    ) -> Iterator[StoredPage]:
        """Stream pages, or those of `urls`, with `url` and only the parts asked for."""

    @abstractmethod
    def append_log(self, run: str, first: int, chunk: bytes) -> bool:
        """Commit a chunk of the log, whose first entry has the number `first`.

        False, and no change, if another writer has put a different chunk there.
        """

    @abstractmethod
    def numbered_log(self, run: str, first: int = 0) -> Iterator[tuple[int, bytes]]:
        """`log`, with the number of each chunk's first entry."""

    def log(self, run: str, first: int = 0) -> Iterator[bytes]:
        """The chunks in order, from the one that starts at entry `first`."""
        return (chunk for _, chunk in self.numbered_log(run, first))

    @abstractmethod
    def put_blob(self, run: str, key: str, data: bytes) -> None:
        """Replace a value of any size, atomically. The keys are `record` and `snapshot`."""

    @abstractmethod
    def blob(self, run: str, key: str) -> bytes | None: ...

    @abstractmethod
    def close(self) -> None: ...

    def check_format(self, version: int) -> None:
        if version > FORMAT_VERSION:
            raise UserError(
                f"{self.location} is a store of format {version}, and this websample reads format "
                f"{FORMAT_VERSION}. Upgrade websample, or name another store"
            )

    def no_such_run(self, name: str) -> UserError:
        """The error to raise, which names the newest runs that are there."""
        names = [info.name for info in self.runs()][::-1]
        listed = ", ".join(map(repr, names[:8])) + (" and more" if len(names) > 8 else "")
        cure = f"It has {listed}" if names else "It has no runs yet"
        return UserError(f"there is no run named {name!r} in {self.location}. {cure}")

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()
