"""What finding places adds to a page's CPU time, in real crawls of the same pages.

python -m benchmarks.geography.cost --data FOLDER

A crawl of one page is subtracted from each, as the cost of starting.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from websample.offline.folder import FolderWeb
from websample.offline.geographic import GeoWeb
from websample.offline.replay import WarcWeb
from websample.offline.server import serve_in_thread
from websample.offline.web import OfflineWeb
from websample.places.gazetteer import gazetteer

PYTHON_DOCS = Path("/usr/share/doc/python3.11/html")


def cpu_seconds(proxy: str, folder: Path, urls: list[str], *spider: str) -> float:
    (folder / "seeds.txt").write_text("\n".join(urls))
    command = [sys.executable, "-m", "websample", "crawl", *spider, "-s", "DOWNLOAD_DELAY=0"]
    command += ["-a", f"seeds={folder / 'seeds.txt'}", "-a", f"pages={len(urls)}"]
    environment = os.environ | {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": ""}
    before = os.times()
    with TemporaryDirectory() as store:
        command += ["--store", f"{store}/cost.db"]
        subprocess.run(command, env=environment, check=True, capture_output=True)
    return sum(os.times()[2:4]) - sum(before[2:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    docs = [f"http://site.test/{p.relative_to(PYTHON_DOCS)}" for p in PYTHON_DOCS.rglob("*.html")]
    business = WarcWeb(data / "geo/business-pages.warc.gz")
    articles, synthetic = WarcWeb(data / "wikispeedia/pages.warc.gz"), GeoWeb()
    webs: dict[str, tuple[OfflineWeb, list[str]]] = {
        "Python docs": (FolderWeb(PYTHON_DOCS), docs),
        "business pages": (business, business.urls),
        "Wikispeedia": (articles, articles.urls[::4]),
        "synthetic": (synthetic, synthetic.pages_about()[::6]),
    }
    known = gazetteer()
    print("pages | bfs_levels, ms a page | geo_crawl, 100 places | 20,000 places")
    with TemporaryDirectory() as name:
        folder = Path(name)
        largest = known.ids[np.argsort(-known.populations)[:20_000]]
        (folder / "places.txt").write_text("\n".join(f"geonames:{town}" for town in largest))
        spiders = [["bfs_levels"], ["geo_crawl"], ["geo_crawl", "-a", f"places={name}/places.txt"]]
        with serve_in_thread(synthetic) as server:
            starts = [cpu_seconds(server.proxy, folder, synthetic.seeds[:1], *s) for s in spiders]
        print("starting, in seconds", *(f"{seconds:.2f}" for seconds in starts), sep=" | ")
        for label, (web, urls) in webs.items():
            with serve_in_thread(web) as server:
                totals = [cpu_seconds(server.proxy, folder, urls, *spider) for spider in spiders]
            base, *geo = (np.array(totals) - starts) * 1000 / len(urls)
            print(label, f"{base:.2f}", *(f"{ms:.2f} ({ms / base:.2f}x)" for ms in geo), sep=" | ")


if __name__ == "__main__":
    main()
