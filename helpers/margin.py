"""The radius and the maximum margin of a sample, for hyperplanes through the origin.

Write z_i = y_i x_i. For every unit vector w, and all convex weights alpha::

    min_i <w, z_i>  <=  gamma(S)  <=  || sum_i alpha_i z_i ||,

and on a separable sample the best w and alpha make the two ends meet (chapter 3).
So the margin is the distance from the origin to the convex hull of the z_i.

A solver only proposes w and alpha. Every verdict is checked on the sample itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import blas, qr, qr_delete, qr_insert

from helpers import inputs
from helpers.inputs import Floats

GAP = 1e-6  # the two ends of a certificate agree to this relative error
ROUNDING = 1e-13  # a sum this small, beside the data, counts as 0
NOISE = 1e-15  # what rounding may add to an inner product of unit vectors
SMALL = 1e-6  # rounding matters to a margin below this, in data of size 1
BATCH = 100  # the solvers take on about this many new rows at a time
DAQP = {"primal_tol": 1e-12, "progress_tol": 1e-16}  # fine enough for a SMALL margin
_norm = blas.dnrm2  # unlike numpy's, it does not underflow


@dataclass(frozen=True)
class Margin:
    """The margin `gamma`, a unit `w` (d,) that attains it, and weights `alpha` (n,)."""

    gamma: float
    w: Floats
    alpha: Floats


class NotSeparable(ValueError):
    """No hyperplane through the origin separates the sample.

    The proof is `alpha`: convex weights with sum_i alpha_i y_i x_i = 0, to rounding.
    """

    def __init__(self, message: str, alpha: Floats) -> None:
        super().__init__(message, alpha)
        self.alpha = alpha

    def __str__(self) -> str:
        return self.args[0]


def radius(X: ArrayLike) -> float:
    """Return D(S) = max_i ||x_i||, for X of shape (n, d)."""
    X = inputs.points(X)
    size = max(X.max(), -X.min()) or 1
    return float(size * np.sqrt(((X / size) ** 2).sum(axis=1).max()))


def max_margin(X: ArrayLike, y: ArrayLike) -> Margin:
    """Return gamma(S) = max_{||w|| = 1} min_i y_i <w, x_i>, with its certificate.

    X has shape (n, d), and y holds n labels in {-1, +1}. The `gamma` returned is the
    lower end of the certificate, within a relative 1e-6 of the upper end.

    Raises `NotSeparable` if there is no positive margin. A margin under 1e-6 D(S)
    may be lost in rounding, and then a plain ValueError says so. If no certificate
    holds, a plain ValueError says that the solver could not decide.
    """
    X, y = inputs.sample(X, y)
    size = _norm(X.ravel()) / len(X) ** 0.5 or 1.0
    Z = X / (size * y)[:, None]
    for w, alpha, lower in _proposals(Z):
        upper = _norm(alpha.dot(Z))
        if upper < ROUNDING:
            break
        least = upper / (1 + GAP)
        if lower >= least and (lower > SMALL or _surely_above(Z, w, least)):
            return Margin(float(size * lower), w, alpha)
    _refute(X, y, alpha)
    if size * upper > GAP * radius(X):
        raise ValueError(
            "The sample is separable, but the solver could not decide its margin. "
            "Bring the features to similar scales."
        )
    raise ValueError(
        "The sample is separable, but its margin is too small beside its radius to "
        "be certified in floating point. Bring the features to similar scales."
    )


def require_separable(X: ArrayLike, y: ArrayLike) -> None:
    """Raise `NotSeparable`, naming the cause, unless some w separates the sample.

    If neither can be proved, a plain ValueError says that the solver could not decide.
    """
    _refute(*inputs.sample(X, y))


def _refute(X: Floats, y: Floats, guess: Floats | None = None) -> None:
    alpha = _witness(X * y[:, None], guess)
    if alpha is not None:
        verdict = "The sample is not separable by a hyperplane through the origin"
        raise NotSeparable(f"{verdict}: {_cause(X, y, alpha)}", alpha)


def _cause(X: Floats, y: Floats, alpha: Floats) -> str:
    """Say why a sample is not separable, and what to do about it."""
    first_row: dict[bytes, int] = {}
    for i, x in enumerate(X):
        j = first_row.setdefault((x + 0.0).tobytes(), i)  # + 0.0 turns -0.0 into 0.0
        if y[i] != y[j]:
            return f"rows {j} and {i} are one point with both labels. Drop one of them."
    try:
        witness = _witness(np.column_stack([X * y[:, None], y]), alpha)
    except ValueError:
        return "the solver could not decide whether a bias would help."
    if witness is not None:
        return "the convex hulls of the classes meet, so a bias would not help either."
    fix = "append a constant feature, with data.with_bias(X)."
    if len(zero := np.flatnonzero(~X.any(axis=1))):
        return f"row {zero[0]} is zero, so it lies on all of them. Drop it, or {fix}"
    return f"it needs a bias. To give it one, {fix}"


def _witness(Z: Floats, guess: Floats | None) -> Floats | None:
    """Return convex weights with sum_i alpha_i z_i = 0, or None if some w separates."""
    # Rescaling a row or a column leaves the answer alone, so even them out. Either
    # may go first, and a sum counts as 0 only if it is tiny on both scales.
    scales = [_sizes(Z), _sizes(Z.T)[::-1]]

    def cancels(alpha: Floats) -> bool:
        total = abs(alpha @ Z)
        return all((total / c).max() <= ROUNDING * (alpha @ r) for r, c in scales)

    if guess is not None and cancels(guess):
        return guess
    for rows, columns in scales:
        for w, alpha, lower in _proposals(Z / columns / rows[:, None], guess):
            if lower > 0 and _surely_above(Z, w / columns, 0):
                return None
            if cancels(alpha := _convex(alpha * (alpha > NOISE) / rows)):
                return alpha
    raise ValueError(
        "The solver could not decide whether the sample is separable. Bring the "
        "features, and the lengths of the rows, to similar scales."
    )


def _sizes(Z: Floats) -> tuple[Floats, Floats]:
    """Return divisors for the rows and the columns, that give each the size 1."""
    entries = abs(Z)
    columns = entries.max(axis=0, initial=1e-300)
    entries /= columns
    return entries.max(axis=1, initial=1e-300), columns


def _surely_above(Z: Floats, w: Floats, level: float) -> bool:
    """Is every <w, z_i> above `level`, by more than its rounding error?"""
    return bool((Z @ w - NOISE * (abs(Z) @ abs(w)) > level).all())


def _convex(u: Floats) -> Floats:
    """Return convex weights, whatever u is: in proportion to |u|, if possible."""
    total = blas.dasum(u)
    return abs(u) / total if 0 < total < np.inf else np.full(len(u), 1 / len(u))


def _proposals(
    Z: Floats, guess: Floats | None = None
) -> Iterator[tuple[Floats, Floats, float]]:
    """Yield better and better unit w and convex alpha, each with min_i <w, z_i>.

    Few rows matter, so solve for a working set of rows (at first those that a `guess`
    at alpha uses), bring in those that the solution serves worst, and repeat.
    """
    n, d = Z.shape
    stages = [(_quickly, SMALL), (_precisely, NOISE)]  # with the distance each resolves
    if n <= 2 * BATCH:  # few enough to take all at once
        w, guess = _quickly(Z, guess)
        w /= _norm(w) or 1
        scores = Z.dot(w)
        yield w, guess, scores.item(scores.argmin())
        del stages[0]
    alpha = np.zeros(n) if guess is None else guess
    scores = Z @ (Z.sum(axis=0) if guess is None else guess @ Z)
    for solve, resolution in stages:
        batch = BATCH
        while True:
            scores[alpha > 0] = -np.inf
            count = min(batch + np.count_nonzero(alpha), n)
            batch += batch // 8  # so the loop ends, at the latest with all the rows
            rows = np.argpartition(scores, count - 1)[:count]
            part, start, w, alpha = Z[rows], alpha[rows], np.zeros(d), np.zeros(n)
            used = part.any(axis=0)  # skip blank features, such as an image's border
            w[used], alpha[rows] = solve(part.compress(used, axis=1), start)
            distance = _norm(w)
            w, alpha = w / (distance or 1), _convex(alpha)
            scores = Z @ w
            yield w, alpha, scores.min()
            worse_rows_remain = scores.min() < scores[rows].min() - NOISE
            if not (worse_rows_remain and distance > resolution):
                break


def _quickly(Z: Floats, start: Floats | None) -> tuple[Floats, Floats]:
    """Return the point of the hull of the rows that is nearest to 0, and its weights.

    The weights are the multipliers of the shortest v with <v, (z_i, 1)> <= -1 for all
    i. Thanks to the constant feature there is such a v, whatever the sample.
    """
    import daqp

    n, d = Z.shape
    A, upper, lower = np.empty((n, d + 1)), np.empty(n), np.empty(n)
    A[:, :d], A[:, d], upper[:], lower[:] = Z, 1.0, -1.0, -np.inf
    if d > n:  # only inner products matter, and n features can give the same ones
        gram = A @ A.T
        A = np.linalg.cholesky(gram + np.diag(n * NOISE * gram.diagonal()))
    *_, info = daqp.solve(None, None, A, upper, lower, dual_start=start, **DAQP)
    alpha = _convex(info["lam"])
    return alpha.dot(Z), alpha


def _precisely(Z: Floats, start: Floats) -> tuple[Floats, Floats]:
    """Do the same from the weights `start`, where daqp has too few digits.

    daqp works with inner products of rows, which square a small margin. Here we
    minimise ||r||, for r = (0, ..., 0, 1) - u A and u >= 0, with QR factors of the
    rows in use (Lawson and Hanson 1974, chapter 23). Then u is a multiple of alpha.
    """
    n, d = Z.shape
    A, rows = np.column_stack([Z, np.ones(n)]), np.flatnonzero(start)
    Q, R, order = qr(A[rows].T, mode="economic", pivoting=True)
    rows = rows[order[: np.count_nonzero(abs(R.diagonal()) > ROUNDING)]]
    u = np.zeros(n)
    u[rows] = start[rows]
    r = np.append(np.zeros(d), 1) - u @ A  # from here on updated, to keep its digits
    for _ in range(20 * n):
        k = len(rows)
        Q, R = Q[:, :k], R[:k, :k]
        step = blas.dtrsv(R, r @ Q)  # to the least-squares weights on these rows
        shares = np.divide(u[rows], -step, out=np.ones(k), where=u[rows] < -step)
        j = shares.argmin()  # stop short if a weight reaches 0, and drop its row
        u[rows] = np.maximum(u[rows] + shares[j] * step, 0)
        r -= shares[j] * (Q @ (r @ Q))
        if shares[j] < 1:
            u[rows[j]], rows = 0, np.delete(rows, j)
            Q, R = qr_delete(Q, R, j, which="col", check_finite=False)
            continue
        r -= Q @ (r @ Q)  # what rounding left
        gains = A @ r
        gains[rows] = 0
        i = gains.argmax()
        if _norm(r) < NOISE or k > d or gains[i] <= NOISE * _norm(r) * _norm(A[i]):
            break
        Q, R = qr_insert(Q, R, A[i], k, which="col", rcond=0, check_finite=False)
        if R[k, k] == 0:  # the row adds nothing but rounding
            break
        rows = np.append(rows, i)
    return -r[:d], u
