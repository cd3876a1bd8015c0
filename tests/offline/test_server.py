import gzip
import http.client
import io
import json
import socket
import ssl
import subprocess
import time

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.support.crawling import PROGRAM
from websample.cli.main import main
from websample.files.lists import read_edges
from websample.offline.folder import FolderWeb
from websample.offline.replay import WarcWeb
from websample.offline.server import serve_in_thread
from websample.offline.synthetic import SyntheticWeb
from websample.pages.outcome import Outcome

PAGE = b'<title>Secure</title><a href="/old">An old link</a>'


@pytest.fixture
def warc(tmp_path):
    html = [("Content-Type", "text/html"), ("Content-Encoding", "gzip")]
    with (tmp_path / "crawl.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for url, status, headers, body in [
            ("https://a.test/", "200 OK", html, gzip.compress(PAGE)),
            ("https://a.test/old", "301 Moved", [("Location", "/")], b""),
        ]:
            head = StatusAndHeaders(status, headers, protocol="HTTP/1.1")
            record = writer.create_warc_record(
                url, "response", io.BytesIO(body), len(body), http_headers=head
            )
            writer.write_record(record)
    return tmp_path / "crawl.warc.gz"


def get(connection, target, method="GET"):
    connection.request(method, target)
    response = connection.getresponse()
    return response.status, response.read()


def test_one_connection_carries_many_requests_and_each_is_logged():
    web = SyntheticWeb(100)
    with serve_in_thread(web) as server:
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        assert get(connection, web.urls[0]) == (200, web.html(web.urls[0]).encode())
        first_socket = connection.sock
        assert get(connection, web.urls[1], "HEAD") == (200, b"")
        assert get(connection, "http://elsewhere.test/robots.txt")[0] == 404
        assert get(connection, "/")[1] == web.html(web.seeds[0]).encode()
        assert connection.sock is first_socket
    assert server.pages_requested == [*web.urls[:2], web.seeds[0]]
    assert [hit.status for hit in server.log] == [200, 200, 404, 200]


def test_it_forwards_nothing():
    with serve_in_thread(SyntheticWeb(20)) as server, serve_in_thread(SyntheticWeb(20)) as other:
        connection = http.client.HTTPConnection("127.0.0.1", server.port)
        assert get(connection, f"{other.proxy}/")[0] == 404
    assert other.log == []


def test_https_captures_are_replayed_through_a_tunnel(warc):
    web = WarcWeb(warc)
    unverified = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    unverified.check_hostname, unverified.verify_mode = False, ssl.CERT_NONE
    with serve_in_thread(web) as server:
        connection = http.client.HTTPSConnection("127.0.0.1", server.port, context=unverified)
        connection.set_tunnel("a.test")
        assert get(connection, "/") == (200, PAGE)
        assert [get(connection, path)[0] for path in ("/old", "/new")] == [301, 404]
    assert server.pages_requested[0] == "https://a.test/"
    assert web.reply("https://a.test/").links == ["https://a.test/old"]
    assert web.reply("https://a.test/old").outcome is Outcome.REDIRECTED


def test_a_slow_host_holds_up_only_itself():
    with serve_in_thread(
        SyntheticWeb(20), latency=lambda host: 600 * (host == "slow.test")
    ) as server:
        slow, fast = (http.client.HTTPConnection("127.0.0.1", server.port) for _ in range(2))
        slow.request("GET", "http://slow.test/")
        assert get(fast, "http://fast.test/")[0] == 404
        slow.sock.setblocking(False)
        with pytest.raises(BlockingIOError):
            slow.sock.recv(1)


@pytest.mark.parametrize(
    "request_line", [b"nonsense", b"GET http://[bad HTTP/1.1", b"POST / HTTP/1.1"]
)
def test_a_bad_request_is_answered_and_the_server_goes_on(request_line):
    with serve_in_thread(SyntheticWeb(20)) as server:
        with socket.create_connection(("127.0.0.1", server.port)) as client:
            client.sendall(request_line + b"\r\n\r\n")
            assert client.recv(100).startswith(b"HTTP/1.1 400")
        assert get(http.client.HTTPConnection("127.0.0.1", server.port), "/")[0] == 200


def test_a_folder_serves_its_own_visible_files_only(tmp_path):
    site = tmp_path / "site"
    (site / "my docs").mkdir(parents=True)
    for name in "index.html", "my docs/index.html", ".env", "../outside.html":
        (site / name).write_text(name)
    (site / "link.html").symlink_to(tmp_path / "outside.html")
    web = FolderWeb(site)
    assert web.respond("http://site.test/my%20docs/").body == b"my docs/index.html"
    assert web.reply("http://site.test/my%20docs").links == ["http://site.test/my%20docs/"]
    for path in ".env", "link.html", "..%2Foutside.html", "%00", "x" * 5000:
        assert web.respond(f"http://site.test/{path}").status == 404


def test_the_command_serves_logs_and_writes_the_truth(tmp_path):
    words = "serve --port 0 --pages 50 --latency 0.05 --log log --labels t.csv --links l.tsv"
    web = SyntheticWeb(50)
    with subprocess.Popen(
        [*PROGRAM, *words.split()], cwd=tmp_path, stdout=subprocess.PIPE
    ) as process:
        try:
            port = int(process.stdout.readline().rpartition(b":")[2])
            asked = time.time()
            assert get(http.client.HTTPConnection("127.0.0.1", port), web.seeds[0])[0] == 200
            assert time.time() - asked >= 0.049
        finally:
            process.terminate()
        assert web.seeds[0].encode() in process.stdout.read()
    assert process.returncode == 0
    assert json.loads((tmp_path / "log").read_text())["url"] == web.seeds[0]
    assert f"{web.urls[7]},{web.topic(web.urls[7])}\n" in (tmp_path / "t.csv").read_text()
    assert set(read_edges(tmp_path / "l.tsv")) == set(web.complete_oracle().edges())


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ("missing.warc", "Check the path"),
        ("--pages 5", "20 to"),
        ("--port 70000", "65535"),
        ("--slow-hosts 0.5", "add --latency"),
        ("a.warc --log a.warc", "Name another"),
        ("a.warc --labels t.csv", "synthetic"),
        (".", "no HTML"),
        ("--signal 0.6", "--shape geo"),
    ],
)
def test_mistakes_get_one_line(words, cure, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["serve", *words.split()]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert cure in line
