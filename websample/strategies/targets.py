"""The page that a crawl is looking for."""

from collections.abc import Iterable

from websample.errors import UserError
from websample.pages.urls import typed_url
from websample.strategies.known import KnownWeb


def target_url(typed: str | None) -> str | None:
    """The canonical form of a `target` argument, if one was given."""
    if typed is None:
        return None
    if url := typed_url(typed):
        return url
    raise UserError(f"the target {typed!r} is not a URL: give one such as https://example.org/page")


def _loose(url: str) -> str:
    """A URL without what people leave out or guess when they type one."""
    return url.partition("://")[2].removeprefix("www.").removesuffix("/")


def spellings(url: str) -> list[str]:
    """`url` first, then its forms with either scheme, `www` or none, and a final slash or none."""
    forms = (
        f"{scheme}://{www}{_loose(url)}{slash}"
        for scheme in ("https", "http")
        for www in ("", "www.")
        for slash in ("", "/")
    )
    return list(dict.fromkeys([url, *forms]))


class Target:
    def __init__(self, url: str | None) -> None:
        self._spellings = spellings(url) if url else []
        self.pages: set[int] = set()  # its spellings seen so far, and where they redirect

    def among(self, pages: Iterable[int], web: KnownWeb) -> list[int]:
        """Those of `pages` that are the target."""
        self.pages.update(web.ids[url] for url in self._spellings if url in web.ids)
        return sorted(self.pages.intersection(pages)) if self.pages else []
