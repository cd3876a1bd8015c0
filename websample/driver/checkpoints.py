"""Saves a planner to the store and brings it back."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from websample.driver.snapshot import restore_snapshot, take_snapshot
from websample.errors import UserError
from websample.store.base import Store
from websample.strategies.log import pack_entries, pack_record, unpack_entries
from websample.strategies.planner import Planner

_SNAPSHOT_ENTRIES = 2000  # fewer replay in a moment
_MIN_SECONDS = 2.0
_TIME_SHARE = 0.03


class Superseded(UserError):
    """Another process has written to this run's log."""


def load_planner(store: Store, run: str, fresh: Callable[[], Planner]) -> Planner:
    snapshot = store.blob(run, "snapshot")
    planner = (snapshot and restore_snapshot(snapshot)) or fresh()
    planner.replay(unpack_entries(store.log(run, planner.entries)))
    return planner


@dataclass
class _Rationed:
    """Something costly that is made again once it would take only a small share of the time."""

    entries: int
    due: float = 0.0

    def make(self, entries: int, maker: Callable[[], bytes | None]) -> bytes | None:
        began = time.thread_time()
        data = maker()
        self.due = time.monotonic() + max(_MIN_SECONDS, (time.thread_time() - began) / _TIME_SHARE)
        self.entries = entries
        return data


class Checkpoints:
    def __init__(self, store: Store, run: str, planner: Planner) -> None:
        self._store, self._run, self._planner = store, run, planner
        self._record = _Rationed(-1)
        self._snapshot = _Rationed(planner.entries)

    def take(self, *, final: bool) -> Callable[[], None]:
        """Capture what is new since the last call. The result writes it, from any thread."""
        planner, now = self._planner, time.monotonic()
        log, entries = planner.take_log(), planner.entries
        blobs: dict[str, bytes | None] = {}
        if entries > self._record.entries and (final or now > self._record.due):
            blobs["record"] = self._record.make(entries, lambda: pack_record(planner.record()))
        if entries > self._snapshot.entries + _SNAPSHOT_ENTRIES and (
            final or now > self._snapshot.due
        ):
            blobs["snapshot"] = self._snapshot.make(entries, lambda: take_snapshot(planner))

        def write() -> None:
            if log and not self._store.append_log(self._run, entries - len(log), pack_entries(log)):
                raise Superseded(
                    f"another process is working on the run {self._run}. "
                    "Let it finish, or set REDIS_URL in both to share the work"
                )
            for key, data in blobs.items():
                if data:
                    self._store.put_blob(self._run, key, data)

        return write
