import itertools
import pickle
import subprocess
import sys
import tracemalloc
from fractions import Fraction

import cvxpy
import daqp
import numpy as np
import pytest
from hypothesis import given, settings
from samples import any_samples
from scipy.optimize import linprog

from helpers import constructions, data, hull, margin, perceptron


def assert_convex(alpha):
    assert alpha.min() >= 0 and alpha.sum() == pytest.approx(1, abs=1e-12)


def assert_certified(X, y):
    X, y = np.asarray(X, float), np.asarray(y)
    best = margin.max_margin(X, y)
    assert_convex(best.alpha)
    assert np.linalg.norm(best.w) == pytest.approx(1, abs=1e-12)
    lower, upper = np.min(y * (X @ best.w)), np.linalg.norm((best.alpha * y) @ X)
    assert lower == pytest.approx(best.gamma, rel=1e-8, abs=1e-15 * margin.radius(X))
    assert upper == pytest.approx(lower, rel=1e-6, abs=0)
    return best.gamma


def assert_refuted(X, y, cause=None):
    with pytest.raises(margin.NotSeparable, match=cause) as caught:
        margin.max_margin(X, y)
    alpha = caught.value.alpha
    assert_convex(alpha)
    assert np.linalg.norm((alpha * y) @ X) <= 1e-12 * margin.radius(X)
    return caught.value


def separable(X, y):
    Z = y[:, None] * X
    program = linprog(np.zeros(X.shape[1]), -Z, -np.ones(len(y)), bounds=(None, None))
    assert program.status in (0, 2)  # solved, or infeasible
    return program.success


def true_cause(X, y):
    if np.any((X[:, None] == X).all(axis=2) & (y[:, None] != y)):
        return "both labels"
    if not separable(data.with_bias(X), y):
        return "a bias would not help"
    return "needs a bias" if X.any(axis=1).all() else "is zero"


def rotation(d, seed):
    return np.linalg.qr(np.random.default_rng(seed).standard_normal((d, d)))[0]


def tied_sample(rng):
    """Entries of -1, 0 and 1, so full of ties, repeats, and zero rows and columns."""
    entries = [[-1, 1], [0, 1], [-1, 0, 1]][rng.integers(3)]
    X = rng.choice(entries, (rng.choice([3, 10, 30, 300]), rng.integers(1, 10)))
    scores = X @ rng.integers(-3, 4, X.shape[1]) + rng.choice([0, 0, 1])
    kept = (scores != 0) | (rng.random() < 0.3) | (not scores.any())
    return X[kept], np.where(scores[kept] > 0, 1, -1)


def flat_sample(n, d, gap, seed):
    """Rows with a margin of `gap`, and a radius of 1, that tie or nearly tie."""
    rng = np.random.default_rng(seed)
    Z = rng.choice([-1.0, 0, 1], (n, d)) * np.geomspace(1, rng.choice([1, gap]), d)
    Z[:2] = [[1], [-1]]
    Z /= np.sqrt(d)
    Z[:, 0] = gap * (1 + rng.choice([0, 1e-5, 1]) * rng.random(n))
    Z[:2, 0] = gap
    return Z @ rotation(d, seed), np.ones(n)


@settings(max_examples=500)
@given(any_samples())
def test_the_verdict_is_that_of_a_linear_program(sample):
    (assert_certified if separable(*sample) else assert_refuted)(*sample)


def test_a_bit_of_the_cube_has_margin_1():
    X = data.with_bias(constructions.cube(3))
    assert assert_certified(X, X[:, 0]) == pytest.approx(1, rel=1e-12)


@pytest.mark.parametrize("bits, count", [(3, 104), (4, 1882)])
def test_every_threshold_function_is_certified_and_its_neighbours_refuted(bits, count):
    X = data.with_bias(constructions.cube(bits))
    scores = np.array([*itertools.product(range(-3, 4), repeat=bits + 1)]) @ X.T
    thresholds = {tuple(np.sign(row)) for row in scores if row.all()}
    assert len(thresholds) == count  # the known number, so these are all of them
    rng = np.random.default_rng(0)
    for y in map(np.array, sorted(thresholds)):
        assert_certified(X, y)
        margin.require_separable(X, y)
        for flipped in rng.choice(len(y), 8 if bits == 3 else 1, replace=False):
            neighbour = np.where(np.arange(len(y)) == flipped, -y, y)
            if tuple(neighbour) not in thresholds:
                assert_refuted(X, neighbour, "a bias would not help")


@pytest.mark.parametrize("width", [None, 12, 400], ids=["ties", "low rank", "wide"])
def test_on_ties_the_verdict_and_cause_are_those_of_a_linear_program(width):
    rng = np.random.default_rng(width or 0)
    for _ in range(150):
        X, y = tied_sample(rng)
        cause = None if separable(X, y) else true_cause(X, y)
        if width:  # more features, which say no more
            copies = rng.integers(-2, 3, (X.shape[1], width))
            X = np.column_stack([X, X @ copies])
        if cause:
            assert_refuted(X, y, cause)
        else:
            assert_certified(X, y)
            margin.require_separable(X, y)


