import random

import numpy as np
import pytest

from benchmarks.navigation.arena import Arena
from benchmarks.navigation.harvest import collected, tasks
from tests.navigation.webs import crawl, fetched_names, url
from websample.driver.snapshot import restore_snapshot, take_snapshot
from websample.errors import UserError
from websample.offline.synthetic import SyntheticWeb
from websample.pages.document import Document
from websample.pages.outcome import Outcome
from websample.strategies.focus import cues
from websample.strategies.focus.best_first import BestFirst, ByParent
from websample.strategies.focus.crawl import focused_strategy
from websample.strategies.focus.goals import ExampleGoal, QueryGoal, TopicGoal, find_topic
from websample.strategies.focus.judge import Judge
from websample.strategies.focus.lexicon import Lexicon
from websample.strategies.memory import crawl_in_memory
from websample.strategies.planner import Limits, Planner, Reply
from websample.topics.training import train

STRATEGIES = ["learned", "lexical", "semantic", "degree", "bfs"]


@pytest.fixture(scope="module")
def arena():
    web = SyntheticWeb(3000, seed=3)
    examples = [(web.topic(at), web.document(at).text) for at in web.pages_about()[::3]]
    return Arena(web, web, train(examples))


@pytest.fixture(scope="module")
def owls(arena):
    return Judge(QueryGoal(arena.lexicon, "owls"), "learned")


def link(name, anchor="page"):
    return f'<p><a href="{url(name)}">{anchor}</a></p>'


def replies(judge, pages):
    def reply(name, html):
        document = Document(url(name), html)
        return Reply(
            url(name), Outcome.FETCHED, document.links, notes=judge.read(document, None)[1]
        )

    return {name: reply(name, html) for name, html in pages.items()}


def merit(name, value, links):
    return Reply(url(name), Outcome.FETCHED, list(map(url, links)), notes={"merit": value})


def test_the_default_beats_every_baseline_on_a_synthetic_web(arena):
    some = tasks(arena.truth, 0)[::2]
    found = {name: collected(arena, some, "topic", name) for name in STRATEGIES}
    assert found["learned"] > 1.5 * max(found["lexical"], found["semantic"])
    assert min(found["lexical"], found["semantic"]) > 2 * max(found["bfs"], found["degree"])


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ('<p><a href="/{}">kestrel</a></p>', '<p><a href="/{}">plumber</a></p>'),
        ('<p>kestrel <a href="/{}">go</a></p>', '<p>plumber <a href="/{}">go</a></p>'),
        ('<p><a href="/kestrel-{}">go</a></p>', '<p><a href="/plumber-{}">go</a></p>'),
    ],
    ids=["anchor", "context", "url"],
)
@pytest.mark.parametrize("swapped", [False, True])
def test_it_learns_words_that_neither_the_query_nor_the_model_holds(owls, good, bad, swapped):
    good, bad = (bad, good) if swapped else (good, bad)
    kinds = random.Random(0).choices([good, bad], [1, 4], k=400)
    filler = "<p>lorem ipsum dolor amet</p>"
    home = filler.join(kind.format(number) for number, kind in enumerate(kinds))
    names = [link.rpartition("/")[2] for link in Document(url(""), home).links]
    pages = {
        name: "owls " * 20 if kind is good else "rocks"
        for name, kind in zip(names, kinds, strict=True)
    }
    web = replies(owls, pages | {"home": home})
    fetched = fetched_names(crawl(focused_strategy("learned", "query"), web, ["home"], budget=70))
    assert np.mean([pages[name] != "rocks" for name in fetched[-30:]]) >= 0.9


def test_it_crosses_irrelevant_pages_that_follow_a_relevant_one(owls):
    pages = {
        "home": link("rich", "owls") + "".join(link(f"{number}/") for number in range(300)),
        "rich": "owls " * 20 + filler(20) + link("gap1"),
        "gap1": link("gap2"),
        "gap2": link("prize"),
        "prize": "owls " * 20,
    } | {f"{number}/": "rocks" for number in range(300)}
    finished = crawl(
        focused_strategy("learned", "query"), replies(owls, pages), ["home"], budget=15
    )
    assert "prize" in fetched_names(finished)


