"""`websample import` of real pages, on one core and on two. Run it on an idle machine.

python -m benchmarks.importing [--copies 40] [--rounds 2]
"""

import argparse
import io
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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


def time_import(folder: Path, cores: int) -> tuple[float, float]:
    """Wall and CPU seconds, held to that many cores."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "websample", "import", folder, "--store", f"{scratch}/s"]
        began, before = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(
            list(map(str, command)),
            check=True,
            stdout=subprocess.DEVNULL,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        return time.monotonic() - began, used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=40)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--html", type=Path, default=DOCS, help="a folder of real pages")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        count = write_archives(Path(folder), arguments.html, arguments.copies)
        rounds = [[time_import(Path(folder), n) for n in (1, 2)] for _ in range(arguments.rounds)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    for cores, (wall, cpu) in enumerate(best, 1):
        print(f"{cores} core(s): {count:,} pages in {wall:.1f} s, using {cpu:.1f} CPU-s")
    print(f"two cores are {best[0][0] / best[1][0]:.2f} times as fast as one")


if __name__ == "__main__":
    main()
