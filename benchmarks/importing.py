"""Importing real pages and classifying them again, on one core and on two. Use an idle machine.

python -m benchmarks.importing [--copies 40] [--rounds 3]
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from warcio.warcwriter import WARCWriter

from benchmarks.stores import DOCS, documentation_pages

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"


def write_archives(folder: Path, html: Path, copies: int) -> int:
    """The same pages under several hosts."""
    pages = documentation_pages(html)
    for copy in range(copies):
        with (folder / f"{copy}.warc.gz").open("wb") as stream:
            writer = WARCWriter(stream)
            for page in pages:
                url = page.fields["url"].replace("//docs", f"//docs{copy}")
                block = HEAD + (page.html or b"")
                record = writer.create_warc_record(url, "response", io.BytesIO(block), len(block))
                writer.write_record(record)
    return copies * len(pages)


def seconds(cores: int, *words: object) -> float:
    """The wall time of a whole command, held to that many cores."""
    allowed, began = sorted(os.sched_getaffinity(0))[:cores], time.monotonic()
    subprocess.run(
        [sys.executable, "-m", "websample", *map(str, words)],
        check=True,
        capture_output=True,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    return time.monotonic() - began


def time_both(archives: Path, cores: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        run = "--run", "first", "--store", f"{scratch}/store.db"
        return seconds(cores, "import", archives, *run), seconds(cores, "classify", *run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=40)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--html", type=Path, default=DOCS, help="a folder of real pages")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        count = write_archives(Path(folder), arguments.html, arguments.copies)
        rounds = [[time_both(Path(folder), n) for n in (1, 2)] for _ in range(arguments.rounds)]
    for name, (one, two) in zip(["import", "classify --run"], np.transpose(rounds), strict=True):
        ratios = ", ".join(f"{ratio:.2f}" for ratio in sorted(one / two))
        alone = f"{np.median(one):.1f} s on one core"
        print(f"{name}, {count:,} pages: {alone}. Two are {ratios} times as fast")


if __name__ == "__main__":
    main()
