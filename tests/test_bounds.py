import decimal
import math
import random
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from helpers import bounds

hundredths = st.integers(1, 100).map(lambda k: Fraction(k, 100))


def test_values_worked_by_hand():
    assert bounds.novikoff(2, 0.5) == 24
    assert bounds.novikoff(1, 1e-200) == math.inf
    assert bounds.perceptron_sample_size(1, 0.2, 0.01) == 7499
    assert bounds.perceptron_sample_size(1, 0.5, 0.3) == 39
    assert bounds.compression(10, 10) == 1


@given(st.integers(1, 20), hundredths, hundredths)
def test_the_sample_size_is_the_least_that_suffices(D, gamma, error):
    n = bounds.perceptron_sample_size(D, float(gamma), float(error))
    exact = (2 + D**2) / gamma**2
    assert bounds.novikoff(D, float(gamma)) == pytest.approx(float(exact))
    assert n * error < exact <= (n + 1) * error


@given(st.integers(2, 3000), st.floats(0, 0.5), hundredths.filter(lambda p: p < 1))
def test_compression_solves_its_equation(n, share, delta):
    k = int(share * n)
    epsilon = bounds.compression(n, k, float(delta))
    left = math.log(math.comb(n, k)) + (n - k) * math.log1p(-epsilon)
    assert left == pytest.approx(math.log(delta / n), abs=1e-8)


