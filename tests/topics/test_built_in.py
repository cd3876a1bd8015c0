import subprocess
import sys

import pytest

from classifiers.build import build
from classifiers.data import read_weborganizer
from classifiers.evaluate import FOREIGN, accuracy_by_level
from classifiers.taxonomy import read_taxonomy
from websample.pages.document import Document
from websample.topics.levels import at_level, roll_up
from websample.topics.model import BUILT_IN_FILE, TopicModel
from websample.topics.word_vectors import FILE, WordVectors
from websample.topics.words import STOP_WORDS, words

TEXTS = {
    "Arts/Music": "The quartet played two late sonatas, and the conductor thanked the orchestra.",
    "Business/Transportation and Logistics": "We forward freight by container from our warehouse.",
    "Computers/Programming": "This function returns an iterator, or raises an exception.",
    "Games/Board Games": "After the queen's gambit, white traded a bishop for a knight and a pawn.",
    "Health/Dentistry": "Bleeding gums and aching teeth should be seen by a dentist.",
    "Home/Cooking": "Fry the onion and garlic, add the rice, and simmer for ten minutes.",
    "Recreation/Pets": "Our kennel has a new litter of retriever puppies.",
    "Reference/Dictionaries": "Look up the meaning, spelling and pronunciation of any word.",
    "Science/Astronomy": "The telescope found a planet in orbit around a nearby star.",
    "Shopping/Jewelry": "Silver necklace and earrings. Add to cart for free shipping.",
    "Society/Religion and Spirituality": "The pastor leads prayer at the church every Sunday.",
    "Sports/Cricket": "The batsman scored ninety runs before the last wicket fell.",
}


@pytest.fixture(scope="module")
def model():
    return TopicModel.load()


@pytest.mark.parametrize(("topic", "text"), TEXTS.items(), ids=list(TEXTS))
def test_plain_cases(model, topic, text):
    found = model.classify_text(text)
    assert at_level(found.topic, 2) == topic
    assert found.probabilities.sum() == pytest.approx(1, abs=1e-5)


def test_the_shipped_files_match_the_taxonomy(model):
    leaves = read_taxonomy()
    assert model.card.topics == [leaf.topic for leaf in leaves]
    assert roll_up(model.card.topics, 1)[0] == [at_level(topic, 1) for topic in TEXTS]
    assert len(leaves) >= 150
    assert list(model.vocabulary.rows) == WordVectors.load().terms
    keywords = {word for leaf in leaves for word in words(leaf.text)} - STOP_WORDS
    assert keywords <= model.vocabulary.rows.keys()
    assert len(BUILT_IN_FILE.read_bytes()) + len(FILE.read_bytes()) < 15e6


@pytest.mark.parametrize(
    ("body", "reason", "language"),
    [
        ("", "empty", None),
        ("<img src=a.png><nav>Football scores, tables and fixtures</nav>", "empty", None),
        ("<div id=root></div><script src=app.js></script>", "needs_javascript", None),
        ("<p>You need to enable JavaScript to run this app.</p>", "needs_javascript", "en"),
        ("<p>Loading, please wait...</p><script src=a.js></script>", "needs_javascript", "en"),
        ("<p>Der Hund läuft heute schnell durch den großen Garten.", "other_language", "de"),
        ("<p>今天天气很好，我们一起去公园踢足球吧。", "other_language", "zh"),
        ("<p>Bonjour tout le monde", "other_language", "fr"),
        ("<p>asdf qwrtz zzkx blorf", "unknown_words", None),
        pytest.param("<div>" * 200_000 + "Football scores", "too_large", None, id="tangled"),
    ],
)
def test_no_topic_is_guessed(model, body, reason, language):
    found = model.classify(Document("http://a.test/", f"<body>{body}"))
    assert (found.topic, found.probabilities, found.unclassified) == (None, None, reason)
    assert found.language == language


def test_one_word_counts_only_if_it_tells(model):
    assert model.classify_text("basketball").topic == "Sports/Basketball"
    assert model.classify_text("ok").unclassified == "unknown_words"


def test_an_article_about_javascript_is_read(model):
    text = "Forms that need JavaScript fail in some browsers. Write HTML and CSS first. " * 5
    assert model.classify(Document("http://a.test/", text)).topic.startswith("Computers/")


def test_classifying_needs_no_heavy_library():
    code = (
        "import sys; from websample.topics.model import TopicModel;"
        "TopicModel.load().classify_text('football match');"
        "print({'sklearn', 'nltk', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_build_makes_a_working_model():
    leaves = [leaf for leaf in read_taxonomy() if at_level(leaf.topic, 2) in TEXTS]
    labels = [leaf.topic for leaf in leaves] * 2
    model = build(leaves, labels, [leaf.description for leaf in leaves] * 2, folds=2)
    assert [at_level(model.classify_text(text).topic, 2) for text in TEXTS.values()] == list(TEXTS)


def test_accuracy_on_foreign_texts(model, public_data):
    texts = read_weborganizer(public_data)
    assert accuracy_by_level(model, texts, FOREIGN["weborganizer"])[1][0] > 0.6