def filler(count):
    return "gravel " * count


def test_lexical_takes_the_links_of_the_best_page_first():
    web = {
        "A": merit("A", 0.1, ["a1"]),
        "B": merit("B", 0.9, ["b1"]),
        "b1": merit("b1", 0.5, ["b2"]),
        "b2": merit("b2", 0.01, ["b3"]),
    }
    assert fetched_names(crawl(ByParent(), web, ["A", "B"])) == ["A", "B", "b1", "b2", "a1", "b3"]


def test_degree_takes_the_page_with_most_links_to_it():
    web = {"A": ["x", "y", "z"], "B": ["y", "z"], "C": ["y"]}
    assert fetched_names(crawl(focused_strategy("degree", "query"), web, "ABC"))[3:] == list("yzx")


@pytest.mark.parametrize("name", STRATEGIES)
def test_a_full_frontier_loses_no_page(arena, name, monkeypatch):
    monkeypatch.setattr(BestFirst, "capacity", 16)
    monkeypatch.setattr(ByParent, "capacity", 16)
    web = SyntheticWeb(200, seed=1)
    small, strategy = Arena(web, web, arena.lexicon.model), focused_strategy(name, "topic")
    urls = small.crawl(strategy, Judge(TopicGoal(small.lexicon, "Arts"), name), web.seeds, 10_000)
    assert {at for at in urls if web.topic(at)} == {web.urls[n] for n in web.population(web.seeds)}


def test_a_slow_host_does_not_stop_hosts_that_are_as_good():
    hosts, answered = [f"http://h{number}.test/" for number in range(8)], []

    def fetch(at):
        answered.append(at)
        links = [f"{host}{len(answered)}" for host in hosts]
        return Reply(at, Outcome.FETCHED, links, notes={"merit": 0.5})

    def latency(at):
        return 10**6 if at.startswith(hosts[1]) and len(answered) > 40 else 1

    crawl_in_memory(ByParent(), fetch, hosts[:1], Limits(400, 32, 2), latency=latency)
    assert len(answered) == 400
    assert not any(at.startswith(hosts[1]) for at in answered[60:-2])


@pytest.mark.parametrize("name", STRATEGIES)
@pytest.mark.parametrize(
    ("target", "reason", "order"),
    [
        ("C", "the target was found", ["A", "B", "C"]),
        ("A", "the target was found", ["A"]),
        ("old", "the target was found", ["A", "B", "old", "C"]),
        ("gone", "it was not read: dead", ["A", "B", "gone"]),
        ("loop", "it was not read: redirected", ["A", "B", "loop"]),
    ],
)
def test_a_crawl_stops_at_its_target(owls, name, target, reason, order):
    links = "".join(map(link, ["x", "y", "C", "old", "gone", "loop"]))
    web = replies(owls, {"A": link("B"), "B": links, "C": link("z")}) | {"old": "C", "loop": "loop"}
    finished = crawl(focused_strategy(name, "query", url(target)), web, ["A"])
    assert finished.planner.end_reason.endswith(reason)
    assert fetched_names(finished) == order


def test_a_crawl_stops_when_it_has_enough(owls):
    pages = {"home": "".join(map(link, range(30)))} | {str(n): "owls " * 20 for n in range(30)}
    finished = crawl(focused_strategy("learned", "query", enough=5), replies(owls, pages), ["home"])
    assert len(fetched_names(finished)) == 6 and "the 5 relevant" in finished.planner.end_reason


