"""Turning the arguments `backlinks` and `frame` into sources."""

import re

from websample.errors import UserError
from websample.files.lists import names_file
from websample.files.text import ARCHIVES, find_files
from websample.sources.base import BacklinkSource, FrameSource
from websample.store.open import redacted

_CLASS = re.compile(r"(?:[\w.]+|.+\.py):[^\W\d]\w*")


def open_backlinks(spec: str, store_location: str | None = None) -> BacklinkSource:
    """`spec` is files, `run:NAME`, `mediawiki:URL` or `module:Class`. Indexing happens here."""
    spec = spec.strip()
    kind, _, rest = spec.partition(":")
    if kind.lower() == "mediawiki":
        from websample.sources.mediawiki import WikiBacklinks

        return WikiBacklinks(rest)
    from websample.sources import local

    if kind.lower() == "run":
        return local.run_backlinks(rest, store_location)
    if _CLASS.fullmatch(spec):
        from websample.sources.own import OwnBacklinks

        return OwnBacklinks(spec)
    if paths := find_files(spec, ARCHIVES):
        return local.file_backlinks(paths)
    raise UserError(
        f"backlinks={redacted(spec)!r} names no file. "
        "Give an edge list, WARC or WAT files, run:NAME, mediawiki:URL or module:Class"
    )


def open_frame(spec: str) -> FrameSource | None:
    """`spec` is `auto`, `none`, a sitemap's URL, a file, `mediawiki:URL` or `module:Class`."""
    from websample.sources import frames

    spec = spec.strip()
    kind, _, rest = spec.partition(":")
    if spec.lower() in ("none", "off", "no", "false", ""):
        return None
    if spec.lower() in ("auto", "sitemap", "sitemaps"):
        return frames.SitemapFrame()
    if kind.lower() == "mediawiki":
        from websample.sources.mediawiki import WikiFrame

        return WikiFrame(rest)
    if _CLASS.fullmatch(spec):
        from websample.sources.own import OwnFrame

        return OwnFrame(spec)
    if names_file(spec):
        return frames.FileFrame(spec)
    if re.match(r"https?://|[^/]+\.[^/]+/", spec, re.IGNORECASE):
        return frames.SitemapFrame(spec)
    raise UserError(
        f"frame={redacted(spec)!r} names no file. "
        "Give auto, none, a sitemap's URL, a file of URLs, mediawiki:URL or module:Class"
    )
