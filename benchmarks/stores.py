"""What a store costs: writing real pages, and reading a large run back.

python -m benchmarks.stores [--store mongodb://localhost/bench] [--pages 1000000]
"""

import argparse
import resource
import tempfile
import time
import uuid
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from websample.analyses.data import RunInfo
from websample.importing.log import ImportLog
from websample.pages.outcome import Outcome
from websample.pages.reading import read_response, unread
from websample.store.base import Store, StoredPage
from websample.store.codec import batches
from websample.store.liveness import now
from websample.store.making import making_run
from websample.store.open import open_store
from websample.store.run import Run
from websample.topics.card import ModelCard

DOCS = Path("/usr/share/doc/python3.11/html")
LEAVES = [f"Topic {leaf % 15}/Leaf {leaf}" for leaf in range(300)]
CARD = ModelCard("benchmark", "", LEAVES, [1 / len(LEAVES)] * len(LEAVES))
LINKS_A_PAGE = 20


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def probabilities(count: int) -> list[np.ndarray]:
    return list(np.random.default_rng(0).dirichlet(np.ones(len(LEAVES)), count).astype(np.float32))


def documentation_pages(folder: Path) -> list[StoredPage]:
    """Those under 200 KB, which leaves out the indexes."""
    paths = [path for path in sorted(folder.rglob("*.html")) if path.stat().st_size < 200_000]
    pages = []
    for path, topics in zip(paths, probabilities(len(paths)), strict=True):
        url, body = f"http://docs.test/{path.relative_to(folder)}", path.read_bytes()
        reading = read_response(url, 200, {"content-type": "text/html"}, body)
        pages.append(StoredPage(reading.fields, topics, body))
    return pages


def time_writing(store: Store, run: str, real: list[StoredPage], count: int) -> None:
    pages = [
        StoredPage(
            page.fields | {"url": f"{page.fields['url']}?{number}"}, page.probabilities, page.html
        )
        for number, page in enumerate(islice(cycle(real), count))
    ]
    spent = sum(cpu_seconds(lambda: store.put_pages(run, batch)) for batch in batches(pages, 400))  # noqa: B023
    size = np.mean([len(page.html or b"") for page in real])
    print(f"put_pages, {size / 1000:.0f} KB a page: {1000 * spent / count:.3f} CPU-ms a page")


def write_large_run(store: Store, run: str, count: int) -> None:
    log, random, topics = ImportLog(store, run), np.random.default_rng(0), probabilities(1000)
    urls = [f"http://host{page % 50_000}.test/section/page-{page}" for page in range(count)]
    log.ids.of(urls)
    for batch in batches(range(count), 1000):
        pages = []
        links = random.integers(count, size=(len(batch), LINKS_A_PAGE)).tolist()
        for page, targets, leaves in zip(batch, links, topics, strict=False):
            log.add_page(page, Outcome.FETCHED, targets)
            known = {"status": 200, "title": f"Page {page}", "domain": f"host{page % 50_000}.test"}
            fields = unread(urls[page], Outcome.FETCHED, None, **known).fields
            pages.append(StoredPage(fields | {"links": [urls[to] for to in targets]}, leaves))
        store.put_pages(run, pages)
    log.finish([], {})


def time_reading(store: Store, name: str) -> None:
    run = Run(store, name)
    steps: dict[str, Callable[[], object]] = {
        "graph": lambda: run.graph,
        "topics(1)": lambda: run.topics(1),
        "the eight small columns": lambda: run.column("domain"),
        "another column": lambda: run.column("title"),
    }
    for step, work in steps.items():
        print(f"{step}: {cpu_seconds(work):.2f} CPU-s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{len(run.graph.pages):,} pages, {len(run.graph.links.ids):,} links; peak {peak:.1f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", help="default: a temporary file. A server's CPU is not counted")
    parser.add_argument("--pages", type=int, default=100_000, help="of the run that is read")
    parser.add_argument("--html", type=Path, default=DOCS, help="a folder of real pages")
    arguments = parser.parse_args()
    name = f"benchmark-{uuid.uuid4().hex[:8]}"
    info = RunInfo(name, "import", {}, CARD, {}, now(), now())
    with (
        tempfile.TemporaryDirectory() as folder,
        open_store(arguments.store or f"{folder}/store.db", create=True) as store,
    ):
        with making_run(store, info):
            time_writing(store, name, documentation_pages(arguments.html), 4000)
        store.delete_run(name)
        with making_run(store, info):
            write_large_run(store, name, arguments.pages)
            time_reading(store, name)
        if arguments.store:
            store.delete_run(name)


if __name__ == "__main__":
    main()
