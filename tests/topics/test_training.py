import io
import pickle
import zipfile
from random import Random

import numpy as np
import pytest
from scipy.optimize import check_grad
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB

from tests.topics.texts import examples
from websample.errors import UserError
from websample.topics.learning import algorithms, calibration
from websample.topics.levels import Taxonomy
from websample.topics.model import TopicModel
from websample.topics.pruning import prune
from websample.topics.scorer import COUNT_POWER, damped, softmax
from websample.topics.training import train
from websample.topics.words import stem, words

LEARNING, UNSEEN = list(examples(600)), list(examples(1500, seed=1))


@pytest.fixture(scope="module")
def linear():
    return train(LEARNING)


def probabilities(model, pairs):
    return np.array([model.classify_text(text).probabilities for _, text in pairs])


def accuracy(model, pairs):
    return np.mean([model.classify_text(text).topic == topic for topic, text in pairs])


def counts(model, pairs):
    counter = CountVectorizer(
        analyzer=lambda text: map(stem, words(text)), vocabulary=model.vocabulary.rows
    )
    return counter.transform([text for _, text in pairs])


def test_naive_bayes_equals_scikit_learn():
    learning = LEARNING + LEARNING[::4]  # an uneven prior
    model = train(learning, algorithm="naive-bayes")
    reference = MultinomialNB().fit(counts(model, learning), [topic for topic, _ in learning])
    expected = reference.predict_proba(counts(model, UNSEEN))
    np.testing.assert_allclose(probabilities(model, UNSEEN), expected, atol=1e-5)


def test_quick_scoring_equals_scikit_learns_features(linear):
    tfidf = TfidfTransformer().fit(counts(linear, LEARNING))
    features = tfidf.transform(counts(linear, UNSEEN).astype(float).power(COUNT_POWER))
    scorer = linear.scorer
    expected = softmax(damped(features @ scorer.weights + scorer.bias) + scorer.offset)
    np.testing.assert_allclose(probabilities(linear, UNSEEN), expected, atol=1e-5)


def test_the_card_predicts_accuracy_and_probabilities_are_honest():
    linear = train(examples(3000))  # enough to bring the gap's standard error to 0.012
    measured = accuracy(linear, UNSEEN)
    assert 0.7 < measured < 0.95
    assert linear.card.details["accuracy"][-1] == pytest.approx(measured, abs=0.04)
    assert np.sum(linear.card.confusion) == 3000
    rows = probabilities(linear, UNSEEN)
    right = np.array(linear.card.topics)[rows.argmax(axis=1)] == [topic for topic, _ in UNSEEN]
    assert calibration.calibration_error(rows.max(axis=1), right) < 0.05


def test_the_solver_for_large_problems_is_as_good(linear, monkeypatch):
    monkeypatch.setattr(algorithms, "LARGE_PROBLEM", 0)
    assert accuracy(train(LEARNING), UNSEEN) > accuracy(linear, UNSEEN) - 0.02


def test_calibration_follows_its_true_gradient(monkeypatch):
    random, minimize, gaps = np.random.default_rng(0), calibration.minimize, []

    def checked(loss, start, **options):
        point = random.normal(size=len(start)) / 3
        gaps.append(check_grad(lambda x: loss(x)[0], lambda x: loss(x)[1], point))
        return minimize(loss, start, **options)

    monkeypatch.setattr(calibration, "minimize", checked)
    truth = (random.random((30, 5)) < 0.3) | np.eye(30, 5, dtype=bool)
    truth[5:, 0] = True
    calibration.calibrate(random.normal(size=(2, 30, 5)), truth, [2.0, 1.0])
    assert gaps[0] < 1e-5


def test_copies_do_not_inflate_held_out_accuracy():
    random = Random(0)
    noise = [(random.choice("AB"), text) for _, text in examples(60, noise=1)]
    assert train(noise * 5).card.details["accuracy"][0] < 0.7


@pytest.mark.parametrize("algorithm", ["linear", "naive-bayes"])
def test_a_handful_of_examples_is_enough(algorithm):
    few = [("A", "red apples"), ("A", "green apples and pears"), ("B", "fast trains")]
    model = train(few, algorithm=algorithm)
    assert [model.classify_text(text).topic for text in ("an apple", "the train")] == ["A", "B"]


def test_examples_teach_words_of_like_meaning(linear):
    texts = ["Astronauts saw a nebula near Jupiter", "Pastry, muffins, cookies, frosting"]
    assert not set(words(" ".join(texts))) & set(words(" ".join(text for _, text in LEARNING)))
    assert [linear.classify_text(text).topic for text in texts] == ["Space", "Food/Baking"]


def test_a_language_without_spaces():
    sport = ["足球比赛今天举行", "球队赢得联赛冠军", "教练称赞球员进球", "篮球运动员参加比赛"]
    food = ["厨师做了鸡肉面条", "这家餐厅的米饭很好吃", "蔬菜和牛肉一起炒", "晚饭吃饺子和鸡汤"]
    model = train([("体育", text) for text in sport] + [("美食", text) for text in food])
    assert model.classify_text("明天的球赛谁是冠军").topic == "体育"
    assert model.classify_text("我想吃牛肉面").topic == "美食"
    assert (
        model.classify_text("This is a page in another language").unclassified == "other_language"
    )


def test_the_topic_agrees_with_the_top_level():
    assert Taxonomy(["A/x", "A/y", "B"]).best(np.array([0.25, 0.35, 0.4])) == 1


def test_pruning_keeps_well_filled_leaves():
    sizes = {"A/x/1": 50, "A/x/2": 40, "A/y": 6, "A/z": 6, "B/p/q": 30, "B/r": 2, "C": 3}
    assert prune(sizes, 10, 99) == {
        **{"A/x/1": "A/x/1", "A/x/2": "A/x/2", "A/y": "A", "A/z": "A", "B/p/q": "B/p/q"}
    }
    assert set(prune(sizes, 10, 3).values()) == {"A", "A/x", "B/p/q"}


def test_a_model_file_holds_the_model(linear, tmp_path):
    linear.save(tmp_path / "a")
    train(LEARNING).save(tmp_path / "b")
    loaded = TopicModel.load(tmp_path / "a")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert loaded.card == linear.card
    assert (probabilities(loaded, UNSEEN[:9]) == probabilities(linear, UNSEEN[:9])).all()


def npy(values):
    np.save(stream := io.BytesIO(), values)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("entry", "change", "message"),
    [
        ("model.json", lambda data: data.replace(b'"version":1', b'"version":2'), "upgrade"),
        ("model.json", lambda data: data[:50], "damaged"),
        ("bias.npy", lambda _: npy(np.array([print] * 4)), "damaged"),
        ("bias.npy", lambda _: pickle.dumps(np.zeros(4)), "damaged"),
        ("bias.npy", lambda _: npy(np.zeros(3, np.float32)), "damaged"),
        ("bias.npy", lambda _: npy(np.full(4, np.nan, np.float32)), "damaged"),
    ],
)
def test_a_bad_model_file_is_refused(linear, tmp_path, entry, change, message):
    linear.save(tmp_path / "good")
    with zipfile.ZipFile(tmp_path / "good") as good, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, change(good.read(name)) if name == entry else good.read(name))
    with pytest.raises(UserError, match=message):
        TopicModel.load(tmp_path / "bad")