@pytest.mark.parametrize("n", [10**6, 10**9, 10**12])
@pytest.mark.parametrize("k", [0, 75, 5000])
def test_compression_keeps_its_digits_for_huge_samples(n, k):
    exact = -math.expm1(-math.log(math.comb(n, k) * n * 20) / (n - k))
    assert bounds.compression(n, k) == pytest.approx(exact, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    "f, arguments, cause",
    [
        (bounds.novikoff, (1, 0), "gamma"),
        (bounds.novikoff, (math.nan, 1), "radius"),
        (bounds.novikoff, (0.2, 1), "swapped"),
        (bounds.perceptron_sample_size, (1, -0.1, 0.1), "gamma"),
        (bounds.perceptron_sample_size, (1, 0.1, 0), "error"),
        (bounds.perceptron_sample_size, (1, 0.1, 5), "error"),
        (bounds.compression, (0, 0), "n must"),
        (bounds.compression, (10, 11), "k must"),
        (bounds.compression, (10, 1, 95), "delta"),
    ],
)
def test_parameters_out_of_range(f, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        f(*arguments)


@pytest.mark.parametrize("n", [1, 10, 1000])
@pytest.mark.parametrize("risk", [0.01, 0.3, 0.5])
def test_hoeffding_covers_the_exact_binomial_tails(n, risk):
    epsilon = bounds.hoeffding(n, 0.1, hypotheses=20)
    assert 2 * 20 * math.exp(-2 * n * epsilon**2) == pytest.approx(0.1)
    far = [k for k in range(n + 1) if abs(k / n - risk) > epsilon]
    assert stats.binom.pmf(far, n, risk).sum() <= 0.1 / 20


def test_hoeffding_takes_a_huge_class():
    found = bounds.hoeffding(10**6, 0.5, hypotheses=2**9998)
    assert found == pytest.approx(math.sqrt(math.log(2) / 200))


@pytest.fixture
def rng():
    """Random numbers, and decimal arithmetic with digits and range to spare."""
    with decimal.localcontext(prec=400, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX):
        yield random.Random(0)


def binomial_tail(n, k, p):
    p = Decimal(p)
    if p >= 1:
        return 0
    return sum(math.comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(k + 1))


def test_held_out_is_safe_and_tight_for_any_delta(rng):
    cases = [(5, 1, 1e-255), (21836692, 12, 1e-283), (187, 7, 5e-324)]
    for _ in range(100):
        n = int(10 ** rng.uniform(0, rng.choice([2, 15])))
        delta = rng.choice([10 ** -rng.uniform(0, 323), 1 - 10 ** -rng.uniform(0, 15)])
        cases.append((n, rng.randrange(min(n, 30)), delta))
    for n, k, delta in cases:
        p, slack = bounds.held_out(n, k, delta), 1.02 if delta < 1e-200 else 1 + 1e-9
        assert binomial_tail(n, k, p * (1 + 1e-12)) <= delta
        assert binomial_tail(n, k, p / slack) > delta


def exact_kl(q, p):
    q, p = Decimal(q), Decimal(p)
    return q * (q / p).ln() + (1 - q) * ((1 - q) / (1 - p)).ln()


def test_kl_keeps_its_digits_and_its_inverse_is_never_too_small(rng):
    for _ in range(150):
        q = rng.choice([rng.random(), 10 ** -rng.uniform(0, 250)])
        p = q * (1 - 10 ** -rng.uniform(0, 15))
        assert bounds.kl(q, p) == pytest.approx(float(exact_kl(q, p)), 1e-12, 0)
        c = q * 10 ** rng.uniform(-40, 0)
        p = bounds.kl_inverse(q, c)
        assert p == 1 or exact_kl(q, p) >= c


def test_compression_keeps_twelve_digits(rng):
    for _ in range(100):
        k = rng.randrange(2000)
        n = k + int(10 ** rng.uniform(0, 15))
        exact = 1 - (-Decimal(math.comb(n, k) * n * 2).ln() / (n - k)).exp()
        assert bounds.compression(n, k, 0.5) == pytest.approx(float(exact), 1e-12, 0)


def test_threshold_vc_is_exact_up_to_its_limit(rng):
    def fits(m, p):
        with decimal.localcontext(prec=50):
            return m * Decimal(2).ln() <= p * (1 + Decimal(m).ln())

    for p in rng.sample(range(10**12, 10**13), 300):
        m = bounds.threshold_vc(p)
        assert fits(m, p) and not fits(m + 1, p)


@pytest.mark.parametrize("n", [8, 10**20, 10**300], ids=["8", "1e20", "1e300"])
@pytest.mark.parametrize("delta", [5e-324, 1 - 1e-16])
def test_the_closed_forms_at_extreme_arguments(rng, n, delta):
    N, ln2, surprise = Decimal(n), Decimal(2).ln(), -Decimal(delta).ln()
    growth, gap = 3 * (1 + (2 * N / 3).ln()), ((ln2 + surprise) / (2 * N)).sqrt()
    rate = ((2 * N.sqrt()).ln() + surprise) / N
    for found, exact in [
        (bounds.hoeffding(n, delta), gap),
        (bounds.rademacher_gap(n, 0, delta), 3 * gap),
        (bounds.log_growth(n, 10**400), N * ln2),
        (bounds.vc_gap(n, 3, delta), (8 * (growth + 2 * ln2 + surprise) / N).sqrt()),
        (bounds.vc_consistent(n, 3, delta), 2 * (growth + ln2 + surprise) / N / ln2),
        (bounds.pac_bayes(n, 0, 0, delta), 1 - (-rate).exp()),
        (bounds.sgd_stability(n, 1e100, 1, [2]), 4 * 10**200 / N),
    ]:
        assert found == pytest.approx(float(exact), 1e-12, 0)


@pytest.mark.parametrize(
    "f",
    [
        bounds.hoeffding,
        bounds.threshold_vc,
        lambda n: bounds.relu_vc([n, 3, 1]),
        lambda n: bounds.pac_bayes(n, 0, 0),
        lambda n: bounds.sgd_stability(n, 1, 1, [1]),
        *(
            lambda n, name=name: getattr(bounds, name)(n, 1)
            for name in [
                "compression",
                "dichotomies",
                "log_growth",
                "vc_gap",
                "vc_consistent",
                "rademacher_gap",
                "held_out",
            ]
        ),
    ],
)
def test_a_count_too_large_for_a_float_is_refused(f):
    with pytest.raises(ValueError, match=r"at most .*, not \d.0e\+5000"):
        f(10**5000)
