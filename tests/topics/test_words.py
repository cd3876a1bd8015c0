import pytest
from hypothesis import given
from hypothesis import strategies as st

from websample.topics.language import language_of
from websample.topics.vocabulary import Vocabulary
from websample.topics.words import chunks, stem, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The cat's MP3, 2024: a_b-test", ["the", "cat", "mp3", "test"]),
        ("Café\u00a0ÉCOLE—naïve’s", ["café", "école", "naïve"]),
        ("cafe\u0301 ﬁsh ＡＢＣ soft\u00adware", ["café", "fish", "abc", "software"]),
        ("नमस्ते दुनिया।", ["नमस्ते", "दुनिया"]),
        ("天气好", ["天", "气", "好", "天气", "气好"]),
        ("カメラiPhone", ["カメ", "メラ", "iphone"]),
        ("ฟุตบอล", ["ฟุ", "ุต", "ตบ", "บอ", "อล"]),
        ("broken \ud800 half", ["broken", "half"]),
        ("x" * 41, []),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_stems_follow_the_language():
    assert [stem("running"), stem("häuser", "de"), stem("kissat", "xx")] == [
        "run",
        "haus",
        "kissat",
    ]


@given(st.text())
def test_the_quick_count_agrees_with_the_tokeniser(text):
    found = words(text)
    terms = sorted(set(found))
    rows, counts = Vocabulary(terms).count(chunks(text))
    assert rows.tolist() == list(range(len(terms)))
    assert counts.tolist() == [found.count(term) for term in terms]


def test_language_is_that_of_most_of_the_text():
    notice = "This page is also available in English for those who want to read it. "
    german = "Der Hund läuft \x85\ufffe jeden Morgen durch den großen Garten hinter dem Haus. "
    assert language_of(chunks(notice * 2 + german * 30)) == "de"
    assert language_of(chunks("שלום עולם מה שלומך היום")) == "he"
    assert language_of(chunks("12 34")) is None
