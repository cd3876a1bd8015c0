from tests.support.crawling import crawl, start_crawl
from tests.support.servers import free_port, wait_until
from tests.support.site import Answer, Site, page, stored_pages


def chain(path):
    number = int(path.strip("/") or 0) if path != "/robots.txt" else None
    return number is not None and Answer(page(f"/{number + 1}", f"/{number + 2}"), wait=0.05)


def test_losing_the_network_pauses_the_run_and_marks_nothing_dead(tmp_path):
    with Site(otherwise=chain) as site:
        process = start_crawl("bfs_levels", tmp_path / "s.db", seeds=site.url, pages=60)
        wait_until(lambda: len(site.paths) > 6, "the first pages")
        site.stop()
        while "Paused" not in (line := process.stderr.readline()):
            assert line
        site.start()
        process.communicate()
    assert process.returncode == 0
    assert [page["outcome"] for page in stored_pages(tmp_path / "s.db").values()] == [
        "fetched"
    ] * 60


def test_resuming_with_no_network_stops_and_marks_nothing_dead(tmp_path):
    store = tmp_path / "s.db"
    with Site(otherwise=chain) as site:
        crawl("bfs_levels", store, seeds=site.url, pages=5, run="r")
    settings = {"WEBSAMPLE_PATIENCE": 0}
    done = crawl("bfs_levels", store, settings=settings, seeds=site.url, pages=50, run="r")
    assert done.returncode == 1
    assert "cannot be reached. Nothing is lost" in done.stderr
    assert [page["outcome"] for page in stored_pages(store).values()] == ["fetched"] * 5


def test_a_host_that_is_down_while_others_answer_is_dead(tmp_path):
    down = f"http://127.0.0.1:{free_port()}/"
    with Site({"/": page(down)}) as site:
        crawl("bfs_levels", tmp_path / "s.db", seeds=site.url)
    assert stored_pages(tmp_path / "s.db")[down]["outcome"] == "dead"
