"""Real workers, Redis and MongoDB, judged by the web server's own log."""

import json
import os
import signal
import subprocess
from collections import Counter
from itertools import pairwise

import networkx
import pytest
import redis

from tests.support.crawling import crawl, start_crawl
from tests.support.servers import find_program, free_port, mongod, redis_server, wait_until
from tests.support.site import Site, page, stored_info, stored_pages
from websample.offline.server import serve_in_thread
from websample.offline.synthetic import SyntheticWeb
from websample.settings import ITEM_PIPELINES
from websample.store.open import open_store


@pytest.fixture(scope="module")
def web():
    return SyntheticWeb(600, seed=3, farms=0)


@pytest.fixture
def start():
    processes = []

    def start(*words, **arguments):
        processes.append(start_crawl(*words, **arguments))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def finish(*processes):
    for process in processes:
        _, errors = process.communicate(timeout=240)
        assert process.returncode == 0, errors
        assert "Traceback" not in errors


def workers_of(store, run):
    with open_store(store, create=True) as opened:
        info = opened.run_info(run)
    return info.progress.get("workers", 0) if info else 0


def assert_exact_levels(pages, seeds):
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from(("start", seed, 0) for seed in seeds)
    for url, fields in pages.items():
        graph.add_weighted_edges_from((url, link, 1) for link in fields["links"])
        if fields["redirect"]:
            graph.add_edge(url, fields["redirect"], weight=0)
    levels = networkx.single_source_dijkstra_path_length(graph, "start")
    del levels["start"]
    assert {url: fields["level"] for url, fields in pages.items()} == levels


def test_workers_share_a_budget_and_runs_do_not_disturb_each_other(
    web, mongodb_uri, redis_url, start
):
    settings = {"REDIS_URL": redis_url, "CONCURRENT_REQUESTS": 4}
    with serve_in_thread(web, latency=0.1) as one, serve_in_thread(web, latency=0.1) as other:
        shared = {"seeds": web.seeds, "pages": 300, "run": "shared"}
        workers = [start("sampling_walk", mongodb_uri, one.proxy, settings, **shared) for _ in "ab"]
        lone = start("bfs_levels", mongodb_uri, other.proxy, settings, seeds=web.seeds, pages=50)
        wait_until(lambda: workers_of(mongodb_uri, "shared") == 2, "both workers")
        finish(*workers, lone)
    assert len(one.pages_requested) == len(set(one.pages_requested)) == 300
    assert len(other.pages_requested) == 50
    assert set(one.pages_requested) <= stored_pages(mongodb_uri, "shared").keys()
    assert redis.from_url(redis_url).keys() == []


def test_killing_the_planner_and_stopping_a_worker_lose_nothing(web, mongodb_uri, redis_url, start):
    settings = {"REDIS_URL": redis_url, "CONCURRENT_REQUESTS": 4, "WEBSAMPLE_LEASE": 4}
    with serve_in_thread(web, latency=0.1) as server:
        words = "bfs_levels", mongodb_uri, server.proxy, settings
        first = start(*words, seeds=web.seeds, pages=5000, run="r")
        wait_until(lambda: len(server.log) > 10, "the first worker")
        second, third = (start(*words, seeds=web.seeds, pages=5000, run="r") for _ in "ab")
        wait_until(lambda: workers_of(mongodb_uri, "r") == 3, "the other workers")
        first.kill()
        second.send_signal(signal.SIGINT)
        finish(third)
    assert second.wait() == 130
    assert_exact_levels(stored_pages(mongodb_uri), web.seeds)
    assert len(server.pages_requested) - len(set(server.pages_requested)) <= 40
    assert redis.from_url(redis_url).keys() == []


def test_restarting_redis_and_mongodb_loses_nothing(web, tmp_path, start):
    with (
        mongod(tmp_path) as database,
        redis_server(tmp_path, "--requirepass", "p@ss") as queue,
        serve_in_thread(web, latency=0.05) as server,
    ):
        store = f"mongodb://127.0.0.1:{database.port}/crawls"
        settings = {
            "REDIS_URL": f"redis://:p%40ss@127.0.0.1:{queue.port}",
            "CONCURRENT_REQUESTS": 3,
        }
        words = "bfs_levels", store, server.proxy, settings
        workers = [start(*words, seeds=web.seeds, pages=5000, run="r") for _ in "ab"]
        wait_until(lambda: workers_of(store, "r") == 2, "both workers")
        for service in (queue, database):
            seen = len(server.log)
            wait_until(lambda seen=seen: len(server.log) > seen + 40, "more pages")
            service.stop(kill=True)
            service.start()
        finish(*workers)
        assert_exact_levels(stored_pages(store), web.seeds)
    assert max(Counter(server.pages_requested).values()) <= 2


