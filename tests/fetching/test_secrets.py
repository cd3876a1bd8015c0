import base64
import json

from tests.support.crawling import crawl, crawl_words, websample
from tests.support.servers import free_port
from tests.support.site import Site, page, redirect
from websample.offline.folder import FolderWeb
from websample.offline.server import serve_in_thread


def test_credentials_and_headers_go_only_to_their_own_site(tmp_path):
    store = tmp_path / "s.db"
    with Site({"/a": page(), "/b": page()}) as other:
        routes = {"/": page(f"{other.url}/a", "/away"), "/away": redirect(f"{other.url}/b")}
        with Site(routes) as own:
            headers = json.dumps({"X-Token": "token-secret", "accept-language": "de"})
            seed = own.url.replace("//", "//staff:pass-secret@")
            words = crawl_words(
                "bfs_levels", store, {"DEFAULT_REQUEST_HEADERS": headers}, seeds=seed
            )
            done = websample(*words)
    login = "Basic " + base64.b64encode(b"staff:pass-secret").decode()
    assert {(seen.headers["Authorization"], seen.headers["X-Token"]) for seen in own.log} == {
        (login, "token-secret")
    }
    assert sorted(other.paths) == ["/a", "/b"]
    for seen in other.log:
        assert not {"Authorization", "X-Token"} & seen.headers.keys()
        assert seen.headers["Accept-Language"] == "de"
    assert "-secret" not in done.stdout + done.stderr
    assert b"-secret" not in store.read_bytes()


def test_credentials_wait_for_a_certificate_that_verifies(tmp_path):
    (tmp_path / "index.html").write_text("<title>Home</title>Hello to all of you")
    with serve_in_thread(FolderWeb(tmp_path)) as server:
        words = "bfs_levels", tmp_path / "s.db", server.proxy
        refused = crawl(*words, seeds="https://staff:pass-secret@site.test/")
        assert "an untrusted certificate" in refused.stderr
        assert not server.log
        assert crawl(*words, seeds="https://site.test/").returncode == 0


def test_passwords_in_uris_reach_no_log(tmp_path):
    closed = f"me:pass-secret@127.0.0.1:{free_port()}"
    loud = {"LOG_LEVEL": "DEBUG", "RETRY_TIMES": 0}
    seeds = "http://site.test/"
    for done in (
        crawl("bfs_levels", tmp_path / "s.db", f"http://{closed}", loud, seeds=seeds),
        crawl(
            "bfs_levels", tmp_path / "s.db", None, {"REDIS_URL": f"redis://{closed}"}, seeds=seeds
        ),
    ):
        assert done.returncode == 1
        assert "pass-secret" not in done.stdout + done.stderr
