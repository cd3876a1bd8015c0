"""Every spider, store and scheduler beside `sampling_walk` on SQLite, and the cost of starting."""

import argparse
import subprocess
import time
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.crawling.measuring import WEBSAMPLE, Served, crawl_command, serve
from benchmarks.crawling.speed import DOCUMENTATION
from tests.support.servers import mongod, redis_server
from websample.offline.synthetic import SyntheticWeb

SPIDERS: dict[str, dict[str, object]] = {
    "sampling_walk": {},
    "bfs_levels": {},
    "wander_walk": {"jump": 0.15, "steps": 100_000},
    "focused_crawl": {"topic": "Science"},
    "average_clicks": {"radius": 100},
    "geo_crawl": {"places": "Boston, MA; Houston, TX"},
}
_run_numbers = count()


def rate(
    served: Served, common: dict[str, object], spider: str, store: object, **settings: object
) -> float:
    start_up, cost = (
        served.measure(
            crawl_command(
                spider,
                store,
                common | SPIDERS[spider] | budget | {"run": next(_run_numbers)},
                **settings,
            )
        )
        for budget in (dict[str, object](pages=1), {})
    )
    return cost.rate_beyond(start_up)


def compare(
    title: str, served: Served, common: dict[str, object], folder: Path, rounds: int
) -> None:
    with mongod(folder) as database, redis_server(folder) as queue:
        uri, redis_url = (
            f"mongodb://127.0.0.1:{database.port}/rates",
            f"redis://127.0.0.1:{queue.port}",
        )
        doors = {
            spider: partial(rate, served, common, spider, folder / "rates.db") for spider in SPIDERS
        }
        doors["MongoDB"] = partial(rate, served, common, "sampling_walk", uri)
        doors["Redis worker"] = partial(doors["MongoDB"], REDIS_URL=redis_url)
        measured = [{name: door() for name, door in doors.items()} for _ in range(rounds)]
    rates = {name: median(one[name] for one in measured) for name in doors}
    print(f"\n{title}: pages a CPU-second, net of start-up, and their ratio to the first")
    for name, value in rates.items():
        print(f"{name:16} {value:7.0f} {value / rates['sampling_walk']:6.2f}", flush=True)


def starting(served: Served, seed: str, folder: Path) -> None:
    helps, firsts = [], []
    for _ in range(5):
        began = time.perf_counter()
        subprocess.run([*WEBSAMPLE, "--help"], capture_output=True, check=True)
        helps.append(time.perf_counter() - began)
        arguments = {"seeds": seed, "pages": 1}
        cost = served.measure(crawl_command("sampling_walk", folder / "first.db", arguments))
        firsts.append(cost.hits[0][0] - cost.started)
    print(f"\n--help: {median(helps):.2f} s. To the first page's request: {median(firsts):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with TemporaryDirectory() as scratch:
        with serve(DOCUMENTATION) as served:
            site = {"seeds": "http://site.test/", "scope": "site", "pages": 500}
            compare("Python's documentation", served, site, Path(scratch), rounds)
        with serve("--pages", 20_000) as served:
            seeds = SyntheticWeb(20_000).seeds
            web = {"seeds": ",".join(seeds), "pages": 3000}
            compare("The synthetic web", served, web, Path(scratch), rounds)
            starting(served, seeds[0], Path(scratch))


if __name__ == "__main__":
    main()
