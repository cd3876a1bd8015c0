"""Sources that users write, named as `module:Class`. Their answers are tidied and bounded."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from websample.errors import UserError
from websample.files.code import load_object
from websample.pages.urls import canonical
from websample.sources.base import MAX_BACKLINKS, BacklinkSource, FrameSource, Http
from websample.strategies.planner import Frame


class OwnBacklinks(BacklinkSource):
    """It is asked about one page at a time."""

    def __init__(self, spec: str) -> None:
        self._spec = spec
        self._source: BacklinkSource = _instance(spec, BacklinkSource, "backlinks")
        self._turn = asyncio.Lock()

    async def backlinks(self, url: str, http: Http) -> tuple[Sequence[str], bool]:
        async with self._turn:
            answer = await self._source.backlinks(url, http)
        match answer:
            case (Iterable() as listed, bool(cut_off)) if not isinstance(listed, str):
                given = list(islice(listed, MAX_BACKLINKS + 1))
                links = dict.fromkeys(_canonical(given[:MAX_BACKLINKS]))
                links.pop(url, None)
                return list(links), cut_off or len(given) > MAX_BACKLINKS
        raise UserError(f"{self._spec}.backlinks must return (a list of URLs, True or False)")

    def close(self) -> None:
        self._source.close()


class OwnFrame(FrameSource):
    def __init__(self, spec: str) -> None:
        self._spec = spec
        self._source: FrameSource = _instance(spec, FrameSource, "frame")

    async def frame(self, sites: Sequence[str], draws: int, http: Http) -> Frame:
        frame = await self._source.frame(sites, draws, http)
        if not isinstance(frame, Frame):
            raise UserError(f"{self._spec}.frame must return a websample.Frame")
        urls = _canonical(frame.urls)
        return replace(frame, urls=urls if frame.drawn else list(dict.fromkeys(urls)))


def _canonical(urls: Iterable[str]) -> list[str]:
    return list(filter(None, map(canonical, urls)))


def _instance(spec: str, interface: type, method: str) -> Any:
    found = load_object(spec)
    if not (isinstance(found, type) and issubclass(found, interface)):
        raise UserError(f"{spec} must be a subclass of websample.{interface.__name__}")
    if method in getattr(found, "__abstractmethods__", ()) or not asyncio.iscoroutinefunction(
        getattr(found, method)
    ):
        raise UserError(f"{spec} needs a method `async def {method}`")
    try:
        return found()
    except TypeError as error:
        raise UserError(f"{spec} must work without arguments: {error}") from error
