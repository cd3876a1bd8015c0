import json

import numpy as np
import pytest

from tests.support.crawling import websample
from tests.topics.texts import WORDS, examples, write_warc
from websample import open_run
from websample.analyses.confusion import confusion
from websample.offline.replay import WarcWeb
from websample.offline.server import serve_in_thread
from websample.topics.model import TopicModel
from websample.topics.training import train

EXAMPLES = list(examples(40, noise=0.1))
URLS = [f"http://site.test/{number}" for number in range(len(EXAMPLES))]
LABELLED = [(url, topic, text) for url, (topic, text) in zip(URLS, EXAMPLES, strict=True)]
PAGES = {url: f"<p>{text}" for url, _, text in LABELLED}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def learned(path="m"):
    """How many examples a model has, once it is known to tell the topics apart."""
    model = TopicModel.load(path)
    assert [model.classify_text(text).topic for text in WORDS.values()] == list(WORDS)
    return model.card.details.get("examples")


def test_train_from_a_spreadsheet(cli, tmp_path):
    rows = [f"{text};{topic}" for topic, text in EXAMPLES]
    rows += ["a late goal; sport/ ", "a red comet;Ｓpace.", "not labelled;", "...;Space"]
    printed = cli("train", write(tmp_path / "l.csv", ["\ufeffText;Label", *rows]), "--out", "m")
    assert learned() == 42
    assert printed.startswith("4 topics")
    assert "Held-out accuracy" in printed
    assert "1 examples without words" in printed


def test_train_prints_the_worst_confusion(cli, tmp_path):
    mislabelled = [("Space", text) for topic, text in EXAMPLES if topic == "Sport"]
    pairs = [*examples(200, seed=1, noise=0), *mislabelled]
    rows = [json.dumps({"topic": topic, "text": text}) for topic, text in pairs]
    printed = cli("train", write(tmp_path / "l.jsonl", rows), "--out", "m")
    assert "Worst confusions:\n  Space taken for Sport: " in printed


def test_train_from_a_warc_follows_redirects(cli, tmp_path):
    warc = write_warc(tmp_path / "p.warc.gz", PAGES, {"http://site.test/old": "/2"})
    rows = [f"{url}\t{topic}" for url, topic, _ in LABELLED]
    rows += ["http://site.test/old\tSpace", "http://site.test/gone\tSpace"]
    cli("train", write(tmp_path / "l.tsv", rows), "--pages", warc, "--out", "m")
    assert learned() == 41


def test_train_fetches_urls(tmp_path):
    labels = write(tmp_path / "l.csv", ["url,topic", *(f"{u},{t}" for u, t, _ in LABELLED)])
    with serve_in_thread(WarcWeb(write_warc(tmp_path / "p.warc.gz", PAGES))) as server:
        done = websample("train", labels, "--out", "m", "--delay", 0, proxy=server.proxy)
        assert sorted(server.pages_requested) == sorted(URLS), done.stderr
    assert learned() == 40


def test_train_from_folders(cli, tmp_path):
    for number, (topic, text) in enumerate(EXAMPLES):
        write(tmp_path / "topics" / topic / f"{number}.{'html' if number % 3 else 'txt'}", [text])
    for stray in ("README.txt", ".git/config", "Space/.DS_Store", "Space/a.png"):
        write(tmp_path / "topics" / stray, ["stray words"])
    cli("train", "topics", "--out", "m")
    assert learned() == 40


def test_train_from_a_dmoz_dump(cli, tmp_path):
    entries = [(url, f"{topic}/Tiny{n}", text) for n, (url, topic, text) in enumerate(LABELLED)]
    entries += [(url, "Regional/Europe", text) for url, _, text in LABELLED]
    pages = [
        f'<ExternalPage about="{url}"><d:Title>A &amp; B</d:Title><d:Description>{text}'
        f"</d:Description><topic>Top/{topic}</topic></ExternalPage>"
        for url, topic, text in entries
    ]
    head = '<?xml version="1.0"?><RDF xmlns:d="http://purl.org/dc/elements/1.0/">'
    dump = write(tmp_path / "content.rdf.u8", [head, *pages, "</RDF>"])
    cli("train", dump, "--summaries", "--out", "m")
    assert learned() == 40
    warc = write_warc(tmp_path / "p.warc.gz", PAGES)
    cli("train", dump, "--pages", warc, "--max-examples", 6, "--out", "m")
    assert learned() == 24


