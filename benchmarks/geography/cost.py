"""What reading places and routing links add to a page's CPU time, in real crawls.

python -m benchmarks.geography.cost --data FOLDER [--only growth]
"""

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.crawling.measuring import WEBSAMPLE, Served, crawl_command, serve
from benchmarks.crawling.speed import DOCUMENTATION
from websample.offline.geographic import GeoWeb
from websample.offline.replay import WarcWeb
from websample.places.gazetteer import gazetteer

MANY_PLACES = 20_000


def measure(served: Served, seeds: list[str], pages: int, places: str = "") -> str:
    """Milliseconds a request with places + on all else, and how many times the latter that is."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        arguments: dict[str, object] = {"pages": pages}
        for argument, lines in ("seeds", "\n".join(seeds)), ("places", places):
            if lines:
                arguments[argument] = path = folder / f"{argument}.txt"
                path.write_text(lines)
        command = crawl_command("geo_crawl", folder / "cost.db", arguments)[len(WEBSAMPLE) :]
        meter = [sys.executable, "-m", "benchmarks.geography.metered", str(folder / "seconds")]
        requests = served.measure([*meter, *command]).pages
        own, rest = np.array(json.loads((folder / "seconds").read_text())) * 1000 / requests
    return f"{own:.1f} + {rest:.1f} ms, {1 + own / rest:.2f}x"


def same_pages(data: Path) -> None:
    known = gazetteer()
    largest = known.ids[np.argsort(-known.populations)[:MANY_PLACES]]
    many = "\n".join(f"geonames:{town}" for town in largest)
    root = DOCUMENTATION
    docs = [f"http://site.test/{path.relative_to(root)}" for path in sorted(root.rglob("*.html"))]
    business, articles = data / "geo/business-pages.warc.gz", data / "wikispeedia/pages.warc.gz"
    webs: dict[str, tuple[object, list[str]]] = {
        "Python docs": (root, docs),
        "synthetic": ("--shape=geo", GeoWeb().pages_about()[::10]),
        "business pages": (business, WarcWeb(business).urls),
        "Wikispeedia": (articles, WarcWeb(articles).urls[::8]),
    }
    print(f"pages | 100 places | {MANY_PLACES:,} places")
    for label, (source, urls) in webs.items():
        with serve(source) as served:
            cells = [measure(served, urls, len(urls), places) for places in ("", many)]
        print(f"{label} ({len(urls)})", *cells, sep=" | ", flush=True)


def growth() -> None:
    seeds = GeoWeb(60_000).seeds
    with serve("--shape=geo", "--pages=60000") as served:
        for pages in 2000, 20_000:
            print(f"{pages:,} requests", measure(served, seeds, pages), sep=" | ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=["pages", "growth"])
    arguments = parser.parse_args()
    if arguments.only != "growth":
        same_pages(arguments.data)
    if arguments.only != "pages":
        growth()


if __name__ == "__main__":
    main()
