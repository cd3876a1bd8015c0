import os
import pickle

import pytest
import zstandard

from websample.driver import snapshot
from websample.fetching.gate import WebGate
from websample.offline.synthetic import SyntheticWeb
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.log import pack_entries, unpack_entries
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits, Planner
from websample.strategies.sampling.adaptive import AdaptiveSampling

WEB = SyntheticWeb(1000, seed=2)


def crawled(strategy):
    return crawl_in_memory(strategy, WEB.reply, WEB.seeds, Limits(300), gate=WebGate("web"))


def test_a_snapshot_and_the_rest_of_the_log_give_the_unbroken_state():
    whole = crawled(AdaptiveSampling(5))
    log = list(unpack_entries([pack_entries(whole.log)]))
    first = Planner(AdaptiveSampling(5), WebGate("web"))
    first.replay(log[:120])
    resumed = snapshot.restore_snapshot(snapshot.take_snapshot(first))
    resumed.replay(log[120:])
    assert list(resumed.web.outcomes.items()) == list(whole.planner.web.outcomes.items())
    expected = whole.planner.record()
    assert all((array == expected[name]).all() for name, array in resumed.record().items())


def test_a_log_from_a_version_that_chose_differently_is_not_fetched_again():
    old = crawled(AdaptiveSampling(5))
    planner = Planner(BfsLevels(), WebGate("web"))
    planner.replay(old.log)
    planner.set_limits(Limits(600))
    asked = []
    while requests := planner.take_requests():
        for request in requests:
            asked.append(request.page)
            planner.hear(WEB.reply(planner.web.urls[request.page]))
    assert len(asked) > 200
    assert not set(asked) & set(old.planner.web.outcomes)


class MakesFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_snapshot_cannot_run_code(tmp_path):
    payload = zstandard.compress(pickle.dumps(MakesFolder(tmp_path / "made")))
    assert snapshot.restore_snapshot(snapshot._code_digest() + payload) is None
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("data", [b"", b"0123456789abcdef-from another version"])
def test_a_foreign_snapshot_is_ignored(data):
    assert snapshot.restore_snapshot(data) is None
