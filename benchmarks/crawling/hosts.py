"""Many hosts with delays on: the queue's cost, and wall time against politeness's limit."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from benchmarks.crawling.measuring import Served, crawl_command, serve
from websample.offline.server import Hit, serve_in_thread
from websample.offline.synthetic import SyntheticWeb
from websample.offline.web import OfflineWeb, Response
from websample.pages.urls import host_of

PAGES = 50_000
LATENCY = 0.2


class SamePageEverywhere(OfflineWeb):
    def __init__(self) -> None:
        self._words = SyntheticWeb(100).html(SyntheticWeb(100).seeds[0]).partition("<a ")[0]

    def respond(self, url: str) -> Response:
        return Response(200, f"{self._words}<p>{hash(url)}".encode())


def queue_cost(folder: Path) -> None:
    """Without robots.txt, which would double the requests of the run with a page a host."""
    log, rates = folder / "log.jsonl", {}

    def note(hit: Hit) -> None:
        file.write(orjson.dumps(hit) + b"\n")

    with (
        log.open("wb", buffering=0) as file,
        serve_in_thread(SamePageEverywhere(), on_hit=note) as server,
    ):
        for hosts in (100, PAGES):
            seeds = folder / f"{hosts}.txt"
            seeds.write_text("\n".join(f"http://h{n % hosts}.test/{n}" for n in range(PAGES)))
            arguments = {"seeds": seeds, "pages": PAGES, "depth": 0}
            settings = {"DOWNLOAD_DELAY": 0.05, "ROBOTSTXT_OBEY": False}
            command = crawl_command("bfs_levels", folder / "s.db", arguments, **settings)
            cost = Served(server.proxy, log).measure(command)
            rates[hosts] = cost.pages / cost.cpu_seconds
            print(f"{hosts:6} hosts: {rates[hosts]:5.0f} pages a CPU-second", flush=True)
    print(f"ratio {rates[PAGES] / rates[100]:.2f}")


def wall_time(folder: Path) -> None:
    arguments = {"seeds": ",".join(SyntheticWeb(20_000).seeds), "pages": 1000, "random_seed": 1}
    with serve("--pages", 20_000, "--latency", LATENCY) as served:
        command = crawl_command("sampling_walk", folder / "s.db", arguments, DOWNLOAD_DELAY=1)
        cost = served.measure(command)
    hosts = Counter(host_of(url) for _, url in cost.hits)
    took, limit = cost.hits[-1][0] - cost.hits[0][0], max(hosts.values()) - 1
    print(
        f"{cost.pages} pages from {len(hosts)} hosts at {LATENCY} s of latency took {took:.0f} s. "
        f"Its busiest host alone needed {limit} s: ratio {took / limit:.2f}"
    )


def main() -> None:
    with TemporaryDirectory() as scratch:
        queue_cost(Path(scratch))
        wall_time(Path(scratch))


if __name__ == "__main__":
    main()
