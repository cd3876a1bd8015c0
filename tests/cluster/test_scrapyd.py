"""Deploys an egg to a real scrapyd, which must run it without the installed package."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.driver.test_resume import SPIDERS, WEB
from tests.support.crawling import environment
from tests.support.servers import PROJECT, Server, free_port, wait_until
from tests.support.site import stored_info
from websample.offline.server import serve_in_thread

BIN = Path(sys.executable).parent
CONFIG = "[scrapyd]\nhttp_port = {}\nbind_address = 127.0.0.1\npoll_interval = 0.2\nmax_proc = 3\n"


class Scrapyd:
    def __init__(self, folder, port, server):
        self.folder, self.server, self.url = folder, server, f"http://127.0.0.1:{port}/"

    def call(self, action, post=True, **fields):
        query = urlencode({"project": "websample", **fields}, doseq=True)
        url = f"{self.url}{action}.json" + ("" if post else f"?{query}")
        with build_opener(ProxyHandler({})).open(url, query.encode() if post else None) as answer:
            reply = json.load(answer)
        assert reply["status"] == "ok", reply
        return reply

    def schedule(self, spider, run, *settings, **arguments):
        settings = ["DOWNLOAD_DELAY=0", f"WEBSAMPLE_STORE={self.folder}/s.db", *settings]
        seeds = ",".join(WEB.seeds)
        return self.call(
            "schedule", spider=spider, run=run, seeds=seeds, setting=settings, **arguments
        )["jobid"]

    def wait_for(self, job):
        def finished():
            return job in [done["id"] for done in self.call("listjobs", post=False)["finished"]]

        wait_until(finished, "the job", 300)
        return next(self.folder.glob(f"logs/*/*/{job}.log")).read_text()


@pytest.fixture(scope="module")
def scrapyd(tmp_path_factory):
    folder, checkout = tmp_path_factory.mktemp("scrapyd"), tmp_path_factory.mktemp("checkout")
    shutil.copytree(PROJECT / "websample", checkout / "websample")
    for name in ("pyproject.toml", "README.md", "setup.py"):
        shutil.copy(PROJECT / name, checkout)
    with (checkout / "websample/settings.py").open("a") as settings:
        settings.write("\nassert '.egg' in __file__\nWEBSAMPLE_CONTACT = 'from-the-egg'\n")
    port = free_port()
    (folder / "scrapyd.conf").write_text(CONFIG.format(port))
    target = (PROJECT / "scrapy.cfg").read_text().replace("localhost:6800", f"127.0.0.1:{port}")
    (checkout / "scrapy.cfg").write_text(target)
    with (
        serve_in_thread(WEB, latency=0.05) as server,
        Server([BIN / "scrapyd", "--pidfile="], port, cwd=folder, env=environment(server.proxy)),
    ):
        deploy = [BIN / "scrapyd-deploy"]
        done = subprocess.run(
            deploy, cwd=checkout, env=environment(), capture_output=True, text=True
        )
        assert '"status": "ok"' in done.stdout, done.stdout + done.stderr
        yield Scrapyd(folder, port, server)


def test_every_spider_runs_from_the_egg_and_a_cancelled_job_resumes(scrapyd):
    store, server = scrapyd.folder / "s.db", scrapyd.server
    job = scrapyd.schedule("sampling_walk", "long", "CONCURRENT_REQUESTS=1", pages=300)
    wait_until(lambda: len(server.pages_requested) > 5, "the first pages")
    scrapyd.call("cancel", job=job)
    scrapyd.wait_for(job)
    assert stored_info(store, "long").end_reason.startswith("interrupted")
    assert "resuming at" in scrapyd.wait_for(scrapyd.schedule("sampling_walk", "long", pages=300))
    assert stored_info(store, "long").progress["spent"] == 300
    assert len(server.pages_requested) <= 301

    others = {name: own for name, own in SPIDERS.items() if name != "sampling_walk"}
    jobs = {name: scrapyd.schedule(name, name, pages=15, **own) for name, own in others.items()}
    for name, job in jobs.items():
        log = scrapyd.wait_for(job)
        assert "ERROR" not in log
        assert stored_info(store, name).end_reason == "the page budget was spent", log
    assert all("from-the-egg" in hit.user_agent for hit in server.log)
