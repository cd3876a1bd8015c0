"""Runs every command of the guides as written, but with smaller budgets."""

import re
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path

import orjson
import pytest

from tests.support.crawling import PROGRAM, environment
from websample.cli.main import main
from websample.files.tables import read_table
from websample.report import figures

DOCS = Path(__file__).parents[2] / "docs"
COMMAND = re.compile(r"^cat > \S+ <<'END'\n.*?^END$|^[^#\n][^\n]*", re.MULTILINE | re.DOTALL)
BUDGET = re.compile(r"(?<=pages[ =])\d+|(?<=enough=)\d+")
SMALLER = 8
GUIDES_PROXY = "http://127.0.0.1:8899"


class Terminal:
    """Commands that only read a store run in this process, which has their imports already."""

    def __init__(self, servers):
        self._servers, self._proxy, self._environment = servers, None, environment()

    def follow(self, guide):
        text = (DOCS / f"guide-{guide}.md").read_text().replace("\\\n", "")
        for block in re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            for line in COMMAND.findall(block):
                self._run(BUDGET.sub(lambda pages: str(int(pages[0]) // SMALLER), line))

    def _run(self, line):
        words = shlex.split(line.partition("\n")[0])
        if words[:2] == ["websample", "serve"]:
            self._serve(words[1:])
        elif words[0] == "export":
            pairs = (word.replace(GUIDES_PROXY, self._proxy).split("=") for word in words[1:])
            self._environment |= dict(pairs)
        elif words[0] == "websample" and words[1] not in ("survey", "crawl", "import"):
            assert main(words[1:]) == 0, line
        else:
            script = f'websample() {{ {shlex.join(PROGRAM)} "$@"; }}\n{line}'
            command = ["bash", "-e", "-o", "pipefail", "-c", script]
            subprocess.run(command, env=self._environment, check=True, timeout=600)

    def _serve(self, words):
        server = subprocess.Popen([*PROGRAM, *words, "--port", "0"], stdout=subprocess.PIPE)
        self._servers.enter_context(server)
        self._servers.callback(server.terminate)
        self._proxy = server.stdout.readline().decode().split()[-1]


@pytest.fixture
def terminal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WEBSAMPLE_STORE", raising=False)
    monkeypatch.setattr(figures, "as_svg", lambda chart: b"")  # the slow part, tested elsewhere
    with ExitStack() as servers:
        yield Terminal(servers)


def report(name):
    page = Path(name).read_text()
    assert "It failed with" not in page
    return page


def test_a_site_owner_gets_size_topics_faults_and_pages_to_audit(terminal, capfd):
    terminal.follow("site-owner")
    assert all(f'id="{name}"' in report("mine.html") for name in ("size", "topics", "outcomes"))
    assert "HTTP 404" in Path("faults/broken-and-unreadable-urls.csv").read_text()
    assert "Most buried pages" in capfd.readouterr().out
    assert len({row["url"] for row in read_table("audit.csv", "url")}) == 50


def test_a_researcher_gets_a_share_a_methods_paragraph_and_a_comparison(terminal):
    terminal.follow("researcher")
    page = report("study.html")
    assert all(f'id="{name}"' in page for name in ("measure", "compare", "levels"))
    methods = re.search("<blockquote>(.*?)</blockquote>", page)[1]
    assert all(words in methods for words in ("population was", "95%", "img:not([alt])"))


def test_a_corpus_builder_gets_new_texts_on_their_topic(terminal):
    terminal.follow("corpus")
    texts = [orjson.loads(line) for line in Path("health.jsonl").read_bytes().splitlines()]
    assert len(texts) > 50
    assert not {text["url"] for text in texts} & {
        row["url"] for row in read_table("seeds.csv", "url")
    }
    assert {text["topic"] for text in texts} == {"Health"}
    assert 'id="harvest"' in report("health.html")
