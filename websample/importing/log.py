"""Writing the log and the progress of an imported run."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from websample.errors import UserError
from websample.pages.outcome import Outcome
from websample.store.base import Store
from websample.store.liveness import now
from websample.store.making import UNFINISHED
from websample.strategies.log import Entry, pack_entries

CHUNK = 2_000  # entries


class Ids(dict[str, int]):
    """Looking a URL up gives it the next id if it has none."""

    def __init__(self) -> None:
        self.urls: list[str] = []

    def __missing__(self, url: str) -> int:
        page = self[url] = len(self.urls)
        self.urls.append(url)
        return page

    def of(self, urls: Iterable[str]) -> list[int]:
        return list(map(self.__getitem__, urls))


class ImportLog:
    def __init__(self, store: Store, run: str) -> None:
        self.store, self.run = store, run
        self.end_reason = "its files were read to the end"
        self.ids = Ids()
        self.outcomes: Counter[str] = Counter()
        self._entries: list[Entry] = []
        self._written = self._named = 0
        self._began = self._last_beat = time.monotonic()

    def add_page(
        self, page: int, outcome: Outcome, links: list[int], nofollow: Sequence[int] = ()
    ) -> None:
        self.outcomes[outcome] += 1
        self._add(Entry("page", [], links, page=page, outcome=outcome, nofollow=list(nofollow)))

    def beat(self) -> None:
        """Show that the import is alive."""
        if time.monotonic() - self._last_beat > 2:
            self._last_beat = time.monotonic()
            progress = self._progress() | {UNFINISHED: True}
            self.store.update_run(self.run, updated=now(), progress=progress)

    def finish(self, seeds: Sequence[str], arguments: dict[str, Any]) -> None:
        """Without `seeds`, distances are counted from the first URL of the files."""
        seeds = seeds or self.ids.urls[:1]
        if missing := [seed for seed in seeds if seed not in self.ids]:
            raise UserError(f"the seed {missing[0]} is not in these files. Check its spelling")
        self._add(Entry("seeds", links=self.ids.of(seeds)))
        self._write()
        self.store.update_run(
            self.run,
            arguments=arguments | {"seeds": seeds},
            updated=now(),
            end_reason=self.end_reason,
            progress=self._progress(),
        )

    def _add(self, entry: Entry) -> None:
        if len(self._entries) >= CHUNK:
            self._write()
        entry.new, self._named = self.ids.urls[self._named :], len(self.ids)
        self._entries.append(entry)

    def _write(self) -> None:
        self.store.append_log(self.run, self._written, pack_entries(self._entries))
        self._written += len(self._entries)
        self._entries = []

    def _progress(self) -> dict[str, Any]:
        count, seconds = self.outcomes.total(), time.monotonic() - self._began
        return {
            **{"spent": count, "budget": count, "outcomes": dict(self.outcomes)},
            **{"rate": count / seconds, "workers": 1, "other_requests": {}, "seconds": seconds},
        }
