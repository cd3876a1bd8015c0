import numpy as np
import pytest
from scipy.special import zeta

from websample.analyses.networks.power_law import fit_power_law


@pytest.mark.parametrize(
    ("name", "exponent", "digits", "minimum"), [("words", 1.95, 2, 7), ("terrorism", 2.4, 1, 12)]
)
def test_the_published_fits(public_data, name, exponent, digits, minimum):
    fit = fit_power_law(np.loadtxt(public_data / f"powerlaw/{name}.txt"))
    assert (round(fit.exponent, digits), fit.minimum) == (exponent, minimum)


def test_the_published_exponent_of_web_links_from_its_published_minimum(public_data):
    degrees, counts = np.loadtxt(public_data / "powerlaw/weblinks.hist", skiprows=1).T
    fit = fit_power_law(degrees, counts=counts, minimum=3684)
    assert fit.exponent == pytest.approx(2.336, abs=0.001)
    assert fit.tail_size == 28_986


def test_the_standard_error_is_the_spread_of_the_exponent():
    rng = np.random.default_rng(0)
    fits = [fit_power_law(rng.zipf(2.5, 500), minimum=1) for _ in range(100)]
    exponents = [fit.exponent for fit in fits]
    assert np.mean(exponents) == pytest.approx(2.5, abs=0.025)
    assert np.std(exponents) == pytest.approx(np.mean([f.standard_error for f in fits]), rel=0.2)


def test_the_minimum_is_where_the_law_starts_and_has_the_least_ks_distance():
    rng = np.random.default_rng(1)
    tail = rng.zipf(2.2, 100_000)
    values = np.concatenate([tail[tail >= 8], rng.integers(0, 8, 3000)])
    fit = fit_power_law(values)
    assert 8 <= fit.minimum <= 12
    assert fit.exponent == pytest.approx(2.2, abs=0.05)
    for minimum in range(1, 30):
        other = fit_power_law(values, minimum=minimum)
        steps, kept = np.arange(minimum, 3000), np.sort(values[values >= minimum])
        model = zeta(other.exponent, steps) / zeta(other.exponent, minimum)
        distance = abs(1 - np.searchsorted(kept, steps) / len(kept) - model).max()
        assert other.ks_distance == pytest.approx(distance)
        assert fit.ks_distance <= other.ks_distance


def test_weights_undo_a_sample_drawn_in_proportion_to_degree():
    drawn = np.random.default_rng(2).zipf(2, 20_000)
    fit = fit_power_law(drawn, 1 / drawn)
    assert fit.exponent == pytest.approx(3, abs=0.05)
    assert fit_power_law(drawn, 50 / drawn).standard_error == pytest.approx(fit.standard_error)


def test_a_lognormal_is_told_from_a_power_law():
    rng = np.random.default_rng(3)
    assert fit_power_law(rng.lognormal(2, 1, 5000).round(), minimum=5).favoured == "log-normal"
    assert fit_power_law(rng.zipf(2, 50_000), minimum=5).favoured != "log-normal"


@pytest.mark.parametrize("values", [[], [0] * 50, [3] * 50, [1, 2] * 50, [1, 2, 3, 40]])
def test_too_little_to_fit(values):
    assert fit_power_law(values) is None
