"""The radius and the maximum margin of a sample, for hyperplanes through the origin.

Write z_i = y_i x_i. For every unit vector w, and all convex weights alpha::

    min_i <w, z_i>  <=  gamma(S)  <=  || sum_i alpha_i z_i ||,

and on a separable sample the best w and alpha make the two ends meet (chapter 3).
So the margin is the distance from the origin to the convex hull of the z_i.

The solvers in `hull` only propose w and alpha. Every verdict is checked here.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from helpers import hull, inputs
from helpers.hull import NOISE, ROUNDING, SMALL, norm
from helpers.inputs import Floats

GAP = 1e-6  # the two ends of a certificate agree to this relative error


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
    size = norm(X.ravel()) / len(X) ** 0.5 or 1.0
    Z = X / (size * y)[:, None]
    for w, alpha, lower in hull.proposals(Z):
        upper = norm(alpha.dot(Z))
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
        for w, alpha, lower in hull.proposals(Z / columns / rows[:, None], guess):
            if lower > 0 and _surely_above(Z, w / columns, 0):
                return None
            if cancels(alpha := hull.convex(alpha * (alpha > NOISE) / rows)):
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
