"""`make demo`: serve a synthetic site and survey it."""

import os
import subprocess
import sys
from pathlib import Path

from websample.offline.server import serve_in_thread
from websample.offline.synthetic import SyntheticWeb

PAGES = 5000


def main(folder: Path) -> int:
    folder.mkdir(exist_ok=True)
    web = SyntheticWeb(PAGES, shape="site")
    words = ["survey", web.seeds[0], "--delay", "0", "--store", "demo.db", "--out", "report.html"]
    with serve_in_thread(web) as server:
        print(f"Serving a made-up site of {PAGES:,} pages on {server.proxy}.")
        print(f"$ websample {' '.join(words)}\n", flush=True)
        proxies = {"http_proxy": server.proxy, "https_proxy": server.proxy, "no_proxy": ""}
        command = [sys.executable, "-m", "websample", *words]
        return subprocess.run(command, cwd=folder, env=os.environ | proxies).returncode


if __name__ == "__main__":
    raise SystemExit(main(Path(sys.argv[1])))
