"""Request headers: what everyone is told, and what only the user's own site is."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from scrapy.settings import BaseSettings
from w3lib.http import basic_auth_header

from websample.pages.urls import host_of, hostname_of, origin_of, typed_url

_PUBLIC = {"Accept", "Accept-Language", "Accept-Encoding", "From", "User-Agent"}
_USERINFO = re.compile(r"https?://([^\s/:@]+):([^\s/@]*)@[^\s,/?#]+", re.I)


def seed_logins(seeds: str) -> dict[str, tuple[str, str]]:
    """By origin, the names and passwords written into seeds as `https://name:password@host/`."""
    return {
        origin_of(url): (unquote(login[1]), unquote(login[2]))
        for login in _USERINFO.finditer(seeds)
        if (url := typed_url(login[0]))
    }


class RequestHeaders:
    def __init__(
        self, settings: BaseSettings, seeds: Sequence[str], logins: dict[str, tuple[str, str]]
    ) -> None:
        agent, contact = settings["USER_AGENT"], settings["WEBSAMPLE_CONTACT"]
        given = settings.getdict("DEFAULT_REQUEST_HEADERS")
        given = {name.title(): str(value) for name, value in given.items() if value is not None}
        self.public = {
            "User-Agent": f"{agent} (+{contact})" if contact else agent,
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
        } | {name: value for name, value in given.items() if name in _PUBLIC}
        private = {name: value for name, value in given.items() if name not in _PUBLIC}
        self._domain: str | None = settings["HTTPAUTH_DOMAIN"]
        login = settings["HTTPAUTH_USER"], settings["HTTPAUTH_PASS"]
        self._login = _authorization(*login) if any(login) else {}
        if not self._domain:
            private |= self._login
        self._private: dict[str, dict[str, str]] = {}
        for seed in seeds:
            origin = origin_of(seed)
            own = private | (_authorization(*logins[origin]) if origin in logins else {})
            # A move up to https is safe. A move down is not.
            self._private[origin] = self._private[f"https://{host_of(seed)}"] = own

    def private(self, url: str) -> dict[str, str]:
        headers = self._private.get(origin_of(url), {})
        if self._domain and f".{hostname_of(url)}".endswith(f".{self._domain}"):
            return headers | self._login
        return headers


def _authorization(name: str, password: str) -> dict[str, str]:
    return {"Authorization": basic_auth_header(name, password, "utf-8").decode()}
