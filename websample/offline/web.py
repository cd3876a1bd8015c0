"""What every offline web is: a function from a URL to an HTTP response."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field

from websample.pages.document import Document
from websample.pages.reading import read_response
from websample.strategies.planner import Reply

HTML = "text/html; charset=utf-8"


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    body: bytes = b""
    content_type: str = HTML
    headers: Mapping[str, str] = field(default_factory=dict)


NOT_FOUND = Response(404, b"<!doctype html><title>Not found</title><h1>Not found</h1>")


def redirect(target: str) -> Response:
    return Response(301, headers={"Location": target})


class OfflineWeb(ABC):
    seeds: list[str]  # good places to start a crawl

    @abstractmethod
    def respond(self, url: str) -> Response:
        """The answer to a GET of a canonical URL."""

    def document(self, url: str) -> Document:
        response = self.respond(url)
        return Document.from_bytes(url, response.body, response.content_type)

    def reply(self, url: str) -> Reply:
        """What a fetcher would tell the planner, for a crawl in memory."""
        response = self.respond(url)
        headers = {"content-type": response.content_type}
        headers |= {name.lower(): value for name, value in response.headers.items()}
        reading = read_response(url, response.status, headers, response.body)
        return Reply(
            url, reading.outcome, reading.links, reading.nofollow, identity=reading.identity
        )
