"""Pages a CPU-second: the whole job beside stock Scrapy, Crawlee and the obvious build."""

import argparse
import sys
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.crawling.measuring import Served, crawl_command, serve
from benchmarks.crawling.peers import train_obvious_model
from websample.files.warc import read_warc
from websample.offline.folder import FolderWeb

DOCUMENTATION = Path("/usr/share/doc/python3.11/html")
_run_numbers = count()


def command(who: str, seeds: list[str], pages: int, folder: Path) -> list[str]:
    (folder / "seeds.txt").write_text("\n".join(seeds[:pages]))
    if who != "websample":
        words = [who, folder / "seeds.txt", pages, folder]
        return [sys.executable, "-m", "benchmarks.crawling.peers", *map(str, words)]
    store = folder / f"{next(_run_numbers)}.db"
    arguments = {"seeds": folder / "seeds.txt", "pages": pages, "scope": "site"}
    if len(seeds) == 1:
        return crawl_command("sampling_walk", store, arguments)
    return crawl_command("bfs_levels", store, arguments | {"depth": 0})


def compare(
    title: str, served: Served, seeds: list[str], pages: int, peers: list[str], rounds: int
) -> None:
    net: dict[str, list[float]] = {who: [] for who in ["websample", *peers]}
    whole: dict[str, list[float]] = {who: [] for who in net}
    fetched = {}
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        train_obvious_model(folder)
        for _ in range(rounds):
            for who in net:
                start_up = served.measure(command(who, seeds, 1, folder))
                cost = served.measure(command(who, seeds, pages, folder))
                net[who].append(cost.rate_beyond(start_up))
                whole[who].append(cost.pages / cost.cpu_seconds)
                fetched[who] = cost.pages
    print(f"\n{title}\n{'':10} {'pages':>6} {'net rate':>9} {'ratio':>6} {'whole':>7} {'ratio':>6}")
    for who in net:
        ratios = [median(rates["websample"]) / median(rates[who]) for rates in (net, whole)]
        print(
            f"{who:10} {fetched[who]:6} {median(net[who]):9.1f} {ratios[0]:6.1f} "
            f"{median(whole[who]):7.1f} {ratios[1]:6.1f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder of public data")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peers", nargs="*", default=["stock", "crawlee", "obvious"])
    parser.add_argument(
        "--manual", type=Path, nargs="*", default=[], help="sites in place of Python's"
    )
    options = parser.parse_args()
    peers = [peer for peer in options.peers if peer != "crawlee" or find_spec("crawlee")]
    if peers != options.peers:
        print("Crawlee is left out: pip install 'crawlee[parsel]'")
    for site in options.manual or [DOCUMENTATION]:
        with serve(site) as served:
            compare(str(site), served, FolderWeb(site).seeds, 1000, peers, options.rounds)
    if not options.data:
        return
    peers = [peer for peer in peers if peer == "obvious"]
    modern = options.data / "modern-pages/pages.warc.gz"
    urls = list(dict.fromkeys(record.url for record in read_warc(modern)))
    with serve(modern) as served:
        compare("Modern pages", served, urls, len(urls), peers, options.rounds)
    with TemporaryDirectory() as site:
        for number, record in enumerate(read_warc(modern)):
            Path(site, f"{number}.html").write_bytes(record.body)
        urls = [f"http://site.test/{page.name}" for page in sorted(Path(site).iterdir())]
        with serve(site) as served:
            compare("Those pages on one http host", served, urls, len(urls), peers, options.rounds)
    wikispeedia = options.data / "wikispeedia/pages.warc.gz"
    seed = next(record.url for record in read_warc(wikispeedia) if record.url.endswith("/Music"))
    with serve(wikispeedia) as served:
        compare("Wikispeedia", served, [seed], 1000, peers, options.rounds)


if __name__ == "__main__":
    main()
