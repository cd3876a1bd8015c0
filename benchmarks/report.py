"""The time that a large stored run's whole report takes, and which analyses it goes to.

The run samples the synthetic web in memory and is then stored with its HTML. To build it quickly,
pages of one true topic share a few classifications by the built-in model.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import Any

from websample.analyses.catalog import ANALYSES
from websample.analyses.data import RunInfo
from websample.offline.synthetic import SyntheticWeb
from websample.pages.urls import host_of
from websample.report.sections import find_sections
from websample.store.base import StoredPage
from websample.store.open import open_store
from websample.store.run import Run
from websample.strategies.log import pack_entries, pack_record
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits
from websample.strategies.sampling.adaptive import AdaptiveSampling
from websample.topics.model import Classification, TopicModel

RUN = "large"
CHUNK = 1000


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


def time_command(location: Path, run: str, out: Path) -> None:
    command = [sys.executable, "-m", "websample", "report", run, "--store", str(location)]
    began = time.monotonic()
    subprocess.run([*command, "--out", str(out)], check=True, stdout=subprocess.DEVNULL)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"websample report: {time.monotonic() - began:.1f} s,"
        f" {used.ru_utime + used.ru_stime:.1f} CPU s,"
        f" a file of {out.stat().st_size / 1e6:.1f} MB"
    )


def time_analyses(location: Path, name: str) -> None:
    """What several analyses read is charged to the first of them."""
    with open_store(location) as store:
        run = Run(store, name)
        for analysis in ANALYSES:
            start = time.process_time()
            if any(find_sections([run], [analysis])):
                print(f"  {analysis:<12}{time.process_time() - start:6.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--store", type=Path, help="keep the run here, or use the one that is here")
    parser.add_argument("--run", default=RUN, help="time this run of --store instead")
    parser.add_argument("--each", action="store_true", help="also time each analysis")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        location = arguments.store or Path(folder, "large.db")
        if not location.exists():
            build(location, arguments.pages)
        time_command(location, arguments.run, Path(folder, "report.html"))
        if arguments.each:
            time_analyses(location, arguments.run)


if __name__ == "__main__":
    main()
