"""What each command that reads a stored run takes, on a small run and a large one.

The run samples the synthetic web in memory and is then stored with its HTML. To build it quickly,
pages of one true topic share a few classifications by the built-in model.
"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.processes import usage_of
from websample.analyses.data import RunInfo
from websample.offline.synthetic import SyntheticWeb
from websample.pages.urls import host_of
from websample.store.base import StoredPage
from websample.store.liveness import now
from websample.store.open import open_store
from websample.strategies.log import pack_entries, pack_record
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits
from websample.strategies.sampling.adaptive import AdaptiveSampling
from websample.topics.model import Classification, TopicModel

RUN = "run"
CHUNK = 1000
COMMANDS = [
    "export run pages --out OUT.jsonl",
    "export run pages --out OUT.csv",
    "export run links --out OUT.csv",
    "export run sample",
    "export run graph --out OUT.graphml",
    "export run domains --out OUT.graphml",
    "export run warc --out OUT.warc.gz",
    "export run texts --out OUT.jsonl",
    "classify OUT.jsonl",
    "runs",
    "analyze topics run",
    "analyze size run",
    "analyze properties run",
    "analyze outcomes run",
    "analyze measure run --measure css:img",
    "report run --out OUT.html",
]
CALLS = ["pages()", "links()", "topic_probabilities()"]


def build(location: Path, pages: int) -> None:
    web, model = SyntheticWeb(pages=2 * pages), TopicModel.load(None)
    crawl = crawl_in_memory(AdaptiveSampling(0), web.reply, web.seeds, Limits(pages))
    urls = crawl.planner.web.urls

    @cache
    def classified(topic: str, variant: int) -> Classification:
        like = web.pages_about(topic)
        return model.classify(web.document(like[variant % len(like)]))

    def stored(page: int, outcome: str) -> StoredPage:
        url = urls[page]
        fields: dict[str, Any] = {"url": url, "outcome": outcome, "domain": host_of(url)}
        if outcome != "fetched":
            return StoredPage(fields)
        found, html = classified(web.fields(url)["topic"], page % 5), web.html(url).encode()
        fields |= {"title": url[7:], "topic": found.topic, "language": found.language}
        extra = {"status": 200, "size": len(html), "content_type": "text/html"}
        extra |= {"links": web.reply(url).links, "fetched_at": now()}
        return StoredPage(fields | extra, found.probabilities, html)

    arguments = {"seeds": web.seeds, "scope": "web", "pages": pages}
    info = RunInfo(
        RUN, "sampling_walk", arguments, model.card, {}, "", "", crawl.planner.end_reason
    )
    with open_store(location, create=True) as store:
        store.create_run(info)
        for first in range(0, len(crawl.log), CHUNK):
            chunk = crawl.log[first : first + CHUNK]
            store.put_pages(RUN, [stored(e.page, e.outcome) for e in chunk if e.kind == "page"])
            store.append_log(RUN, first, pack_entries(chunk))
        store.put_blob(RUN, "record", pack_record(crawl.planner.record()))


def commands(location: Path, folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Each one's name, and its words after `python`."""
    for command in COMMANDS:
        words = [word.replace("OUT", f"{folder}/out") for word in command.split()]
        store = [] if words[0] == "classify" else ["--store", str(location)]
        yield command, ["-m", "websample", *words, *store]
    for call in CALLS:
        code = f"import websample; websample.open_run({RUN!r}, {str(location)!r}).{call}"
        yield f"Python: {call}", ["-c", code]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--only", default="", help="the commands that hold this word")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the runs for next time")
    options = parser.parse_args()
    for pages in options.pages:
        print(f"\n{pages:,} pages: seconds, their ratio to the first command's, and peak MB")
        with TemporaryDirectory() as scratch:
            location, first = Path(options.keep or scratch, f"{pages}.db"), None
            if not location.exists():
                with ProcessPoolExecutor(1) as elsewhere:  # a child's peak counts its parent's
                    elsewhere.submit(build, location, pages).result()
            for name, words in commands(location, Path(scratch)):
                if options.only in name:
                    seconds, _, megabytes = usage_of(words)
                    first = first or seconds
                    figures = f"{seconds:6.2f} {seconds / first:5.1f} {megabytes:5.0f}"
                    print(f"{name:52} {figures}", flush=True)


if __name__ == "__main__":
    main()
