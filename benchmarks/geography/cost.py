"""What finding places adds to a page's CPU time, in real crawls of the same pages.

python -m benchmarks.geography.cost --data FOLDER [--rounds 2] [--only growth]

A crawl of one page is subtracted from each, as the cost of starting.
"""

import argparse
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.crawling.measuring import Cost, Served, crawl_command, serve
from benchmarks.crawling.speed import DOCUMENTATION
from websample.offline.geographic import GeoWeb
from websample.offline.replay import WarcWeb
from websample.places.gazetteer import gazetteer

Crawler = tuple[str, dict[str, object]]  # a spider, and its own arguments
MANY_PLACES = 20_000
_run_numbers = count()


def measure(served: Served, folder: Path, crawler: Crawler, seeds: list[str], pages: int) -> Cost:
    (folder / "seeds.txt").write_text("\n".join(seeds))
    spider, arguments = crawler
    arguments = arguments | {"seeds": folder / "seeds.txt", "pages": pages}
    return served.measure(crawl_command(spider, folder / f"{next(_run_numbers)}.db", arguments))


def same_pages(data: Path, folder: Path, rounds: int) -> None:
    known = gazetteer()
    largest = known.ids[np.argsort(-known.populations)[:MANY_PLACES]]
    (folder / "places.txt").write_text("\n".join(f"geonames:{town}" for town in largest))
    crawlers: list[Crawler] = [
        ("bfs_levels", {}),
        ("geo_crawl", {}),
        ("geo_crawl", {"places": folder / "places.txt"}),
    ]
    root = DOCUMENTATION
    docs = [f"http://site.test/{path.relative_to(root)}" for path in sorted(root.rglob("*.html"))]
    business, articles = data / "geo/business-pages.warc.gz", data / "wikispeedia/pages.warc.gz"
    webs: dict[str, tuple[object, list[str]]] = {
        "synthetic": ("--shape=geo", GeoWeb().pages_about()[::8]),
        "Python docs": (root, docs),
        "business pages": (business, WarcWeb(business).urls),
        "Wikispeedia": (articles, WarcWeb(articles).urls[::8]),
    }
    print("pages | bfs_levels, ms a page | geo_crawl, 100 places | 20,000 places | starts, s")
    for label, (source, urls) in webs.items():
        with serve(source) as served:
            seconds = [
                measure(served, folder, crawler, some, len(some)).cpu_seconds
                for _ in range(rounds)
                for crawler in crawlers
                for some in (urls[:1], urls)
            ]
        # The least of the rounds, since other work only ever adds time.
        starts, totals = np.reshape(seconds, (rounds, -1, 2)).min(axis=0).T
        base, *geo = (totals - starts) * 1000 / (len(urls) - 1)
        cells = [f"{base:.2f}", *(f"{ms:.2f} ({ms / base:.2f}x)" for ms in geo), starts.round(1)]
        print(f"{label} ({len(urls)})", *cells, sep=" | ", flush=True)


def growth(folder: Path) -> None:
    seeds = GeoWeb(60_000).seeds
    with serve("--shape=geo", "--pages=60000") as served:
        start, *costs = (
            measure(served, folder, ("geo_crawl", {}), seeds, pages) for pages in (1, 3000, 30_000)
        )
    for cost in costs:
        each = 1000 / cost.rate_beyond(start)
        print(f"{cost.pages} requests: {each:.2f} ms each, {cost.peak_megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--only", choices=["pages", "growth"])
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        if arguments.only != "growth":
            same_pages(arguments.data, Path(folder), arguments.rounds)
        if arguments.only != "pages":
            growth(Path(folder))


if __name__ == "__main__":
    main()