@pytest.mark.parametrize("rows, columns", [(40, 0), (0, 40), (8, 8)])
def test_rescaling_rows_and_columns_does_not_change_the_verdict(rows, columns):
    rng = np.random.default_rng(rows)
    for _ in range(150):
        X, y = tied_sample(rng)
        wild = X * 10 ** rng.uniform(-columns, columns, X.shape[1])
        wild *= 10 ** rng.uniform(-rows, rows, (len(X), 1))
        if separable(X, y):
            assert_exactly_certified_or_too_small(wild, y)
        else:
            assert_refuted(wild, y)


def assert_exactly_certified_or_too_small(X, y):
    """Both ends of the certificate are within 1e-6 of gamma, in rational arithmetic."""
    margin.require_separable(X, y)
    try:
        best, exact = margin.max_margin(X, y), np.vectorize(Fraction)
    except ValueError as error:
        assert "is separable, but its margin is too small" in str(error)
        return
    Z, used = exact(y[:, None] * X), best.alpha > 0
    point = exact(best.alpha[used]) @ Z[used]
    assert_convex(best.alpha)
    for end in (Z @ exact(best.w)).min(), float(point @ point) ** 0.5:
        assert float(end) == pytest.approx(best.gamma, rel=1e-6, abs=0)


@pytest.mark.parametrize("gap", [1e-4, 1e-6, 1e-8])
@pytest.mark.parametrize("n, d", [(6, 3), (40, 8), (400, 30), (20, 60)])
def test_a_small_margin_is_found_among_ties(n, d, gap):
    for seed in range(10):
        found = assert_certified(*flat_sample(n, d, gap, seed))
        assert found == pytest.approx(gap, rel=1e-6, abs=0)


@pytest.mark.parametrize("gap", [1e-10, 1e-11, 1e-12])
def test_a_margin_near_rounding_is_separable_and_not_certified_by_luck(gap):
    for seed in range(40):
        assert_exactly_certified_or_too_small(*flat_sample(6, 3, gap, seed))


@pytest.mark.parametrize("n, d", [(300, 2), (2000, 20), (20, 200)])
def test_agrees_with_a_quadratic_program(n, d):
    X, y = data.sphere(n, d, 0.05)
    w = cvxpy.Variable(d)
    problem = cvxpy.Problem(
        cvxpy.Minimize(cvxpy.sum_squares(w)), [(y[:, None] * X) @ w >= 1]
    )
    assert assert_certified(X, y) == pytest.approx(problem.solve() ** -0.5, rel=1e-6)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
@pytest.mark.parametrize("gap", [1e-1, 1e-4, 1e-6])
@pytest.mark.parametrize("n, d", [(2, 2), (500, 3), (500, 30), (10, 50)])
def test_a_planted_margin_is_found_at_every_scale(n, d, gap, scale):
    X, y = data.sphere(n, d, gap, seed=d)
    Z = y[:, None] * X
    Z[:2] = 0
    Z[:2, :2] = [[gap, 1], [gap, -1]]  # their midpoint is at distance gap from 0
    found = assert_certified(scale * (y[:, None] * Z) @ rotation(d, d), y)
    assert found == pytest.approx(scale * gap, rel=1e-6, abs=0)


@pytest.mark.parametrize(
    "X, y, gamma",
    [
        ([[3, 4]], [-1], 5),
        ([[1, 0], [1, 0], [0, 1], [0, 1]], [1, 1, -1, -1], 0.5**0.5),
        ([[1, 1], [1, -1], [5, 0]], [1, 1, 1], 1),
        (np.eye(9, 100), [1] * 9, 1 / 3),
    ],
    ids=["one point", "duplicates", "one class", "d > n"],
)
def test_odd_samples_just_work(X, y, gamma):
    assert assert_certified(X, y) == pytest.approx(gamma)
    assert perceptron.train(X, y).converged


@pytest.mark.parametrize(
    "X, y, cause",
    [
        ([[1, 1], [1, -1], [-1, 1], [-1, -1]], [-1, 1, 1, -1], "would not help"),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1], "would not help"),
        ([[1], [2], [3], [4]], [-1, -1, 1, 1], "needs a bias.*with_bias"),
        ([[1, 0], [0, 0], [-1, 0]], [1, 1, -1], "row 1 is zero"),
        ([[0, 0]], [1], "row 0 is zero"),
        ([[1, 2], [3, 0.0], [3, -0.0]], [1, 1, -1], "rows 1 and 2 .* both labels"),
    ],
)
def test_the_cause_of_inseparability_is_named(X, y, cause):
    assert_refuted(np.array(X), np.array(y), cause)
    with pytest.raises(margin.NotSeparable, match=cause):
        perceptron.train(X, y)


def test_random_labels_are_refuted_and_the_proof_survives_pickling():
    X, _ = data.digits()
    error = assert_refuted(X, np.random.default_rng(0).choice([-1, 1], len(X)))
    copy = pickle.loads(pickle.dumps(error))
    assert str(copy) == str(error) and np.array_equal(copy.alpha, error.alpha)


