import subprocess
import sys

import pytest

import websample
from tests.store.runs import FILM, GONE, HOME, MOVED, UNSEEN


def test_importing_loads_nothing_heavy_and_every_name_resolves():
    code = "import sys, websample; print({'numpy', 'scrapy', 'sqlite3'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
    assert [getattr(websample, name).__name__ for name in websample.__all__] == websample.__all__
    assert not hasattr(websample, "open_runs")


def test_frames(site):
    assert [info.name for info in websample.list_runs(site.location)] == ["one"]
    with websample.open_run("one", site.location) as run:
        assert run.pages().status.tolist() == [200, 302, 200, 404]
        assert run.pages(["weight", "url"]).values.tolist()[:2] == [[1, HOME], [0, MOVED]]
        assert run.links().values.tolist() == [[HOME, MOVED], [HOME, GONE], [HOME, UNSEEN]]
        assert run.topic_probabilities().Arts.to_dict() == {HOME: 0, FILM: 0.75}
        result = websample.analyze("outcomes", run)
    frames = websample.data_frames(result)
    assert [len(frame) for frame in frames.values()] == [len(t.rows) for t in result.tables()] != []


def test_missing_pandas_names_the_extra(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with (
        websample.open_run("one", site.location) as run,
        pytest.raises(websample.UserError, match=r"websample\[pandas\]"),
    ):
        run.pages()
