"""Finds a site's sections, by fetching from the folders that have lately revealed most URLs."""

import heapq
from random import Random

FIRST_GUESS = 4.0  # new URLs expected from a folder that has not been tried
MEMORY = 0.7


class Folder:
    def __init__(self) -> None:
        self.waiting: list[int] = []
        self.revealed = FIRST_GUESS
        self.tries = 1.0
        self.version = 0

    @property
    def promise(self) -> float:
        return self.revealed / self.tries


class Explorer:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._folders: dict[tuple[str, str], Folder] = {}
        self._folder_of: dict[int, Folder] = {}
        self._heap: list[tuple[float, int, Folder]] = []
        self._pushes = 0

    def add(self, page: int, key: tuple[str, str]) -> None:
        folder = self._folders.get(key)
        if folder is None:
            folder = self._folders[key] = Folder()
        self._folder_of[page] = folder
        folder.waiting.append(page)
        if len(folder.waiting) == 1:
            self._push(folder)

    def asked(self, page: int) -> None:
        folder = self._folder_of[page]
        folder.revealed *= MEMORY
        folder.tries = folder.tries * MEMORY + 1
        self._push(folder)

    def hear(self, page: int, revealed: int) -> None:
        if folder := self._folder_of.pop(page, None):
            folder.revealed += revealed
            self._push(folder)

    def next_page(self, frontier: dict[int, float]) -> int | None:
        while self._heap:
            _, version, folder = heapq.heappop(self._heap)
            waiting = folder.waiting
            while waiting and version == folder.version:
                index = self._random.randrange(len(waiting))
                waiting[index], waiting[-1] = waiting[-1], waiting[index]
                if (page := waiting.pop()) in frontier:
                    return page
        return None

    def _push(self, folder: Folder) -> None:
        self._pushes += 1
        folder.version = self._pushes
        heapq.heappush(self._heap, (-folder.promise, folder.version, folder))
