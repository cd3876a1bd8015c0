"""A model whose probabilities are exactly right for its training mix, on webs with other mixes."""

import numpy as np
import pytest

from websample.errors import UserError
from websample.topics.card import ModelCard
from websample.topics.labelled_shares import labelled_shares
from websample.topics.scorer import softmax
from websample.topics.shares import count_topics

NAMES, EVEN, SKEWED = ["A", "B", "C"], np.full(3, 1 / 3), np.array([0.8, 0.15, 0.05])
CONFUSION = [[70, 15, 15], [15, 70, 15], [15, 15, 70]]
CARD = ModelCard("m", "", NAMES, list(EVEN), 1, CONFUSION, {"calibrated": True, "examples": 900})


def pages(mix, count, seed):
    random = np.random.default_rng(seed)
    truth = random.choice(3, count, p=mix)
    evidence = 1.4 * np.eye(3)[truth] + random.normal(size=(count, 3))
    return truth, softmax(1.4 * evidence), random.uniform(0.3, 3, count)


def error(mix, counting, seed):
    truth, rows, weights = pages(mix, 2000, seed)
    counted = count_topics(rows, weights, CARD, 1, counting)
    return np.abs(weights @ (counted - np.eye(3)[truth])).sum() / weights.sum()


def test_the_default_halves_the_error_of_equation_5_under_shift():
    assert all(error(SKEWED, "auto", s) < error(SKEWED, "confusion", s) / 5 for s in range(5))


def test_the_default_does_no_harm_without_shift():
    auto, soft = (np.mean([error(EVEN, way, s) for s in range(20)]) for way in ("auto", "soft"))
    assert auto < 1.1 * soft


def test_corrected_rows_carry_the_corrections_own_error():
    counted = [count_topics(pages(SKEWED, 500, s)[1], np.ones(500), CARD)[:, 0] for s in range(150)]
    claimed = np.mean([column.std() / np.sqrt(500) for column in counted])
    assert claimed == pytest.approx(np.std([column.mean() for column in counted]), rel=0.2)


def test_equation_5_uses_the_columns():
    card = ModelCard("m", "", ["A", "B"], [0.5, 0.5], 1, [[6, 4], [2, 12]])
    counted = count_topics(np.array([[1.0, 0], [0.5, 0.5]]), np.ones(2), card, 1, "confusion")
    np.testing.assert_allclose(counted, [[0.75, 0.25], [0.5, 0.5]])


@pytest.mark.parametrize("counting", ["auto", "soft", "hard", "confusion", "prior-shift"])
def test_a_page_counts_once_and_an_unclassified_one_not_at_all(counting):
    _, rows, weights = pages(SKEWED, 200, 0)
    rows[::5] = 0
    counted = count_topics(rows, weights, CARD, 1, counting)
    np.testing.assert_allclose(counted.sum(axis=1), rows.sum(axis=1), atol=1e-6)


def corrected(rows, weights, labels, names=NAMES):
    part = weights / weights.sum()
    share = part @ rows
    reach = 1.96 * np.sqrt(part**2 @ (rows - share) ** 2)
    return labelled_shares(
        names, rows, weights, labels, None, (share, share - reach, share + reach)
    )


@pytest.mark.parametrize("size", [40, 200, 600])
def test_labels_give_intervals_that_cover_though_the_model_is_biased(size):
    covered, widths = [], []
    for seed in range(150):
        truth, rows, weights = pages(SKEWED, 600, seed)
        drawn = np.argsort(np.random.default_rng(seed + 999).exponential(size=600) / weights)[:size]
        found = corrected(rows, weights, {row: NAMES[truth[row]].lower() for row in drawn})
        covered.append((found.low <= SKEWED) & (found.high >= SKEWED))
        widths.append(found.high[0] - found.low[0])
    assert np.mean(covered) > 0.92
    assert np.mean(widths) < 1.4 * 2 * 1.96 * np.sqrt(0.16 / size)


def test_labels_may_name_a_topic_that_the_model_lacks():
    _, rows, weights = pages(EVEN, 100, 0)
    found = corrected(rows, weights, dict.fromkeys(range(20), "News"))
    assert (found.names[-1], found.share[-1]) == ("News", pytest.approx(1))


def test_too_few_or_too_broad_labels_are_refused():
    _, rows, weights = pages(EVEN, 100, 0)
    with pytest.raises(UserError, match="at least 10"):
        corrected(rows, weights, {0: "A"})
    with pytest.raises(UserError, match="broader"):
        corrected(rows, weights, dict.fromkeys(range(20), "A"), ["A/x", "A/y", "B"])
