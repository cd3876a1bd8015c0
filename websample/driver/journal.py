"""Writes to the store in batches, off the event loop, and waits out a store that has gone."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from websample.fetching.failures import RunInterrupted
from websample.store.base import Store, StoredPage, StoreUnavailable

_MAX_WAITING_BYTES = 64 * 2**20

T = TypeVar("T")


class Journal:
    def __init__(self, store: Store, run: str, patience: float, say: Callable[[str], None]) -> None:
        self._store, self._run, self._patience, self._say = store, run, patience, say
        self._thread = ThreadPoolExecutor(1)  # one, so that writes keep their order
        self._pages: dict[str, StoredPage] = {}
        self._waiting_bytes = 0
        self._stalled = False
        self._failure: RunInterrupted | None = None
        self.closing = False

    def add(self, page: StoredPage) -> None:
        self._pages[page.fields["url"]] = page
        self._waiting_bytes += len(page.html or b"") + 1000

    @property
    def behind(self) -> bool:
        """Whether fetching must wait for the store."""
        return self._stalled or self._waiting_bytes > _MAX_WAITING_BYTES

    async def commit(self, then: Callable[[], object] = lambda: None) -> None:
        """Write the pages added so far, and after them whatever `then` writes."""
        pages, self._pages, self._waiting_bytes = list(self._pages.values()), {}, 0

        def write() -> None:
            if pages:
                self._store.put_pages(self._run, pages)
            then()

        await self.call(write)

    async def call(self, action: Callable[[], T]) -> T:
        # Shielded: a write that was queued must happen even if its caller is cancelled.
        loop = asyncio.get_running_loop()
        return await asyncio.shield(loop.run_in_executor(self._thread, self._insist, action))

    def close(self) -> None:
        self._thread.shutdown()

    def _insist(self, action: Callable[[], T]) -> T:
        deadline = time.monotonic() + self._patience
        # After a failed write none may follow, or the log could name pages that were lost.
        while not self._failure:
            try:
                result = action()
            except StoreUnavailable as error:
                cause = str(error).rstrip(".")
                if self.closing or time.monotonic() >= deadline:
                    self._failure = RunInterrupted(cause)
                    break
                if not self._stalled:
                    self._say(f"Paused: {cause}. Trying for {self._patience:g} s.")
                self._stalled = True
                time.sleep(1)
            else:
                if self._stalled:
                    self._say("Going on.")
                self._stalled = False
                return result
        raise self._failure