def test_uneven_scales_are_not_called_inseparable():
    X, y = [[1e-12, 0], [0, 1e6]], [1, -1]
    with pytest.raises(ValueError, match="is separable, but"):
        margin.max_margin(X, y)


def test_ties_at_the_level_of_rounding_do_not_keep_the_solver_going():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((900, 40)) / 8
    X[:, 0] = 1e-13
    turn = np.linalg.qr(rng.standard_normal((40, 40)))[0]
    with pytest.raises(ValueError, match="separable"):
        margin.max_margin(X @ turn, np.ones(900))


def test_blank_features_change_nothing():
    X, y = data.sphere(300, 5, 0.05)
    padded = np.insert(X, [0, 2, 5], 0, axis=1)
    assert assert_certified(padded, y) == pytest.approx(assert_certified(X, y))


@pytest.mark.parametrize("scale", [1e-300, 1e-200, 1e90])
def test_extreme_units_change_nothing(scale):
    X, y = data.sphere(50, 3, 0.1)
    gamma = margin.max_margin(scale * X, y).gamma
    assert gamma / scale == pytest.approx(assert_certified(X, y))
    with pytest.raises(margin.NotSeparable, match="needs a bias"):
        margin.max_margin(scale * np.array([[1], [2]]), [1, -1])


@pytest.mark.parametrize("n, d", [(10, 200_000), (200_000, 10)])
def test_memory_is_a_few_copies_of_the_sample(n, d):
    X, y = data.sphere(n, d, 0.001)
    tracemalloc.start()
    margin.max_margin(X, y), margin.require_separable(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * X.nbytes


def test_only_solving_needs_daqp():
    code = "import sys; sys.modules['daqp'] = None; from helpers import hull, margin; "
    subprocess.run([sys.executable, "-c", code + "margin.radius([[1]])"], check=True)


LIES = {
    "zeros": np.zeros,
    "not a number": lambda n: np.full(n, np.nan),
    "all alike": np.ones,
    "the first": lambda n: np.eye(n)[0],
    "of either sign": lambda n: np.random.default_rng(0).standard_normal(n),
}
each_lie = pytest.mark.parametrize("lie", LIES.values(), ids=LIES)
each_size = pytest.mark.parametrize("n", [30, 600])


def plant_in_daqp(monkeypatch, lie):
    def solve(H, f, A, *limits, **options):
        return lie(A.shape[1]), 0.0, 1, {"lam": lie(len(A))}

    monkeypatch.setattr(daqp, "solve", solve)


def plant_in_both(monkeypatch, lie):
    plant_in_daqp(monkeypatch, lie)
    monkeypatch.setattr(hull, "_precisely", lambda Z, _: (lie(len(Z.T)), lie(len(Z))))


@each_lie
@each_size
def test_a_lie_of_daqp_is_put_right(monkeypatch, lie, n):
    X, y = data.sphere(n, 6, 0.01)
    gamma = assert_certified(X, y)
    plant_in_daqp(monkeypatch, lie)
    assert assert_certified(X, y) == pytest.approx(gamma, rel=1e-6)
    assert_refuted(X + 10, y, "needs a bias")
    assert_refuted(X, np.resize([1, -1], n), "a bias would not help")


@each_lie
@each_size
@pytest.mark.parametrize("function", [margin.max_margin, margin.require_separable])
def test_lying_solvers_get_no_verdict(monkeypatch, function, lie, n):
    X, y = data.sphere(n, 6, 0.01)
    X = X @ rotation(6, 0)  # or the first axis would truly separate it
    plant_in_both(monkeypatch, lie)
    for labels in (y, np.resize([1, -1], n)):
        with pytest.raises(ValueError, match="could not decide") as caught:
            function(X, labels)
        assert not isinstance(caught.value, margin.NotSeparable)


def test_a_separator_that_is_not_the_best_is_no_margin_large_or_small(monkeypatch):
    plant_in_both(monkeypatch, np.ones)
    X, y = [[1, 0], [0, 2]], [1, 1]
    margin.require_separable(X, y)
    with pytest.raises(ValueError, match="is separable, but .* could not decide"):
        margin.max_margin(X, y)


def test_weights_that_cancel_but_are_not_convex_prove_nothing(monkeypatch):
    plant_in_both(monkeypatch, lambda n: np.array([2.0, -1.0])[:n])
    assert margin.require_separable([[1], [2]], [1, 1]) is None


@pytest.mark.parametrize("X", [[[1], [2], [3]], [[-1], [3], [2]]], ids=["would", "not"])
def test_whether_a_bias_would_help_is_not_said_without_proof(monkeypatch, X):
    plant_in_both(monkeypatch, np.ones)  # right only for the sample without a bias
    assert_refuted(np.array(X), np.array([1, 1, -1]), "could not decide whether a bias")


@pytest.mark.parametrize("scale", [0, 1e-200, 1, 1e90])
def test_radius(scale):
    found = margin.radius(scale * np.array([[1, 1], [-3, 4]]))
    assert found == pytest.approx(5 * scale, abs=0)