def test_a_host_sees_one_delay_from_the_whole_cluster(mongodb_uri, redis_url, start):
    links = [f"/{n}" for n in range(100)]
    routes = {"/": page(*links), "/robots.txt": "User-agent: *\nCrawl-delay: 0.5"}
    with Site(routes, lambda path: page(title=path)) as site:
        settings = {"REDIS_URL": redis_url, "DOWNLOAD_DELAY": 0.1}
        words = "bfs_levels", mongodb_uri, None, settings
        workers = [start(*words, seeds=site.url, pages=20, run="r") for _ in "ab"]
        finish(*workers)
    assert stored_info(mongodb_uri, "r").progress["spent"] == len(site.paths) == 20
    # Over three requests, so that a late note by the server cannot fail the test.
    assert min(a + b for a, b in pairwise(site.gaps)) > 0.8


def test_a_file_that_is_not_shared_is_refused(web, tmp_path, redis_url, start):
    with serve_in_thread(web, latency=0.5) as server:
        rest = server.proxy, {"REDIS_URL": redis_url, "CONCURRENT_REQUESTS": 1}
        start("bfs_levels", tmp_path / "one.db", *rest, seeds=web.seeds, run="r")
        wait_until(lambda: server.log, "the first worker")
        refused = crawl("bfs_levels", tmp_path / "two.db", *rest, seeds=web.seeds, run="r")
    assert refused.returncode == 1
    assert "same mongodb:// store" in refused.stderr


class NoteWorker:
    def process_item(self, item):
        item["worker"] = os.getpid()
        return item


def test_geographic_nodes_exchange_urls_between_processes(mongodb_uri, redis_url, start):
    web = SyntheticWeb(3000, seed=3)
    pipelines = json.dumps(ITEM_PIPELINES | {f"{__name__}.NoteWorker": 300})
    settings = {"REDIS_URL": redis_url, "CONCURRENT_REQUESTS": 4, "ITEM_PIPELINES": pipelines}
    arguments = {"seeds": web.seeds, "places": "Boston, MA; Houston, TX", "strategy": "hash"}
    with serve_in_thread(web, latency=0.1) as server:
        words = "geo_crawl", mongodb_uri, server.proxy, settings
        workers = [start(*words, **arguments, pages=300, run="r") for _ in "ab"]
        finish(*workers)
    pages = sorted(stored_pages(mongodb_uri).values(), key=lambda page: page["fetched_at"])
    owners = {(page["node"], page["worker"]) for page in pages[-100:]}
    assert len(owners) == len({node for node, _ in owners}) > 1
    assert {worker for _, worker in owners} == {worker.pid for worker in workers}


def test_tls_to_both_servers(tmp_path):
    both = tmp_path / "both.pem"
    command = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command += " -keyout key.pem -out cert.pem"
    subprocess.run([find_program("openssl"), *command.split()], cwd=tmp_path, capture_output=True)
    key, cert, port = tmp_path / "key.pem", tmp_path / "cert.pem", free_port()
    both.write_text(key.read_text() + cert.read_text())
    redis_tls = "--tls-port", port, "--tls-cert-file", cert, "--tls-key-file", key
    mongo_tls = "--tlsMode", "requireTLS", "--tlsCertificateKeyFile", both, "--tlsCAFile", cert
    with (
        redis_server(tmp_path, *redis_tls, "--tls-auth-clients", "no", "--requirepass", "secret"),
        mongod(tmp_path, *mongo_tls, "--tlsAllowConnectionsWithoutCertificates") as database,
        Site({"/": page("/a"), "/a": page()}) as site,
    ):
        store = f"mongodb://127.0.0.1:{database.port}/crawls?tls=true&tlsCAFile={cert}"
        url = f"rediss://:secret@127.0.0.1:{port}?ssl_ca_certs={cert}"
        done = crawl("bfs_levels", store, None, {"REDIS_URL": url}, seeds=site.url)
        assert done.returncode == 0, done.stderr
        assert len(stored_pages(store)) == 2
