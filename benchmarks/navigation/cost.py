"""CPU time a page of the default focused crawl: beside `sampling_walk`, and as a crawl grows.

python -m benchmarks.navigation.cost
"""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.crawling.doors import rate
from benchmarks.crawling.measuring import serve
from benchmarks.crawling.speed import DOCUMENTATION
from websample.offline.synthetic import SyntheticWeb

REPEATS = 3
LARGE_WEB, BUDGETS = 100_000, (2_000, 16_000)


def main() -> None:
    with TemporaryDirectory() as scratch:
        store = Path(scratch, "cost.db")
        with serve(DOCUMENTATION) as served:
            site = {"seeds": "http://site.test/", "scope": "site", "pages": 500}
            for spider in ("sampling_walk", "focused_crawl"):
                pages = median(rate(served, site, spider, store) for _ in range(REPEATS))
                print(f"Python's documentation, {spider}: {1000 / pages:.1f} ms", flush=True)
        seeds = ",".join(SyntheticWeb(LARGE_WEB).seeds)
        with serve("--pages", LARGE_WEB) as served:
            for budget in BUDGETS:
                pages = rate(served, {"seeds": seeds, "pages": budget}, "focused_crawl", store)
                print(f"Synthetic web, {budget:,} pages: {1000 / pages:.2f} ms", flush=True)


if __name__ == "__main__":
    main()
