"""robots.txt, by RFC 9309."""

import time
from codecs import BOM_UTF8
from collections import OrderedDict
from dataclasses import dataclass
from functools import lru_cache

import orjson
from protego import Protego

from websample.fetching.failures import FetchFailed
from websample.pages.outcome import Outcome

MAX_ROBOTS_BYTES = 512 * 1024
_CACHE_CHARACTERS = 200_000_000
_ENTRY_OVERHEAD = 300
_DAY = 86400.0
_RETRY_SECONDS = 600.0

_parsed = lru_cache(maxsize=256)(Protego.parse)


@dataclass(frozen=True, slots=True)
class Rules:
    """An origin's robots.txt, or with `outcome` what becomes of its pages for want of one."""

    text: str = ""
    outcome: Outcome | None = None
    reason: str = ""

    @classmethod
    def from_body(cls, body: bytes) -> "Rules":
        return cls(body.lstrip(BOM_UTF8).decode(errors="replace"))

    @classmethod
    def from_failure(cls, failure: FetchFailed) -> "Rules":
        if failure.outcome in (Outcome.DEAD, Outcome.GUARDED_ADDRESS):
            return cls(outcome=failure.outcome, reason=failure.reason)
        reason = f"robots.txt could not be read ({failure.reason})"
        return cls(outcome=Outcome.BLOCKED_BY_ROBOTS, reason=reason)

    @classmethod
    def unpack(cls, data: bytes) -> "Rules":
        fields = orjson.loads(data)
        return cls(
            fields["text"], fields["outcome"] and Outcome(fields["outcome"]), fields["reason"]
        )

    def pack(self) -> bytes:
        return orjson.dumps(self)

    @property
    def lifetime(self) -> float:
        return _RETRY_SECONDS if self.outcome else _DAY

    def allows(self, url: str, robot: str) -> bool:
        return not self.text or _parsed(self.text).can_fetch(url, robot)

    def crawl_delay(self, robot: str) -> float:
        delay = _parsed(self.text).crawl_delay(robot) if self.text else None
        return delay if delay and delay > 0 else 0.0

    def sitemaps(self) -> list[str]:
        return list(_parsed(self.text).sitemaps)


class RulesCache:
    """By origin, bounded in age and memory."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, tuple[Rules, float]] = OrderedDict()
        self._size = 0

    def get(self, origin: str) -> Rules | None:
        rules, expires = self._entries.get(origin, (None, 0.0))
        return rules if time.monotonic() < expires else None

    def put(self, origin: str, rules: Rules) -> None:
        if origin in self._entries:
            self._size -= len(self._entries.pop(origin)[0].text) + _ENTRY_OVERHEAD
        self._entries[origin] = rules, time.monotonic() + rules.lifetime
        self._size += len(rules.text) + _ENTRY_OVERHEAD
        while self._size > _CACHE_CHARACTERS:
            _, (oldest, _) = self._entries.popitem(last=False)
            self._size -= len(oldest.text) + _ENTRY_OVERHEAD
