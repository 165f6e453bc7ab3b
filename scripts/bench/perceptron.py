"""The perceptron, leave-one-out and the maximum margin, beside their peers."""

import subprocess
import sys
from collections.abc import Iterator

import cvxpy
import daqp
import numpy as np

from helpers import data, margin, perceptron
from helpers.inputs import Floats, Integers
from scripts.bench.peers import sgd
from scripts.bench.timing import compare, show

FIRST_CALL = """
import time
from helpers import perceptron
start = time.perf_counter()
perceptron.train([[1]], [1])
print(time.perf_counter() - start)
"""


def fits(work: str, samples: list[tuple[Floats, Integers]], target: int | None) -> str:
    epochs = [perceptron.train(X, y).epochs for X, y in samples]
    return compare(
        work,
        lambda: [perceptron.train(X, y).w for X, y in samples],
        "SGDClassifier",
        lambda: [sgd(X, y, k) for (X, y), k in zip(samples, epochs, strict=True)],
        target=target,
    )


def refits(work: str, X: Floats, y: Integers, target: int | None) -> str:
    def without(i: int) -> tuple[Floats, Integers]:
        return np.delete(X, i, axis=0), np.delete(y, i)

    used = np.unique(perceptron.train(X, y).updates)
    epochs = {i: perceptron.train(*without(i)).epochs for i in used}
    return compare(
        work,
        lambda: perceptron.leave_one_out(X, y)[used],
        "SGDClassifier",
        lambda: [y[i] * (X[i] @ sgd(*without(i), k)) < 1 for i, k in epochs.items()],
        target=target,
    )


def margins(
    work: str, X: Floats, y: Integers, targets: tuple[float | None, float]
) -> Iterator[str]:
    """The peers minimise ||w||^2 subject to scores of at least 1. Each has a target."""
    n, d = X.shape

    def ours() -> float:
        return margin.max_margin(X, y).gamma

    def clarabel() -> float:
        w = cvxpy.Variable(d)
        goal = cvxpy.Minimize(cvxpy.sum_squares(w))
        return (
            cvxpy.Problem(goal, [(y[:, None] * X) @ w >= 1]).solve("CLARABEL") ** -0.5
        )

    def active_set() -> float:
        limits = np.full(n, 1e30), np.ones(n)
        w = daqp.solve(np.eye(d), np.zeros(d), y[:, None] * X, *limits)[0]
        return float(1 / np.linalg.norm(w))

    peers = {"cvxpy, Clarabel": clarabel, "daqp": active_set}
    for (name, peer), target in zip(peers.items(), targets, strict=True):
        yield compare(work, ours, name, peer, target=target, tolerance=1e-6)


def first_call() -> str:
    seconds = float(subprocess.check_output([sys.executable, "-c", FIRST_CALL]))
    return f"| First fit in a kernel, which compiles | | {show(seconds)} | | | |"


def rows() -> Iterator[str]:
    for n, d in [(200, 2), (10_000, 50), (5_000, 784)]:
        yield fits(f"One fit, {n:,}×{d}", [data.sphere(n, d, 0.05)], 3)
    yield fits("One fit, MNIST 3 against 8", [data.mnist((3, 8))], None)
    for gap in (0.2, 0.02):
        samples = [data.sphere(100, 5, gap, seed=seed) for seed in range(2000)]
        yield fits(f"2,000 fits, 100×5, gap {gap}", samples, 20)
    for d in (5, 50):
        yield refits(f"Leave-one-out, 1,000×{d}", *data.sphere(1000, d, 0.05), 8)
    yield from margins("Margin, 10,000×50", *data.sphere(10_000, 50, 0.05), (20, 2))
    yield from margins("Margin, 100×5", *data.sphere(100, 5, 0.05), (None, 0.5))
    yield from margins("Margin, MNIST 3 against 8", *data.mnist((3, 8)), (None, 1))
    yield first_call()
