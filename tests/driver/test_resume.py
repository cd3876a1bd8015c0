"""Kills at random moments. WEBSAMPLE_KILLS=20 runs every spider on both stores with 20 kills."""

import os
import random
import resource
import signal
import time
from collections import Counter

import numpy as np
import pytest

from tests.support.crawling import crawl, crawl_words, start_crawl, websample
from tests.support.servers import wait_until
from tests.support.site import stored_info
from websample.fetching.gate import WebGate
from websample.offline.server import serve_in_thread
from websample.offline.synthetic import SyntheticWeb
from websample.pages.outcome import NEVER_REQUESTED
from websample.store.open import open_store
from websample.store.run import Run
from websample.strategies.log import unpack_entries
from websample.strategies.planner import Planner
from websample.strategies.sampling.adaptive import AdaptiveSampling

KILLS = int(os.environ.get("WEBSAMPLE_KILLS", 1))
WEB = SyntheticWeb(20_000, seed=4)
CONCURRENCY, LATENCY = 4, 0.08
SPIDERS = {
    "sampling_walk": {},
    "bfs_levels": {},
    "wander_walk": {"jump": 0.15, "steps": 100_000},
    "focused_crawl": {"topic": "Science"},
    "average_clicks": {"radius": 50},
    "geo_crawl": {"places": "Boston, MA; Houston, TX"},
}
STORES = ("sqlite", "mongodb")
CASES = [
    (spider, store)
    for number, spider in enumerate(SPIDERS)
    for store in (STORES if KILLS > 1 else [STORES[number % 2]])
]


def assert_whole(store, server, pages):
    with open_store(store) as opened:
        run = Run(opened, "r")
        graph, outcomes = run.graph, run.column("outcome")
    urls = [graph.urls[page] for page in graph.pages]
    assert len(urls) == len(set(urls))
    assert None not in outcomes
    requested = [url for url, why in zip(urls, outcomes, strict=True) if why not in NEVER_REQUESTED]
    assert len(requested) == pages
    assert set(requested) <= set(server.pages_requested)
    assert run.info.progress["outcomes"] == Counter(outcomes)
    assert run.info.end_reason == "the page budget was spent"


def assert_sample_is_an_unbroken_runs(store):
    """One that was never stopped, and heard the same answers in the same order."""
    with open_store(store) as opened:
        run = Run(opened, "r")
        unbroken = Planner(AdaptiveSampling(run.info.arguments["random_seed"]), WebGate("web"))
        unbroken.replay(unpack_entries(opened.log("r")))
        np.testing.assert_equal(run.record, unbroken.record())


@pytest.mark.parametrize(("spider", "store_location"), CASES, indirect=["store_location"])
def test_a_killed_run_goes_on(spider, store_location):
    chance, pages = random.Random(spider), 60 + 80 * KILLS
    arguments = {"seeds": WEB.seeds, "pages": pages, "run": "r", **SPIDERS[spider]}
    with serve_in_thread(WEB, latency=LATENCY) as server:
        words = spider, store_location, server.proxy, {"CONCURRENT_REQUESTS": CONCURRENCY}
        for _ in range(KILLS):
            seen, process = len(server.log), start_crawl(*words, **arguments)
            wait_until(lambda seen=seen: len(server.log) > seen, "the first request")
            time.sleep(chance.uniform(0.5, 1.6))
            process.kill()
            process.communicate()
        done = crawl(*words, **arguments)
    assert done.returncode == 0, done.stderr
    assert_whole(store_location, server, pages)
    assert len(server.pages_requested) - pages <= KILLS * 2 * CONCURRENCY / LATENCY
    if spider == "sampling_walk":
        assert_sample_is_an_unbroken_runs(store_location)


def test_ctrl_c_refetches_only_what_was_in_flight_and_more_pages_extend_the_run(tmp_path):
    store, common = tmp_path / "s.db", {"seeds": WEB.seeds, "run": "r"}
    with serve_in_thread(WEB, latency=LATENCY) as server:
        words = "sampling_walk", store, server.proxy, {"CONCURRENT_REQUESTS": CONCURRENCY}
        process = start_crawl(*words, pages=120, **common)
        wait_until(lambda: len(server.pages_requested) > 20, "some pages")
        process.send_signal(signal.SIGINT)
        assert "The same command resumes" in process.communicate()[1]
        assert stored_info(store, "r").end_reason == "interrupted (by the user)"
        assert "resuming at" in crawl(*words, pages=150, **common).stderr
    assert_whole(store, server, 150)
    assert len(server.pages_requested) <= 150 + CONCURRENCY


def test_a_full_disk_stops_the_run_and_it_resumes(tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    store, arguments = tmp_path / "s.db", {"seeds": WEB.seeds, "pages": 700, "run": "r"}
    with serve_in_thread(WEB) as server:
        words = crawl_words("bfs_levels", store, **arguments)
        stopped = websample(*words, proxy=server.proxy, preexec_fn=small_disk)
        assert stopped.returncode == 1
        assert "disk" in stopped.stderr
        assert "Traceback" not in stopped.stderr
        crawl("bfs_levels", store, server.proxy, **arguments)
    assert_whole(store, server, 700)
