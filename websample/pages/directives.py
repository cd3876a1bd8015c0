"""What a page's head and headers tell a crawler."""

import re
from collections import Counter
from dataclasses import dataclass

from websample.pages.document import Document

ROBOT_NAME = "websample"
MAX_REFRESH_SECONDS = 10  # a longer wait is a page that people are meant to read

_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*[;, ]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.I)
# A refresh inside `noscript` only leads to a plea to turn JavaScript on.
_DIRECTIVES = "meta[name], head > meta[http-equiv], link[rel~=canonical i]"
_FOR_ONE_ROBOT = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:(.*)")


@dataclass(slots=True)
class Directives:
    refresh: str | None
    canonical: str | None
    noindex: bool
    nofollow: list[str]  # the links that must not be followed


def read_directives(document: Document, robots_header: str, refresh_header: str) -> Directives:
    rules = _header_rules(robots_header.lower()) if robots_header else []
    refresh, canonical = refresh_header, None
    head = document.tree.head
    for node in head.css(_DIRECTIVES) if head else ():
        attributes = node.attributes
        if href := attributes.get("href"):
            canonical = canonical or document.resolve(href)
        elif (attributes.get("name") or "").lower() in ("robots", ROBOT_NAME):
            rules += (attributes.get("content") or "").lower().replace(",", " ").split()
        elif (attributes.get("http-equiv") or "").lower() == "refresh":
            refresh = refresh or attributes.get("content") or ""
    follows = "nofollow" not in rules and "none" not in rules
    return Directives(
        refresh=_refresh_target(document, refresh),
        canonical=canonical,
        noindex="noindex" in rules or "none" in rules,
        nofollow=_marked_nofollow(document) if follows else document.links,
    )


def _header_rules(header: str) -> list[str]:
    rules, robot = [], ROBOT_NAME
    for rule in header.split(","):
        if named := _FOR_ONE_ROBOT.match(rule):
            robot, rule = named.groups()
        if robot == ROBOT_NAME:
            rules.append(rule.strip())
    return rules


def _refresh_target(document: Document, refresh: str) -> str | None:
    parts = _REFRESH.match(refresh)
    if not parts or int(parts[1]) > MAX_REFRESH_SECONDS:
        return None
    target = document.resolve(parts[2].strip())
    return None if target == document.url else target


def _marked_nofollow(document: Document) -> list[str]:
    """Targets to which every link has `rel=nofollow`."""
    if not document.nofollow_hrefs:
        return []
    unmarked = Counter[str | None]()
    unmarked.subtract(map(document.resolve, document.nofollow_hrefs))
    for href, target in document.targets.items():
        if target in unmarked:
            unmarked[target] += document.hrefs[href]
    return [link for link in document.links if unmarked.get(link) == 0]
