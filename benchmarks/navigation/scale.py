"""CPU time and memory of `analyze locality` on 20,000 pages, and of each growth model.

The pages have a synthetic web's links. With --data their HTML is that of Wikispeedia's articles,
used in turn, which are ten times as long as synthetic pages and have a real vocabulary.

python -m benchmarks.navigation.scale locality [--data FOLDER]
python -m benchmarks.navigation.scale growth
"""

import argparse
import resource
import time
from itertools import cycle
from pathlib import Path

from benchmarks.webs import wikispeedia_pages
from websample.analyses.growth.settings import MODELS
from websample.analyses.growth.simulation import simulate
from websample.analyses.locality import MOST_PAGES, locality
from websample.analyses.memory import MemoryRun
from websample.offline.synthetic import SyntheticWeb
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits


def time_locality(data: Path | None) -> None:
    web = SyntheticWeb(MOST_PAGES)
    urls = web.pages_about()
    if data:
        articles = wikispeedia_pages(data)
        texts = cycle([articles.respond(url).body.decode() for url in articles.urls])
        html = dict(zip(urls, texts, strict=False))
    else:
        html = {url: web.html(url) for url in urls}
    crawl = crawl_in_memory(BfsLevels(), web.reply, urls, Limits(2 * MOST_PAGES))
    run = MemoryRun(crawl, web.topics, lambda url: web.fields(url) | {"html": html[url]})
    started = time.process_time()
    result = locality(run)
    seconds, peak = (
        time.process_time() - started,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    )
    print(f"{result.pairs:,} pairs: {seconds:.0f} CPU-seconds, {peak / 1e6:.2f} GB at the peak")


def time_growth() -> None:
    for model in MODELS:
        started = time.process_time()
        (grown,) = simulate([model]).models
        assert grown.tail
        print(
            f"{model:<16}{time.process_time() - started:4.1f} CPU-seconds   power law "
            f"{grown.tail.exponent:.2f} ± {grown.tail.standard_error:.2f} from {grown.tail.minimum}"
            f"   ψ {grown.psi:.3f}   1 + 1/ψ {1 + 1 / grown.psi:.2f}   largest {grown.largest}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["locality", "growth"])
    parser.add_argument("--data", type=Path, help="the folder of public data")
    options = parser.parse_args()
    time_locality(options.data) if options.what == "locality" else time_growth()


if __name__ == "__main__":
    main()
