"""The interfaces of backlink and frame sources."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from websample.pages.outcome import Outcome
from websample.strategies.planner import Frame

MAX_BACKLINKS = 10_000  # for one page; a longer list is cut off


@dataclass(frozen=True)
class Download:
    """`outcome` is `FETCHED` for a 2xx answer of any content type."""

    url: str  # after redirects
    outcome: Outcome
    status: int | None
    headers: Mapping[str, str]  # names in lower case
    body: bytes


class Http(Protocol):
    """Polite, guarded requests that the run counts apart from its page budget."""

    async def get(self, url: str, *, max_bytes: int | None = None, api: bool = False) -> Download:
        """Follows redirects. `api` is for a service that the user named: robots.txt is not read."""

    async def sitemaps(self, url: str) -> list[str]:
        """The sitemaps that the robots.txt of this URL's site names."""


class BacklinkSource(ABC):
    @abstractmethod
    async def backlinks(self, url: str, http: Http) -> tuple[Sequence[str], bool]:
        """The canonical URLs of pages that link to `url`, and whether the list was cut off."""

    def close(self) -> None:  # noqa: B027
        """Release files and connections."""


class FrameSource(ABC):
    @abstractmethod
    async def frame(self, sites: Sequence[str], draws: int, http: Http) -> Frame:
        """Canonical URLs. `sites` holds the seeds and the redirects' targets heard so far."""
