"""Each structure analysis on a run of a million pages and 20 million links, as a user runs it.

    python -m benchmarks.structure.scale [--pages 1000000] [--store FILE]

The run is written straight into the store, unless it is there already. It is a full crawl that also
holds 100,000 walks, with soft counts over 288 topics and no HTML. Each time includes loading it.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from benchmarks.processes import usage_of
from websample.analyses.data import RunInfo
from websample.analyses.networks.page_graph import link_counts
from websample.store.base import Store, StoredPage
from websample.store.open import open_store
from websample.strategies.base import Record
from websample.strategies.log import Entry, pack_entries, pack_record
from websample.strategies.wander_walk import Fate
from websample.topics.card import ModelCard

RUN = "big"
LINKS_PER_PAGE = 20
BATCH = 5000
STEPS = 20
COMMANDS = [
    "survival big",
    "drift big --background big",
    "levels big --background big",
    "compare big big",
    "citations big",
    "citations big --level 2",
    "degrees big",
    "domains big",
    "ranks big",
    "ranks big --query volcano",
]


def make_links(host_of: np.ndarray, random: np.random.Generator) -> csr_array:
    """Most links stay on their host, and both kinds favour a few pages. Some hosts are closed."""
    pages = len(host_of)
    sizes = np.bincount(host_of)
    degrees = random.lognormal(0, 0.8, pages)
    degrees = np.ceil(degrees * 1.8 * LINKS_PER_PAGE / degrees.mean()).astype(int)
    sources = np.repeat(np.arange(pages, dtype=np.int32), degrees)
    hosts = host_of[sources]
    leaving = (random.random(len(sources)) < 0.15) & (hosts % 10 != 9)
    hosts[leaving] = len(sizes) * random.random(leaving.sum()) ** 3
    offsets = (sizes[hosts] * random.random(len(sources)) ** 2).astype(np.int32)
    links = link_counts(sources, (sizes.cumsum() - sizes)[hosts] + offsets, pages).tocoo()
    kept = np.sort(random.permutation(links.nnz)[: pages * LINKS_PER_PAGE])
    return link_counts(links.row[kept], links.col[kept], pages)


def make_walks(links: csr_array, random: np.random.Generator) -> Record:
    walkers, degrees = links.shape[0] // 10, np.diff(links.indptr)
    paths = np.full((walkers, STEPS + 1), -1, np.int32)
    paths[:, 0] = random.integers(links.shape[0], size=walkers)
    for hop in range(STEPS):
        alive = (paths[:, hop] >= 0) & (degrees[paths[:, hop]] > 0)
        here = paths[alive, hop]
        paths[alive, hop + 1] = links.indices[links.indptr[here] + random.integers(degrees[here])]
    return {
        "visit_pages": paths[paths >= 0],
        "visit_origins": np.column_stack([np.full(walkers, -1), paths[:, :-1]])[paths >= 0],
        "walk_lengths": (paths >= 0).sum(axis=1),
        "walk_fates": np.where(paths[:, -1] >= 0, Fate.FINISHED, Fate.DEAD_END),
        "walk_targets": paths[:, 0],
    }


def make_run(store: Store, pages: int) -> None:
    leaves = [f"T{top}/{middle}/{leaf}" for top, middle, leaf in np.ndindex(12, 8, 3)]
    random, card = np.random.default_rng(0), ModelCard("made up", "", leaves, [1 / 288] * 288)
    hosts = pages // 20
    drawn = np.sort((hosts * random.random(pages) ** 3).astype(np.int32))
    host_of = np.unique(drawn, return_inverse=True)[1].astype(np.int32)
    links, endings = make_links(host_of, random), ["com", "org", "net", "co.uk", "de"]
    urls = [
        f"https://www.site{host}.{endings[host % 5]}/articles/page-{page}.html"
        for page, host in enumerate(host_of.tolist())
    ]
    store.create_run(RunInfo(RUN, "bfs_levels", {}, card, {}, "", "", "nothing was left to fetch"))
    store.append_log(RUN, 0, pack_entries([Entry("seeds", urls, [0])]))
    for first in range(0, pages, BATCH):
        batch = range(first, min(first + BATCH, pages))
        probabilities = random.random((len(batch), len(card.topics)), np.float32)
        probabilities[range(len(batch)), host_of[batch] % len(card.topics)] += len(card.topics)
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        stored, entries = [], []
        for page, own in zip(batch, probabilities, strict=True):
            targets = links.indices[links.indptr[page] : links.indptr[page + 1]].tolist()
            title = "About a volcano" if page % 1000 == 0 else "About something else"
            fields = {"url": urls[page], "outcome": "fetched", "status": 200, "title": title}
            stored.append(StoredPage(fields | {"links": [urls[link] for link in targets]}, own))
            entries.append(Entry("page", links=targets, page=page, outcome="fetched"))
        store.put_pages(RUN, stored)
        store.append_log(RUN, first + 1, pack_entries(entries))
    levels = np.nan_to_num(dijkstra(links, indices=0, unweighted=True), posinf=-1)
    record = {"level": levels.astype(np.int32), **make_walks(links, random)}
    store.put_blob(RUN, "record", pack_record(record))
    sizes = f"{pages:,} pages, {links.nnz:,} links, {host_of[-1] + 1:,} hosts"
    print(f"{sizes}, {len(card.topics)} topics", file=sys.stderr)


def measure(words: list[str]) -> str:
    seconds, cpu_seconds, megabytes = usage_of(words)
    return f"{cpu_seconds:5.1f} CPU s {seconds:6.1f} s {megabytes / 1024:5.2f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1_000_000)
    parser.add_argument("--store", help="where to keep the run (default: a temporary file)")
    parser.add_argument("--only", nargs="+", help="the analyses to time")
    parser.add_argument("--build", action="store_true", help="only make the run")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        location = given.store or str(Path(folder, "scale.db"))
        if given.build:
            with open_store(location, create=True) as store:
                if not store.run_info(RUN):
                    make_run(store, given.pages)
            return
        # In a process of its own, since a child's peak memory starts from its parent's.
        build = ["--build", "--pages", str(given.pages), "--store", location]
        print(f"{'(making the run)':30}", measure(["-m", __spec__.name, *build]), flush=True)
        for command in COMMANDS:
            if not given.only or command.split()[0] in given.only:
                words = ["-m", "websample", "analyze", *command.split(), "--store", location]
                print(f"{command:30}", measure([*words, "--json"]), flush=True)


if __name__ == "__main__":
    main()
