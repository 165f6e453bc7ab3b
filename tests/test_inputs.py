"""Input as people pass it gives the clean result, or an error that names the cause."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import torch

from helpers import (
    bounds,
    constructions,
    data,
    inputs,
    kernels,
    margin,
    mlp,
    perceptron,
    training,
)
from helpers.mlp import MLP

X = np.array([[2.0, 1], [1, 3], [-1, -2], [-3, 1]])
y = np.array([1.0, 1, -1, -1])

FUNCTIONS = {
    "train": lambda X, y: perceptron.train(X, y).w,
    "train for 2 epochs": lambda X, y: perceptron.train(X, y, epochs=2).w,
    "leave_one_out": perceptron.leave_one_out,
    "path": lambda X, y: perceptron.path(X, y, [0, 2]),
    "max_margin": lambda X, y: margin.max_margin(X, y).w,
}
every_function = pytest.mark.parametrize("f", FUNCTIONS.values(), ids=FUNCTIONS)


def read_only(a):
    a = a.copy()
    a.flags.writeable = False
    return a


FORMS = {
    "lists": (X.tolist(), y.tolist()),
    "int8": (X.astype(np.int8), y.astype(np.int8)),
    "float32": (X.astype(np.float32), y.astype(np.float32)),
    "Fortran order": (np.asfortranarray(X), y),
    "strided": (np.repeat(X, 2, axis=1)[:, ::2], np.repeat(y, 2)[::2]),
    "read-only": (read_only(X), read_only(y)),
    "column of labels": (X, y[:, None]),
    "pandas": (pd.DataFrame(X, index=[9, 3, 5, 1]), pd.Series(y, index=[9, 3, 5, 1])),
    "nullable pandas": (pd.DataFrame(X).astype("Int64"), pd.DataFrame({"y": y})),
    "tensors": (torch.tensor(X, requires_grad=True), torch.tensor(y).long()),
    "bfloat16": (torch.tensor(X).bfloat16(), torch.tensor(y)),
}


@every_function
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_clean_result(f, form):
    assert np.array_equal(f(*form), f(X, y))


@every_function
def test_arguments_are_left_unchanged(f):
    X_copy, y_copy = X.copy(), y.copy()
    f(X_copy, y_copy)
    assert np.array_equal(X_copy, X) and np.array_equal(y_copy, y)


BAD = {
    "0/1 labels": (X, [1, 1, 0, 0], r"0/1 .* 2 \* "),
    "boolean labels": (X, y > 0, "0/1"),
    "all labels 0": (X, [0, 0, 0, 0], "0/1"),
    "digit labels": (X, [3, 3, 8, 8], r"only -1 and \+1.*np.where"),
    "word labels": (X, ["cat", "cat", "dog", "dog"], "np.unique.*np.where"),
    "a Series of words": (X, pd.Series([*"aabb"], dtype="category"), "np.unique"),
    "a set": (X, {1, -1}, "not a set"),
    "a generator": (X, iter(y), r"list\(\)"),
    "NaN": (np.where(X == 3, np.nan, X), y, r"NaN .* \[1, 1\]"),
    "infinity": (np.where(X == 3, -np.inf, X), y, "infinity"),
    "NaN label": (X, [1, np.nan, -1, -1], "y contains NaN"),
    "None": ([[1, None]] * 4, y, "NaN"),
    "pandas NA": (pd.DataFrame([[1, pd.NA]] * 4), y, "missing"),
    "masked": (np.ma.masked_equal(X, 3), y, "masked"),
    "sparse": (scipy.sparse.csr_array(X), y, "toarray"),
    "complex": (X + 1j, y, "real numbers"),
    "overflow": (X * 1e200, y, "Rescale"),
    "ragged": ([[1, 2], [3], [4, 5], [6, 7]], y, "equal length"),
    "lengths": (X, y[:3], "4 rows.*lengths must match"),
    "no rows": (np.zeros((0, 2)), [], "empty"),
    "empty lists": ([], [], "empty"),
    "no columns": (np.zeros((4, 0)), y, "empty"),
    "flat X": ([1, 2, 3, 4], y, r"shape \(n, d\)"),
    "images": (np.ones((4, 8, 8)), y, "reshape"),
}


@every_function
@pytest.mark.parametrize("bad", BAD.values(), ids=BAD)
def test_bad_input_is_named(f, bad):
    with pytest.raises(ValueError, match=bad[2]):
        f(*bad[:2])


@pytest.mark.parametrize(
    "value", [-1, 2.5, np.nan, np.inf, "3", None, [1, 2], True, np.True_]
)
def test_whole_refuses(value):
    with pytest.raises(ValueError, match="epochs must be a whole number"):
        inputs.whole(value, "epochs")


def test_intervals_know_their_ends():
    assert inputs.real(0, "gap", "[0, 1)") == 0
    assert inputs.real(1, "error", "(0, 1]") == 1
    for value, interval in [(1, "[0, 1)"), (0, "(0, 1]"), (np.nan, "[0, 1]")]:
        with pytest.raises(ValueError, match="must be a number in"):
            inputs.real(value, "p", interval)


def test_importing_helpers_loads_nothing_heavy():
    code = "import helpers, sys; [getattr(helpers, n) for n in helpers.__all__]"
    code += "; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "helpers.perceptron" in loaded
    assert not {"torch", "sklearn", "matplotlib", "ipywidgets", "IPython"} & {*loaded}


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("epochs", [None, 0, 1])
def test_train_finds_a_bad_value_in_any_place(value, epochs):
    """Even in a row that causes no update, and a column whose weight stays 0."""
    for place in np.ndindex(4, 19):
        wide = np.column_stack([X, np.zeros((4, 17))])
        wide[place] = value
        with pytest.raises(ValueError, match=rf"\[{place[0]}, {place[1]}\]"):
            perceptron.train(wide, y, epochs=epochs)


NET, PLAN = MLP([2, 2]), {"lr": 0.1, "epochs": 1, "batch_size": 2}
PAIRED = {
    **FUNCTIONS,
    "with_bias": lambda X, y: perceptron.train(data.with_bias(X), y).w,
    "gradients": lambda X, y: NET.loss_and_gradients(X, y > 0)[1],
    "sgd": lambda X, y: training.sgd(NET, X, y > 0, **PLAN).losses,
    "cross_entropy": lambda X, y: mlp.cross_entropy(X, y > 0),
    "a net's outputs": lambda X, y: mlp.cross_entropy(NET(X), y > 0),
    "activations": lambda X, y: kernels.min_norm_path(NET.activations(X)[1], y, [2]),
    "min_norm_path": lambda X, y: kernels.min_norm_path(X, y, [2]),
    "from_weights": lambda X, y: MLP.from_weights([X], [y])([[1, 2]]),
}


@pytest.mark.parametrize("f", PAIRED.values(), ids=PAIRED)
def test_indexes_that_disagree_are_refused_and_both_remedies_work(f):
    order = [2, 0, 3, 1]
    table, labels = pd.DataFrame(X).iloc[order], pd.Series(y)
    reset, right = table.reset_index(drop=True), f(X[order], y[order])
    for pair in [(table, labels), (reset, labels[order])]:
        with pytest.raises(ValueError, match=r"different indexes.*loc.*np.asarray"):
            f(*pair)
    assert np.array_equal(f(table, labels.loc[table.index]), right)
    assert np.array_equal(f(reset, np.asarray(labels[order])), right)


def test_a_staircase_refuses_knots_sorted_alone():
    with pytest.raises(ValueError, match="different indexes"):
        constructions.staircase(pd.Series([1, 0]).sort_values(), pd.Series([5, 6]), 1)


def test_only_the_array_made_from_a_table_keeps_its_index():
    rows = data.with_bias(pd.DataFrame(X, index=[9, 3, 5, 1]))
    assert rows[::-1].index is None and type(2 * rows) is np.ndarray
    assert type(rows.sum()) is np.float64 and type(data.with_bias(X)) is np.ndarray


WANT_INDICES = [
    lambda given: perceptron.path(X, y, given),
    lambda given: kernels.min_norm_path(X, y, given),
    lambda given: constructions.circuit_net(2, [("AND", given)], [2]),
    lambda given: constructions.circuit_net(2, [], given),
    data.digits,
]
MASK = np.array([True, False])


@pytest.mark.parametrize("f", WANT_INDICES)
def test_only_a_list_of_numbers_is_read_as_indices(f):
    nullable = pd.Series(MASK, dtype="boolean")
    for mask in [MASK, [0, True], MASK.astype(object), nullable, torch.tensor(MASK)]:
        with pytest.raises(ValueError, match="flatnonzero"):
            f(mask)
    for unordered in [{0, 1}, {0: 1, 1: 0}, "01"]:
        with pytest.raises(ValueError, match="must be a list, not a"):
            f(unordered)


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: perceptron.train(X, y, epochs=True), "not True"),
        (lambda: bounds.held_out(10, np.True_), "errors"),
        (lambda: bounds.vc_gap(10, True), "not True"),
        (lambda: MLP([2, True]), "not True"),
        (lambda: MLP({2, 3}), "sizes must list"),
        (lambda: MLP([2, [3, 3], 1]), "Each of the sizes"),
        (lambda: constructions.circuit_net(1, {("NOT", (0,))}, [1]), "not a set"),
        (lambda: constructions.circuit_net(1, [{"NOT", (0,)}], [1]), "not a set"),
        (lambda: training.sgd({NET}, X, y > 0, **PLAN), "not a set"),
        (lambda: training.sgd(NET, X, [*"aabb"], **PLAN), "np.unique"),
        (lambda: mlp.cross_entropy(X, [*"aabb"]), "np.unique"),
    ],
)
def test_other_misreadings_are_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


SEEDED = {
    "sphere": lambda seed: data.sphere(3, 2, seed=seed)[0],
    "digits": lambda seed: data.digits(seed=seed)[1],
    "mnist": lambda seed: data.mnist((0, 1), seed=seed)[1],
    "mnist1d": lambda seed: data.mnist1d(10, seed=seed)[0],
    "MLP": lambda seed: MLP([2, 2], seed=seed).weights,
    "sgd": lambda seed: training.sgd(NET, X, y > 0, **PLAN, seed=seed).losses,
}


@pytest.mark.parametrize("f", SEEDED.values(), ids=SEEDED)
def test_a_seed_is_a_whole_number_or_a_generator(f):
    for seed in [-1, 1.5, "0", None, True]:
        with pytest.raises(ValueError, match="seed must be .* at least 0"):
            f(seed)
    assert np.array_equal(f(np.random.default_rng(1)), f(np.random.default_rng(1)))