@pytest.mark.parametrize(
    "lines",
    [
        ["# mine", "Pets: dogs and cats", "", "Money - banks and taxes"],
        ["name,description", 'Pets,"dogs, cats"', "Money,banks and taxes"],
        ["topic\ttext", "Pets\tdogs and cats", "Money\tbanks and taxes"],
    ],
)
def test_descriptions_reach_words_that_they_do_not_hold(cli, tmp_path, lines):
    cli("train", write(tmp_path / "topics.txt", lines), "--out", "m")
    model = TopicModel.load("m")
    texts = ["The puppy chased my hamster", "Mortgage rates rose for borrowers"]
    assert [model.classify_text(text).topic for text in texts] == ["Pets", "Money"]


def test_descriptions_in_another_language(cli, tmp_path):
    lines = ["Tiere: Hunde, Katzen und andere Haustiere", "Geld: Banken, Steuern und die Zinsen"]
    cli("train", write(tmp_path / "topics.txt", lines), "--out", "m")
    assert TopicModel.load("m").classify_text("Der Hund schläft neben der Katze").topic == "Tiere"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "at least 2 topics"),
        (["topic,text", "A,one thing", "A,another"], "at least 2 topics"),
        (["kind,words", "A,one thing"], "needs a header"),
        (["kind\ttext", "A\tone thing", "B\tanother"], "needs a header"),
        (['{"id": 1, "text": "a: b"}'], "needs a header"),
        (["topic,url", "A,not a url"], "line 2"),
        (["topic,text", *(f"T{n},some words" for n in range(1001))], "at most 1,000"),
    ],
)
def test_bad_labels_leave_the_old_model(refusal, tmp_path, lines, message):
    old = write(tmp_path / "m", ["old"])
    assert message in refusal("train", write(tmp_path / "l.csv", lines), "--out", old)
    assert old.read_text() == "old"


def test_classify_keeps_rows_whole_and_in_order(rows_of, tmp_path):
    given = [
        {"id": 10**30, "text": "The telescope found a distant planet", "topic": "old"},
        {"id": [2], "text": None},
        {"html": "<nav>planets</nav><p>Simmer the onion and garlic for this recipe \ud800"},
    ]
    rows = rows_of(write(tmp_path / "t.jsonl", map(json.dumps, given)))
    assert [row["topic"] for row in rows] == ["Science/Astronomy", None, "Home/Cooking"]
    assert (rows[0]["id"], rows[1]["unclassified"]) == (10**30, "empty")
    assert rows[2]["html"] == given[2]["html"]


def test_classify_reads_pages_tables_and_archives(rows_of, tmp_path):
    train(EXAMPLES).save("m")
    page = write(tmp_path / "site" / "a.html", [f"<title>Hi</title>{WORDS['Food/Soup']}"])
    table = write(tmp_path / "t.csv", ["id,text", f"7,{WORDS['Space']}"])
    warc = write_warc(tmp_path / "p.warc.gz", PAGES)
    rows = rows_of(page.parent, table, warc, "--model", "m")
    assert [(row.get("id"), row["topic"]) for row in rows[:2]] == [
        (None, "Food/Soup"),
        ("7", "Space"),
    ]
    assert {row["url"]: row["topic"] for row in rows[2:]} == {u: t for u, t, _ in LABELLED}
    assert rows_of(page, "--model", "m", "--level", 1)[0]["topic"] == "Food"


@pytest.mark.parametrize("line", ['{"body": "x"}', '{"text": ["x"]}', "[1]"])
def test_classify_names_a_bad_line(refusal, tmp_path, line):
    assert "line 1" in refusal("classify", write(tmp_path / "t.jsonl", [line]), "--out", "o")
    assert not (tmp_path / "o").exists()


def test_a_run_is_classified_again_without_fetching(cli, refusal, tmp_path, store_location):
    store = ["--store", store_location]
    model = train(examples(400), name="mine")
    model.save("m")
    cli("import", write_warc(tmp_path / "p.warc.gz", PAGES), "--run", "first", *store)
    done = websample("classify", "--run", "first", "--model", "m", "--workers", 2, *store)
    assert "first-mine: 40 pages classified" in done.stdout, done.stderr
    first, second = (open_run(name, store_location) for name in ("first", "first-mine"))
    assert first.info.model.name == "built-in"
    expected = {url: model.classify_text(text).topic for url, _, text in LABELLED}
    assert dict(zip(second.column("url"), second.column("topic"), strict=True)) == expected
    assert second.topics(1).names == ["Food", "Space", "Sport"]
    assert "already has" in refusal("classify", "--run", "first", "--as", "first", *store)

    result = confusion(second, level=2)
    assert result.counts == model.card.confusion
    np.testing.assert_allclose(np.sum(result.by_truth, axis=1), 1)
    np.testing.assert_allclose(np.sum(result.by_guess, axis=0), 1)
    assert len(result.charts()) == 2
    assert "Worst confusions" in cli("analyze", "confusion", "first", *store)
    assert "no confusion matrix" in refusal("analyze", "confusion", "first", "--level", 2, *store)
