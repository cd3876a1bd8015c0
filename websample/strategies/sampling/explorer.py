"""Finds a site's sections, by fetching from the folders that promise most new URLs."""

import heapq
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field

from websample.strategies.sampling.shapes import Shape

CONCAVITY = 0.6  # a folder of n known URLs is worth n to this power, so new folders count most
OPTIMISM = 4.0  # an untried folder is hoped to give this many times what first tries have given
MEMORY = 0.8


@dataclass(slots=True)
class Tally:
    total: float = 0.0
    count: float = 0.0

    def add(self, value: float) -> None:
        self.total += value
        self.count += 1

    def mean(self, doubt: float) -> float:
        """As if `doubt` ones had come first."""
        return (self.total + doubt) / (self.count + doubt)


@dataclass(slots=True)
class Folder:
    """The URLs of one kind in one directory."""

    depth: int
    first_tries: Tally  # the gains of all folders' first tries
    linking: Tally  # whether URLs of this kind have links at all
    waiting: list[tuple[float, int]] = field(default_factory=list)
    known: int = 0
    tried: int = 0
    lately: Tally = field(default_factory=Tally)
    version: int = 0

    @property
    def promise(self) -> float:
        """Its recent gain, with a fading hope. Hubs tend to lie in small, shallow folders."""
        hope = OPTIMISM * self.first_tries.mean(1) * min(1, 2 * self.linking.mean(1))
        gain = (hope / (1 + self.tried) ** 0.5 + self.lately.total) / (1 + self.lately.count)
        return float(gain / (self.depth * self.known**0.45))


class Explorer:
    def __init__(self) -> None:
        self._folders: dict[tuple[str, str, bool], Folder] = {}
        self._first_tries = Tally(), Tally()  # outside the frame, and in it
        self._linking: defaultdict[str, Tally] = defaultdict(Tally)
        self._folder_of: dict[int, Folder] = {}
        self._first_pages: set[int] = set()
        self._heap: list[tuple[float, int, Folder]] = []
        self._pushes = 0

    def add(self, page: int, shape: Shape, framed: bool, luck: float) -> float:
        """Take in a new URL, and return the gain in worth. In a folder, short names go first."""
        folder = self._folders.get(key := (shape.folder, shape.kind, framed))
        if folder is None:
            depth = shape.folder.count("/") + 1
            folder = Folder(depth, self._first_tries[framed], self._linking[shape.kind])
            self._folders[key] = folder
        self._folder_of[page] = folder
        folder.known += 1
        heapq.heappush(folder.waiting, (shape.name_length + luck, page))
        if len(folder.waiting) == 1:
            self._push(folder)
        return float(folder.known**CONCAVITY - (folder.known - 1) ** CONCAVITY)

    def asked(self, page: int) -> None:
        folder = self._folder_of[page]
        if not folder.tried:
            self._first_pages.add(page)
        folder.tried += 1
        folder.lately = Tally(folder.lately.total * MEMORY, folder.lately.count * MEMORY + 1)
        self._push(folder)

    def hear(self, page: int, gain: float, has_links: bool) -> None:
        if folder := self._folder_of.pop(page, None):
            folder.lately.total += gain
            folder.linking.add(has_links)
            if page in self._first_pages:
                self._first_pages.remove(page)
                folder.first_tries.add(gain)
            self._push(folder)

    def next_page(self, waiting: Container[int], worthwhile: float) -> int | None:
        """One of `waiting` from the best folder, unless that promises less than `worthwhile`."""
        heap = self._heap
        while heap and -heap[0][0] > worthwhile:
            promised, version, folder = heapq.heappop(heap)
            if version != folder.version:
                continue
            if folder.promise < 0.9 * -promised:  # others like it have disappointed since
                self._push(folder)
                continue
            while folder.waiting:
                if (page := heapq.heappop(folder.waiting)[1]) in waiting:
                    return page
        return None

    def _push(self, folder: Folder) -> None:
        self._pushes += 1
        folder.version = self._pushes
        if folder.waiting:
            heapq.heappush(self._heap, (-folder.promise, folder.version, folder))
