"""Which URLs belong to the web that a run measures."""

from websample.errors import UserError
from websample.pages.domains import domain_of
from websample.pages.urls import host_of, typed_url

SCOPES = ("web", "site", "domain")


def _site(url: str) -> str:
    return host_of(url).removeprefix("www.")


def _loose(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")


class Scope:
    """`web`, `site`, `domain`, or a URL prefix, which holds for either scheme and for `www`."""

    def __init__(self, scope: str) -> None:
        self._kind = scope
        self._members: set[str] = set()
        self._prefix = ""
        if scope not in SCOPES:
            prefix = typed_url(scope)
            if prefix is None:
                raise UserError(f"scope must be web, site, domain or a URL prefix, not {scope!r}")
            self._prefix = _loose(prefix)

    def __contains__(self, url: str) -> bool:
        if self._prefix:
            return _loose(url).startswith(self._prefix)
        return self._kind == "web" or self._member(url) in self._members

    def widen(self, url: str) -> bool:
        """Take in a seed's site. True if it is new."""
        if self._prefix or url in self:
            return False
        self._members.add(self._member(url))
        return True

    def _member(self, url: str) -> str:
        return domain_of(url) if self._kind == "domain" else _site(url)
