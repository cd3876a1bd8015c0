"""A real HTTP server whose every answer a test scripts."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

from websample.store.open import open_store
from websample.store.run import Run


@dataclass
class Answer:
    """`body` is text, bytes, or an iterator of bytes that is streamed without a length."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    wait: float = 0


@dataclass
class Seen:
    time: float
    path: str
    headers: dict


def page(*links, title="", text="", head=""):
    anchors = "".join(f'<a href="{link}">link</a>' for link in links)
    return f"<!doctype html><title>{title}</title>{head}<p>{text}</p>{anchors}"


def redirect(target, status=301):
    return Answer(status=status, headers={"Location": target})


class Site:
    """`routes` maps a path to HTML, an `Answer`, or a list of them to give in turn.

    `otherwise` answers any other path; if it gives None, that is a 404.
    """

    def __init__(self, routes=None, otherwise=lambda path: None, host="127.0.0.1"):
        self.routes, self.otherwise, self.log = dict(routes or {}), otherwise, []
        self._address = host, 0

    def start(self):
        self._server = ThreadingHTTPServer(self._address, _Handler)
        self._server.socket.listen(128)
        self._server.site, self._address = self, self._server.server_address
        self.url = "http://{}:{}".format(*self._address)
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def stop(self, *_):
        self._server.shutdown()
        self._server.server_close()

    __enter__, __exit__ = start, stop

    @property
    def paths(self):
        return [seen.path for seen in self.log if seen.path != "/robots.txt"]

    @property
    def gaps(self):
        return [later.time - earlier.time for earlier, later in pairwise(self.log)]

    def answer(self, path):
        answer = self.routes.get(path) or self.otherwise(path) or Answer(status=404)
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        return answer if isinstance(answer, Answer) else Answer(answer)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        site.log.append(Seen(time.monotonic(), self.path, dict(self.headers)))
        answer = site.answer(self.path)
        time.sleep(answer.wait)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        length = {"Content-Length": len(body)} if isinstance(body, bytes) else {}
        with suppress(OSError):
            self.send_response(answer.status)
            for name, value in ({"Content-Type": "text/html"} | length | answer.headers).items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [body] if length else body:
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass


def stored_pages(store, run=None):
    """By URL, the fields of the pages of a run, or of the store's only run."""
    with open_store(store) as opened:
        (name,) = [run] if run else [info.name for info in opened.runs()]
        pages = Run(opened, name).stored_pages()
        return {page.fields["url"]: page.fields for _, page in pages}


def stored_info(store, run):
    with open_store(store) as opened:
        return opened.run_info(run)
