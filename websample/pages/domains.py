"""Registered domains, by the public suffix list that ships with tldextract."""

from functools import cache, lru_cache

import tldextract

from websample.pages.urls import hostname_of


def domain_of(url: str) -> str:
    """The registered domain of a canonical URL. An IP address is its own domain."""
    return _split(hostname_of(url))[0]


def suffix_of(url: str) -> str:
    """The public suffix of a canonical URL (`co.uk`), or "" for an IP address or a bare name."""
    return _split(hostname_of(url))[1]


@cache
def _extractor() -> tldextract.TLDExtract:
    return tldextract.TLDExtract(
        suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True
    )


@lru_cache(maxsize=65536)
def _split(hostname: str) -> tuple[str, str]:
    labels = hostname.split(".")
    if len(labels) == 1 or labels[-1].isdigit():
        return hostname, ""
    parts = _extractor()(hostname)
    if not parts.suffix:  # the list's own default rule: the last label is the suffix
        return ".".join(labels[-2:]), labels[-1]
    return parts.top_domain_under_public_suffix or hostname, parts.suffix
