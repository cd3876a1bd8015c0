import random
from dataclasses import replace

import pytest

from tests.navigation.webs import crawl, url
from websample.analyses.collection import collected_texts
from websample.analyses.harvest import applies, harvest
from websample.analyses.memory import MemoryRun
from websample.analyses.navigation.near_duplicates import NearDuplicates
from websample.errors import UserError
from websample.pages.outcome import Outcome
from websample.strategies.average_clicks import AverageClicks


def prose(seed, length=400, letters="abcdefghijklmnopqrstuvwxyz", space=" "):
    draw = random.Random(seed)
    return space.join("".join(draw.choices(letters, k=5)) for _ in range(length))


WEB = {"A": ["barred", "gone", "B", "C", "D"], "barred": Outcome.BLOCKED_BY_ROBOTS}
WEB |= {name: [] for name in "BCD"}
PAGES = {
    url("A"): {"relevance": 0.1, "topic": "Arts/Music", "html": prose(1)},
    url("B"): {"relevance": 0.7, "topic": "Science/Birds", "html": prose(2) + " Print this page"},
    url("C"): {"relevance": 0.6, "topic": "Arts/Music", "html": prose(3)},
    url("D"): {"relevance": 0.9, "topic": "Science/Fish", "html": prose(2)},
}


def run_of(spider="focused_crawl", pages=PAGES, **arguments):
    topics = ["Arts/Music", "Science/Birds", "Science/Fish"]
    finished = crawl(AverageClicks(), WEB, ["A"])
    return MemoryRun(finished, topics, pages.get, spider=spider, arguments=arguments)


def test_dead_links_count_as_fetches_and_barred_ones_do_not():
    result = harvest([run_of(query="birds")])
    (one,) = result.runs
    assert (one.fetches, one.discovery_times, one.harvest_rate) == (5, [3, 4, 5], 0.6)
    assert [page.url for page in one.best] == [url("D"), url("B"), url("C")]
    assert result.charts()[0].series[0].y == [0, 0, 0, 1, 2, 3]
    assert harvest([run_of(query="birds")], min_relevance=0.8).runs[0].discovery_times == [5]


def test_another_kind_of_run_is_judged_by_the_focused_runs_topic():
    result = harvest([run_of("bfs_levels"), run_of(topic="science")])
    assert result.runs[0].discovery_times == [3, 5] and not result.warnings
    assert len(result.charts()[0].series) == 2
    assert not applies([run_of("bfs_levels")])
    with pytest.raises(UserError, match="--topic"):
        harvest([run_of("bfs_levels")])
    assert "different goals" in harvest([run_of(query="a"), run_of(query="b")]).warnings[0]


def test_true_labels_overrule_the_model(tmp_path):
    labels = tmp_path / "labels.csv"
    labels.write_text(f"url,topic\n{url('A')},Science/Rocks\n{url('B')},Arts\n")
    result = harvest([run_of(topic="Science")], labels=labels)
    assert result.runs[0].discovery_times == [1]
    assert "without a label: 2" in result.warnings[0]


def test_collected_texts_are_relevant_best_first_and_not_repeated():
    texts = list(collected_texts(run_of(query="birds")))
    assert [(page["url"], page["relevance"]) for page in texts] == [
        (url("D"), 0.9),
        (url("C"), 0.6),
    ]
    assert texts[0]["text"] == prose(2)
    assert len(list(collected_texts(run_of(query="birds"), min_relevance=0))) == 3
    assert [page["url"] for page in collected_texts(run_of("bfs_levels"))] == list(map(url, "ABC"))
    on_topic = collected_texts(run_of("bfs_levels"), topic="fish")
    assert [page["url"] for page in on_topic] == [url("D")]
    old = run_of(pages=PAGES | {url("D"): {}}, query="birds")
    old.graph = replace(old.graph, urls=[at.replace("site", "mirror") for at in old.graph.urls])
    assert not list(collected_texts(run_of(query="birds"), without=old))
    with pytest.raises(UserError, match="kept no HTML"):
        collected_texts(run_of(pages={page: {} for page in PAGES}, query="birds"))


@pytest.mark.parametrize("script", [{}, {"letters": "山川田人木水火土金日月", "space": ""}])
@pytest.mark.parametrize("length", [60, 2000])
def test_small_edits_are_duplicates_and_half_shared_texts_are_not(script, length):
    seen = NearDuplicates()
    for seed in range(20):
        text = prose(seed, length, **script)
        half = text[: len(text) // 2] + prose(seed + 100, length // 2, **script)
        assert seen.add(text) and seen.add(half)
        assert not seen.add(prose(seed + 200, length // 30, **script) + text)
        assert not seen.add(f"  {text.upper()}\n")


def test_short_texts_and_tables_of_numbers_differ():
    seen = NearDuplicates()
    texts = ["Cats", "Dogs", "Prices: 1 2 3 4 5 6 7 8 9 10 11", "Prices: 9 8 7 6 5 4 3 2 1 10 11"]
    assert all(map(seen.add, texts)) and not any(map(seen.add, texts))
