"""Tells a dead server from a lost network, so that an outage marks nothing dead."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence

from websample.fetching.failures import RunInterrupted

_GRACE_SECONDS = 0.25  # in a busy crawl, some other answer soon shows that the network is up


class OutageWatch:
    """`probe` says whether an origin answers. Witnesses are origins that have served pages."""

    def __init__(
        self, probe: Callable[[str], Awaitable[bool]], patience: float, say: Callable[[str], None]
    ) -> None:
        self._probe, self._patience, self._say = probe, patience, say
        self._lock = asyncio.Lock()
        self._last_answer = 0.0
        self._last_recovery = 0.0

    def answered(self) -> None:
        self._last_answer = time.monotonic()

    async def explains(self, began: float, witnesses: Sequence[str]) -> bool:
        """Whether an outage explains the failure of a request, after waiting for it to pass."""
        failed = time.monotonic()
        if not witnesses:
            return False
        await asyncio.sleep(_GRACE_SECONDS)
        async with self._lock:
            if self._last_answer < failed and not await self._any_answers(witnesses):
                await self._wait_out(witnesses)
        return self._last_recovery > began

    async def _any_answers(self, witnesses: Sequence[str]) -> bool:
        for origin in witnesses:
            if await self._probe(origin):
                self.answered()
                return True
        return False

    async def _wait_out(self, witnesses: Sequence[str]) -> None:
        lost = witnesses[0] if len(witnesses) == 1 else "the network"
        self._say(f"Paused: {lost} cannot be reached. Trying for {self._patience:g} s.")
        deadline, pause = time.monotonic() + self._patience, 1.0
        while not await self._any_answers(witnesses):
            if time.monotonic() > deadline:
                raise RunInterrupted(f"{lost} cannot be reached")
            await asyncio.sleep(pause)
            pause = min(2 * pause, 15.0)
        self._last_recovery = time.monotonic()
        self._say("Going on.")