def test_a_snapshot_and_a_replay_both_go_on_as_the_crawl_does(arena):
    judge = Judge(TopicGoal(arena.lexicon, "Sports"), "learned")

    def advance(planner, steps):
        for _ in range(steps):
            at = planner.web.urls[next(iter(planner.pending))]
            reply = arena.truth.reply(at)
            if reply.outcome is Outcome.FETCHED:
                reply.notes = judge.read(*arena.parsed(at))[1]
            planner.hear(reply)
        return [planner.web.urls[page] for page in planner.web.outcomes]

    first, replayed = (Planner(focused_strategy("learned", "topic")) for _ in range(2))
    first.start(arena.truth.seeds, Limits(200))
    advance(first, 60)
    replayed.replay(first.take_log())
    restored = restore_snapshot(take_snapshot(first))
    assert advance(first, 60) == advance(restored, 60) == advance(replayed, 60)


def test_cues_stay_aligned_with_links(owls):
    html = (
        '<p><a href="/1">rocks</a></p><p><a href="/2">Owl</a></p><p>owls <a href="/3">rocks</a></p>'
        '<p><a href="/owl%73/%EF%B7%91">rocks</a></p><template><a href="/5">owls</a></template>'
    )
    document = Document(url(""), html)
    matches = cues.read_cues(cues.link_cues(document, owls.goal))["matches"]
    words = matches.reshape(len(document.links), 4, -1)[:4, :3, cues.MEASURES.index("words")] > 0
    assert words.tolist() == [[0, 0, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize(
    "html",
    [
        "",
        "<frameset>",
        "<a href=x></a>",
        "\ufdd0 \ufdd0 <a href=x>\ufdd1 \ufdd0</a> \ufdd2",
        "owls",
    ],
)
def test_odd_pages_are_read(owls, html):
    document = Document(url(""), html)
    relevance, notes = owls.read(document, None)
    assert 0 <= relevance <= 1 and len(cues.read_cues(notes["cues"])) == len(document.links)


@pytest.mark.parametrize(
    ("query", "title", "text", "relevant"),
    [
        ("barn owls", "The barn owl", "It hunts at night.", True),
        ("barn owls", "Barns", "A barn holds hay. " * 9, False),
        ("owl", "Farming", "An owl came. " + filler(2000), False),
        ("owl hawk eagle falcon", "", "Owls and hawks. " * 4, True),
        ("совы", "Совы", "Совы охотятся ночью.", True),
    ],
)
def test_a_page_must_dwell_on_a_query(arena, query, title, text, relevant):
    assert (QueryGoal(arena.lexicon, query).relevance(title, text, None) >= 0.5) == relevant


def test_likeness_is_a_cosine(arena):
    goal = ExampleGoal(arena.lexicon, "", "kestrel falcon")
    likeness = [
        goal.relevance("", text, None) for text in ("falcon kestrel", "kestrel", "gravel", "")
    ]
    assert likeness == pytest.approx([1, 0.5**0.5, 0, 0], abs=1e-6)


def test_a_naive_bayes_model_steers_too():
    texts = [("Birds", "owl kestrel falcon the"), ("Rocks", "gravel granite basalt the")]
    model = train(
        [(topic, f"{text} {n}x") for topic, text in texts for n in range(5)],
        algorithm="naive-bayes",
    )
    goal = TopicGoal(Lexicon(model), "birds")
    for_topic = goal.evidence(goal.lexicon.terms("kestrel granite")["row"])[:, 0]
    assert for_topic[0] > 0 > for_topic[1]
    assert goal.similarity("", "owl falcon") > goal.similarity("", "gravel basalt")


def test_topics_are_found_as_people_type_them():
    leaves = ["Science/Biology/Birds", "Arts/Visual_Arts", "Arts/News", "Sports/News"]
    assert (
        find_topic(leaves, "biology") == find_topic(leaves, "Science / Biology/") == leaves[0][:15]
    )
    assert (find_topic(leaves, "visual arts"), find_topic(leaves, "arts")) == (leaves[1], "Arts")
    with pytest.raises(UserError, match="could be Arts/News or Sports/News"):
        find_topic(leaves, "news")
    with pytest.raises(UserError, match="try Science/Biology/Birds"):
        find_topic(leaves, "Brids")
