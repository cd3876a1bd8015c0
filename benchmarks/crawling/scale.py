"""Time and memory as a crawl grows, and the time to resume it."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.crawling.doors import SPIDERS
from benchmarks.crawling.measuring import crawl_command, serve
from websample.offline.synthetic import SyntheticWeb


def _seeds(size: int) -> str:
    return ",".join(SyntheticWeb(size).seeds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--spider", default="sampling_walk", choices=SPIDERS)
    parser.add_argument("--web", type=float, default=5, help="its size, in largest budgets")
    options = parser.parse_args()
    size = int(max(options.pages) * options.web)
    with ProcessPoolExecutor(1) as elsewhere:  # a child's peak memory counts its parent's
        seeds = elsewhere.submit(_seeds, size).result()
    print(f"{options.spider} on a synthetic web of {size:,} pages")
    print(
        f"{'pages':>9} {'CPU ms a page':>14} {'ratio':>6} {'peak MB':>8} {'resume s':>9} store MB"
    )
    with serve("--pages", size) as served, TemporaryDirectory() as scratch:

        def command(run: int, pages: int) -> list[str]:
            arguments = {"seeds": seeds, "pages": pages, "run": "scale"} | SPIDERS[options.spider]
            return crawl_command(options.spider, Path(scratch, f"{run}.db"), arguments)

        start_up, first = served.measure(command(1, 1)), None
        for pages in options.pages:
            cost = served.measure(command(pages, pages))
            stored = Path(scratch, f"{pages}.db").stat().st_size / 2**20
            more = served.measure(command(pages, pages + 1))
            milliseconds = 1000 / cost.rate_beyond(start_up)
            first = first or milliseconds
            print(
                f"{cost.pages:9} {milliseconds:14.2f} {milliseconds / first:6.2f} "
                f"{cost.peak_megabytes:8.0f} {more.hits[0][0] - more.started:9.1f} {stored:8.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
