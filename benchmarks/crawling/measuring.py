"""Runs crawls as their own processes against a served web, and measures them."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import orjson

WEBSAMPLE = [sys.executable, "-m", "websample"]


@dataclass(frozen=True)
class Cost:
    hits: list[tuple[float, str]]  # the time and URL of each request for a page
    cpu_seconds: float
    started: float
    ended: float
    peak_megabytes: float

    @property
    def pages(self) -> int:
        return len(self.hits)

    def rate_beyond(self, start_up: "Cost") -> float:
        """Pages a CPU-second, net of what a run of one page costs."""
        return (self.pages - start_up.pages) / (self.cpu_seconds - start_up.cpu_seconds)


@dataclass(frozen=True)
class Served:
    proxy: str
    log: Path

    def measure(self, *commands: Sequence[str]) -> Cost:
        """Run the commands together."""
        offset, started = self.log.stat().st_size, time.time()
        proxies = {"http_proxy": self.proxy, "https_proxy": self.proxy, "no_proxy": ""}
        environment = os.environ | proxies | {"OPENBLAS_NUM_THREADS": "1"}
        with TemporaryFile() as output:
            processes = [
                subprocess.Popen(command, env=environment, stdout=output, stderr=output)
                for command in commands
            ]
            endings = [os.wait4(process.pid, 0) for process in processes]
            ended = time.time()
            if any(status for _, status, _ in endings):
                output.seek(0)
                raise RuntimeError(output.read().decode()[-3000:])
        with self.log.open("rb") as log:
            log.seek(offset)
            hits = [(hit["time"], hit["url"]) for hit in map(orjson.loads, log)]
        pages = [hit for hit in hits if not hit[1].endswith(("/robots.txt", ".xml", ".xml.gz"))]
        cpu = sum(usage.ru_utime + usage.ru_stime for _, _, usage in endings)
        return Cost(pages, cpu, started, ended, max(u.ru_maxrss for _, _, u in endings) / 1024)


@contextmanager
def serve(*options: object) -> Iterator[Served]:
    with TemporaryDirectory() as folder:
        log = Path(folder, "log.jsonl")
        command = [*WEBSAMPLE, "serve", *map(str, options), "--port", "0", "--log", str(log)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            try:
                proxy = server.stdout.readline().split()[-1]
                log.touch()
                yield Served(proxy, log)
            finally:
                server.kill()


def crawl_command(
    spider: str, store: object, arguments: Mapping[str, object], **settings: object
) -> list[str]:
    """With no delay, unless `settings` gives one."""
    command = [*WEBSAMPLE, "crawl", spider, "--store", str(store)]
    command += [f"-a{name}={value}" for name, value in arguments.items()]
    return command + [f"-s{k}={value}" for k, value in ({"DOWNLOAD_DELAY": 0} | settings).items()]
