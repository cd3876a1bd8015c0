"""Sampling through a source of uniform random pages, such as MediaWiki's."""

from array import array
from collections import deque
from collections.abc import Sequence

import numpy as np

from websample.pages.outcome import Outcome
from websample.strategies.base import Answer, Record
from websample.strategies.known import KnownWeb


class FrameDraws:
    def __init__(self, web: KnownWeb) -> None:
        self.web = web
        self.exhausted = False
        self._queue: deque[int] = deque()
        self._targets: list[int] = []
        self._used = array("i")

    def add(self, pages: Sequence[int]) -> None:
        self.exhausted = all(map(self.web.asked, pages))
        self._queue.extend(pages)

    def hear(self, answer: Answer) -> None:
        if answer.outcome is Outcome.REDIRECTED:
            self._targets += answer.followable

    def next_page(self) -> int | None:
        while self._targets:
            if not self.web.asked(target := self._targets.pop()):
                return target
        while self._queue:
            self._used.append(page := self._queue.popleft())
            if not self.web.asked(page):
                return page
        return None

    def record(self) -> Record:
        return {"frame_draws": np.array([self.web.resolve(page) for page in self._used], np.int32)}
