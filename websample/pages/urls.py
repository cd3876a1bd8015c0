"""URL identity, defined once for links, seeds, labels, sitemaps and backlinks."""

import re
from functools import lru_cache

from ada_url import join_url, normalize_url

_TRACKING = re.compile(
    r"(?:utm_\w+|gclid|gclsrc|dclid|gbraid|wbraid|fbclid|msclkid|yclid|twclid|ttclid|igshid"
    r"|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|mkt_tok|srsltid"
    r"|phpsessid|jsessionid|aspsessionid\w*|session_?id|sessid|cfid|cftoken|oscsid|zenid)(?:=|$)"
    r"|(?:sid|s|session)=[0-9a-f]{24,}$",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sessionid)=[^/;]*", re.IGNORECASE)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_STRAY_PERCENT = re.compile(r"%(?![0-9a-fA-F]{2})")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")
# Servers decode these before looking a path up, and authors write them both ways.
_PLAIN_IN_PATH = re.compile(r"[A-Za-z0-9._~!$'()*,:@-]")
_NEEDS_TIDYING = re.compile(r"[%?;@]|\.[/:]")
_BARE_HOST = re.compile(r"(?:[^\s/:?#.@]+\.)+[^\s/:?#.@]+\.?(?::\d+)?(?:[/?#]|$)|localhost\b")
_ADDRESS = re.compile(r"(?:localhost|[\d.]+)(?:[:/]|$)")


def canonical(href: str, base: str | None = None) -> str | None:
    """The one spelling of an http(s) URL, or None if `href` is malformed or of another scheme."""
    try:
        url = join_url(base, href) if base else normalize_url(href)
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")):
        return None
    url = url.partition("#")[0]
    return _tidied(url) if _NEEDS_TIDYING.search(url) else url


def typed_url(text: str) -> str | None:
    """A URL as a person types it: a bare `example.org` means https, and a bare address http."""
    text = text.strip()
    if _BARE_HOST.match(text):
        text = f"{'http' if _ADDRESS.match(text) else 'https'}://{text}"
    return canonical(text)


def host_of(url: str) -> str:
    """The host of a canonical URL, with its port unless that is the default."""
    return url.split("/", 3)[2]


def hostname_of(url: str) -> str:
    """The host of a canonical URL, without a port or an IPv6 address's brackets."""
    host = host_of(url)
    return host[1 : host.index("]")] if host.startswith("[") else host.partition(":")[0]


def origin_of(url: str) -> str:
    """The scheme, host and port of a canonical URL."""
    return url[: url.index("/", 8)]


@lru_cache(maxsize=16384)
def _tidied(url: str) -> str:
    scheme, _, authority, rest = url.split("/", 3)
    host = re.sub(r"(?<=[^.])\.+(?=:\d+$|$)", "", authority.rpartition("@")[2])
    path, _, query = rest.partition("?")
    path = _unescaped(_PATH_SESSION.sub("", path), _PLAIN_IN_PATH)
    parameters = _unescaped(query, _UNRESERVED).split("&")
    query = "&".join(part for part in parameters if part and not _TRACKING.match(part))
    return f"{scheme}//{host}/{path}?{query}" if query else f"{scheme}//{host}/{path}"


def _unescaped(text: str, plain: re.Pattern[str]) -> str:
    def respell(escape: re.Match[str]) -> str:
        character = chr(int(escape[0][1:], 16))
        return character if plain.match(character) else escape[0].upper()

    return _ESCAPE.sub(respell, _STRAY_PERCENT.sub("%25", text))
