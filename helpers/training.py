"""Stochastic gradient descent on a stack of nets (chapters 10 to 12)."""

import copy
import sys
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr
from tqdm import tqdm

from helpers import inputs, layers, losses
from helpers.inputs import Floats
from helpers.layers import Array
from helpers.mlp import MLP

BLOW_UP = 1000  # a loss this many times the first one counts as divergence
MAX_LOSSES = 100_000_000  # nets times epochs


@dataclass(frozen=True)
class Training:
    """The trained `nets`, and their `losses`, shape (nets, epochs).

    Each is the mean over an epoch of the examples' losses, just before their step.
    """

    nets: list[MLP]
    losses: Floats


@dataclass(frozen=True)
class Step:
    """What a hook sees just before each update. Steps `t` and epochs count from 0.

    The four lists have an array for each layer, with the nets along its first axis.
    Change them in place (`*=`, `+=`) to change the update. `nets` shares their memory.
    Training goes on with copies, so whatever a hook keeps stays as the hook left it.
    """

    t: int
    epoch: int
    weights: list[Array]
    biases: list[Array]
    weight_gradients: list[Array]
    bias_gradients: list[Array]
    _like: MLP
    _nets: list[MLP] = field(default_factory=list)

    @property
    def nets(self) -> list[MLP]:
        """The nets as they are before this update. They are made on first use."""
        if not self._nets:
            self._nets.extend(_unstack(self._like, self.weights, self.biases))
        return self._nets


class Diverged(ValueError):
    """The loss blew up."""


class Stalled(ValueError):
    """Trained on unscaled data, a net gives nearly every row the same answer."""


def sgd(
    nets: MLP | Iterable[MLP],
    X: ArrayLike,
    y: ArrayLike,
    *,
    lr: float,
    epochs: int,
    batch_size: int,
    seed: inputs.Seed = 0,
    loss: str = "cross_entropy",
    hook: Callable[[Step], object] | None = None,
) -> Training:
    """Train copies of same-shaped `nets` together, by steps of -lr times the gradient.

    Each epoch cuts `rng.permutation(n)`, with `rng = default_rng(seed)`, into batches
    that all nets share; the last may be short. The gradient is that of the batch's
    mean loss, with y and `loss` as in `MLP.loss_and_gradients`. `hook(step)` is called
    before each update. Raises `Diverged` if any net's loss blows up, and `Stalled` if
    unscaled data leaves one with the same answer for nearly every row.
    """
    inputs.paired(X=X, y=y)
    nets = [nets] if isinstance(nets, MLP) else list(inputs.ordered(nets, "nets"))
    weights, biases = _stack(nets)
    activation, X = nets[0].activation, nets[0].checked(X)
    layers.derivative(activation)  # refuses step activations
    function, Y = losses.prepare(loss, y, len(X), nets[0].sizes[-1])
    n, Y = len(X), Y.astype(X.dtype)
    lr = inputs.real(lr, "lr", "[0, inf)")
    epochs = inputs.whole(epochs, "epochs", least=0, most=MAX_LOSSES // len(nets))
    batch_size = inputs.whole(batch_size, "batch_size")
    watch = _watchman(nets, X, Y, function, lr)

    rng, starts = inputs.generator(seed), range(0, n, batch_size)
    curves = np.zeros((len(nets), epochs))
    bar = tqdm(total=epochs * len(starts), delay=2, leave=False, file=sys.stdout)
    with bar, np.errstate(over="ignore", invalid="ignore"):
        for epoch in range(epochs):
            order = rng.permutation(n)
            for t, first in enumerate(starts, epoch * len(starts)):
                rows = order[first : first + batch_size]
                H = layers.forward(weights, biases, activation, X[rows])
                values, delta = function(H[-1], Y[rows].T)
                deltas = layers.backward(weights, activation, H, delta)
                dW, db = layers.gradients(H, deltas)
                if hook is not None:
                    _call(hook, Step(t, epoch, weights, biases, dW, db, nets[0]))
                    weights, biases = _copies(weights), _copies(biases)
                for parameter, gradient in zip(weights + biases, dW + db, strict=True):
                    parameter -= lr * gradient
                curves[:, epoch] += values * (len(rows) / n)
                bar.update()
            watch(curves[:, epoch], epoch)
        if epochs:  # the very last step is in no curve, so try it on some rows
            H = layers.forward(weights, biases, activation, X[order[-100:]])
            watch(function(H[-1], Y[order[-100:]].T)[0], epochs - 1)
    trained = copy.deepcopy(_unstack(nets[0], weights, biases))
    if epochs and lr:
        _check_learning(trained, curves[:, -1], X, Y, loss)
    return Training(trained, curves)


def _call(hook: Callable[[Step], object], step: Step) -> None:
    """Call the hook, and refuse an assignment to its nets that training would miss."""
    stacks = step.weights + step.biases
    hook(step)
    known = {id(stack) for stack in stacks + step.weights + step.biases}
    arrays = (array for net in step._nets for array in [*net.weights, *net.biases])
    if any(id(getattr(array, "base", None)) not in known for array in arrays):
        raise ValueError(
            "The hook replaced an array of step.nets, which training would not see. "
            "Write into it, as in net.weights[0][...] = W."
        )


def _watchman(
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


def _check_learning(
    nets: list[MLP], last: Array, X: Array, Y: Array, loss: str
) -> None:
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


def _copies(arrays: list[Array]) -> list[Array]:
    return [array.copy() for array in arrays]


def _stack(nets: list[MLP]) -> tuple[list[Array], list[Array]]:
    """Return the weights and the biases of each layer, with the nets along axis 0."""
    if not nets or not all(isinstance(net, MLP) for net in nets):
        raise ValueError("nets must be an MLP, or a list of at least one.")
    arrays = [inputs.parameters(net.weights, net.biases, scan=True) for net in nets]
    dtypes = (weights[0].dtype for weights, _ in arrays)
    kinds = sorted(
        {f"{net} in {dtype}" for net, dtype in zip(nets, dtypes, strict=True)}
    )
    if len(kinds) > 1:
        raise ValueError(
            "Nets that train together need the same sizes, activation and dtype, but "
            f"here are {kinds[0]} and {kinds[1]}. Train each kind in its own call."
        )
    depth = range(len(nets[0].weights))
    weights = [np.stack([W[l] for W, _ in arrays]) for l in depth]
    biases = [np.stack([b[l] for _, b in arrays]) for l in depth]
    return weights, biases


def _unstack(like: MLP, weights: list[Array], biases: list[Array]) -> list[MLP]:
    """Return nets whose arrays are views of the stacks."""
    views = [copy.copy(like) for _ in weights[0]]
    for i, view in enumerate(views):
        view.weights, view.biases = [W[i] for W in weights], [b[i] for b in biases]
    return views
