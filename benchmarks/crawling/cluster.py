"""Four workers beside one, and what a page costs the planner, Redis and MongoDB."""

import os
import time
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

import pymongo
import redis

from benchmarks.crawling.measuring import Served, crawl_command, serve
from tests.support.servers import mongod, redis_server
from websample.fetching.gate import WebGate
from websample.offline.synthetic import SyntheticWeb
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits
from websample.strategies.sampling.adaptive import AdaptiveSampling

SIZE, LATENCY, CONCURRENCY, PAGES_A_WORKER = 200_000, 0.2, 8, 1200


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def speed_up(served: Served, web: SyntheticWeb, folder: Path) -> None:
    with mongod(folder) as database, redis_server(folder) as queue:
        uri, url = f"mongodb://127.0.0.1:{database.port}/cluster", f"redis://127.0.0.1:{queue.port}"
        servers = {"MongoDB": database.process.pid, "Redis": queue.process.pid}
        total = 0
        for spider in ("sampling_walk", "bfs_levels"):
            rates = {}
            for workers in (1, 4):
                arguments = {"seeds": ",".join(web.seeds), "pages": PAGES_A_WORKER * workers}
                arguments["run"] = f"{spider}-{workers}"
                command = crawl_command(
                    spider, uri, arguments, REDIS_URL=url, CONCURRENT_REQUESTS=CONCURRENCY
                )
                before = {name: cpu_seconds(pid) for name, pid in servers.items()}
                cost = served.measure(*[command] * workers)
                rates[workers] = cost.pages / (cost.hits[-1][0] - cost.hits[0][0])
                total += cost.pages
            print(f"{spider}: {rates[1]:.1f} pages a second with 1 worker, {rates[4]:.1f} with 4: ")
            print(f"  ratio {rates[4] / rates[1]:.2f}")
            for name, pid in servers.items():
                spent = 1000 * (cpu_seconds(pid) - before[name]) / cost.pages
                print(f"  {name}: {spent:.2f} CPU ms a page with 4 workers", flush=True)
        sizes = pymongo.MongoClient[dict[str, int]](uri).cluster.command("dbstats")
        print(f"MongoDB holds {(sizes['dataSize'] + sizes['indexSize']) / total:.0f} bytes a page")
        memory = redis.Redis.from_url(url).info("memory")
        print(f"Redis peaked at {memory['used_memory_peak'] / 2**20:.1f} MB")


def planner_cost(web: SyntheticWeb, pages: int = 50_000) -> None:
    replies = {url: web.reply(url) for url in web.urls}
    for build in (lambda: AdaptiveSampling(1), BfsLevels):
        began = time.process_time()
        crawl_in_memory(build(), replies.__getitem__, web.seeds, Limits(pages), gate=WebGate("web"))
        microseconds = 1e6 * (time.process_time() - began) / pages
        tracemalloc.start()
        planner = crawl_in_memory(
            build(), replies.__getitem__, web.seeds, Limits(pages), gate=WebGate("web")
        ).planner
        size = tracemalloc.get_traced_memory()[0] / pages
        tracemalloc.stop()
        known = len(planner.web.urls) / pages
        print(
            f"{type(planner.strategy).__name__}: {microseconds:.0f} CPU µs and {size:.0f} bytes a "
            f"page in the planner, knowing {known:.1f} URLs for each"
        )


def main() -> None:
    web = SyntheticWeb(SIZE)
    with serve("--pages", SIZE, "--latency", LATENCY) as served, TemporaryDirectory() as scratch:
        speed_up(served, web, Path(scratch))
    planner_cost(web)


if __name__ == "__main__":
    main()
