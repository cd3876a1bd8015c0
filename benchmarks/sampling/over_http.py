"""Sampling through real HTTP: Wikispeedia with a trained model, and hosts of mixed speed.

python -m benchmarks.sampling.over_http --data FOLDER [--store LOCATION]... [wikispeedia] [slow]
"""

import argparse
import os
import subprocess
import sys
import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from uuid import uuid4

import numpy as np

from benchmarks.webs import wikispeedia, wikispeedia_pages
from websample import open_run
from websample.analyses.estimate import estimate_mean
from websample.analyses.topics import topics
from websample.offline.server import Server, serve_in_thread
from websample.offline.synthetic import SyntheticWeb
from websample.pages.urls import host_of
from websample.topics.training import train

SLOW_LATENCY, FAST_LATENCY, DELAY = 0.3, 0.005, 0.02


def articles(options: argparse.Namespace, folder: Path) -> None:
    """Mean L1 from a full crawl's top-level shares, with a model trained on half the labels."""
    served, graph = wikispeedia_pages(options.data), wikispeedia(options.data)
    half = Random(0).sample(graph.pages_about(), int(graph.live.sum()) // 2)
    model = folder / "model"
    train((str(graph.topic(url, 1)), served.document(url).text) for url in half).save(model)
    stores = options.store or [str(folder / "runs.db")]
    hub = graph.urls[np.bincount(graph.links.targets).argmax()]
    starts = [url for url in half if hub in graph.reply(url).links]

    def shares(store: str, seed: int, pages: int, given: dict[str, object]) -> dict[str, float]:
        with serve_in_thread(served) as server:
            common = {"seeds": starts[seed], "scope": "site", "model": model, "random_seed": seed}
            name = _crawl(server, store, 0, pages, common | given)
        with open_run(name, store) as run:
            return {row.topic: row.share for row in topics(run).topics}

    cases: list[dict[str, object]] = [{"backlinks": options.data / "wikispeedia/links.tsv.gz"}, {}]
    for given in cases:
        truth = shares(stores[0], 0, 2 * len(graph.urls), given)
        errors = []
        for seed in range(options.runs):
            found = shares(stores[seed % len(stores)], seed, 1000, given)
            errors.append(sum(abs(found[topic] - share) for topic, share in truth.items()))
        label = "with" if given else "without"
        print(f"wikispeedia {label} backlinks: L1 {np.mean(errors):.3f}, worst {max(errors):.3f}")


def slow(options: argparse.Namespace, folder: Path) -> None:
    """The estimated share of pages on slow hosts, with and without their slowness."""
    web, store = SyntheticWeb(20_000, 7), str(folder / "runs.db")
    web.complete_oracle().write(folder / "links.tsv")
    truth = _on_slow_hosts([web.urls[p] for p in web.population(web.seeds, web.complete_oracle())])
    for latency in FAST_LATENCY, SLOW_LATENCY:
        found = []
        for seed in range(options.runs):
            with serve_in_thread(web, latency=partial(_latency, latency)) as server:
                given = {"seeds": ",".join(web.seeds), "backlinks": folder / "links.tsv"}
                name = _crawl(server, store, DELAY, 1000, given | {"random_seed": seed})
            with open_run(name, store) as run:
                found.append(estimate_mean(run, _on_slow_hosts(run.column("url"))).value)
        error = np.std(found, ddof=1) / np.sqrt(len(found))
        print(
            f"hosts that answer in {latency} s: true share {np.mean(truth):.3f}, "
            f"estimated {np.mean(found):.3f} ± {error:.3f}"
        )


def _latency(slow_latency: float, host: str) -> float:
    return slow_latency if _is_slow(host) else FAST_LATENCY


def _is_slow(host: str) -> bool:
    return zlib.crc32(host.encode()) % 3 == 0


def _on_slow_hosts(urls: Sequence[str]) -> list[bool]:
    return [_is_slow(host_of(url)) for url in urls]


def _crawl(server: Server, store: str, delay: float, pages: int, given: dict[str, object]) -> str:
    name = uuid4().hex[:12]
    command = [sys.executable, "-m", "websample", "crawl", "sampling_walk", "--store", store]
    for argument, value in (given | {"pages": pages, "run": name}).items():
        command += ["-a", f"{argument}={value}"]
    proxies = {"http_proxy": server.proxy, "https_proxy": server.proxy, "no_proxy": ""}
    command += ["-s", f"DOWNLOAD_DELAY={delay}"]
    subprocess.run(command, env=os.environ | proxies, check=True, capture_output=True)
    requested = [url for url in server.pages_requested if "sitemap" not in url]
    if len(set(requested)) < len(requested):
        raise SystemExit(f"the run {name} requested a page twice")
    return name


def main() -> None:
    checks = {"wikispeedia": articles, "slow": slow}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=", ".join(checks))
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    parser.add_argument("--store", action="append", help="stores that take the runs in turn")
    parser.add_argument("--runs", type=int, default=10)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        for check in options.checks or checks:
            checks[check](options, Path(folder))


if __name__ == "__main__":
    main()
