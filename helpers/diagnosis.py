"""Notice when training has gone wrong, and say why."""

import warnings
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.special import entr

from helpers import inputs, losses
from helpers.layers import Array
from helpers.mlp import MLP

BLOW_UP = 1000  # a loss this many times the first one counts as divergence


class Diverged(ValueError):
    """The loss blew up."""


class Stalled(ValueError):
    """Trained on unscaled data, a net gives nearly every row the same answer."""


def watchman(
    nets: list[MLP], X: Array, Y: Array, function: losses.Loss, lr: float
) -> Callable[[Array, int], None]:
    """Return a function that raises `Diverged` if the nets' losses have blown up."""

    @cache
    def first_losses() -> Array:
        return np.array([function(net(X).T, Y.T)[0] for net in nets])

    def watch(values: Array, epoch: int) -> None:
        if not (values < BLOW_UP).all():  # NaN fails this too
            wild = ~(values < BLOW_UP * np.maximum(first_losses(), 1))
            if wild.any():
                i = wild.argmax()
                raise Diverged(
                    f"Training diverged: in epoch {epoch + 1}, the loss of net {i} "
                    f"reached {values[i]:.3g}, from {first_losses()[i]:.3g} at the "
                    f"start. Try a smaller step size than lr={lr:g}, or scale the data."
                    + _unscaled(X)
                )

    return watch


def check_learning(nets: list[MLP], last: Array, X: Array, Y: Array, loss: str) -> None:
    """If the `last` losses are not far below a constant's, look for the cause."""
    shares = Y.mean(axis=0, dtype=float)
    constant = Y.var(axis=0).sum() / 2 if loss == "square" else entr(shares).sum()
    poor = np.flatnonzero(last > constant / 2)
    if not len(poor) or (X == X[0]).all() or (Y == Y[0]).all():
        return

    def flat(Z: Array) -> bool:
        return np.isclose(Z, np.median(Z, axis=0), 1e-4, 0).all(axis=1).mean() > 0.95

    if advice := _unscaled(X):
        mixed = loss != "square" and shares.max() < 0.9  # so one class is a bad answer
        for i in poor:
            Z = nets[i](X)
            if flat(Z) or (mixed and np.bincount(Z.argmax(1)).max() > 0.95 * len(X)):
                raise Stalled(
                    f"After training, net {i} gives nearly every row the same answer, "
                    f"as nets do when their units die or saturate.{advice}"
                )
        if last.max() > constant:
            warnings.warn(f"The loss is above a constant's.{advice}", stacklevel=3)
    elif len(nets[0].weights) > 1 and all(flat(net(X)) for net in nets):
        warnings.warn(
            "After training, each net gives nearly every row the same outputs: its "
            "units are dead or saturated. Try a smaller lr, wider layers, or the "
            "default initial weights.",
            stacklevel=3,
        )


def _unscaled(X: Array) -> str:
    """Return advice if the features are far from size 1, and otherwise nothing."""
    size = np.sqrt(np.einsum("ij,ij->j", X, X).max() / len(X))
    if size == 0 or 0.01 <= size <= 10:
        return ""
    return f" The largest feature has size {size:.3g}, not 1. {inputs.STANDARDISE}"
