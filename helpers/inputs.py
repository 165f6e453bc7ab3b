"""Turn what a reader passes into checked arrays and numbers, or say what is wrong."""

import math
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Seed = int | np.random.Generator  # a Generator, if successive calls should differ

LARGEST = 1e100  # beyond this norm, products of inner products would overflow
TRUTH = (bool, np.bool_)  # Python takes these for 0 and 1, which is seldom meant
STANDARDISE = (
    "Standardise each column to mean 0 and variance 1, as with "
    "sklearn.preprocessing.StandardScaler().fit_transform(X)."
)


class Rows(np.ndarray):
    """An array made from a pandas table, which keeps the table's index for `paired`."""

    index: Any = None  # a slice or a copy has none

    def __array_wrap__(self, array: Any, _: Any = None, scalar: bool = False) -> Any:
        return array[()] if scalar else array  # arithmetic gives plain arrays

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.asarray(self).__reduce_ex__(protocol)  # saved as a plain array


def array(
    values: Any, name: str, *, scan: bool = True, dtype: DTypeLike = np.float64
) -> Floats:
    """Return `values` as a contiguous array of floats, copied only if needed.

    Unless `scan` is off, check too that they are finite, and not about to overflow.
    """
    if type(values) is np.ndarray and values.dtype == dtype:
        result = np.asarray(values, order="C")
    elif type(values) is np.ndarray and values.dtype.kind in "iub":
        return values.astype(dtype, order="C")  # whole numbers need no scan
    else:
        result = _convert(values, name, dtype)
    if scan and not float(np.vdot(result, result)) < LARGEST**2:  # NaN fails it too
        if np.isfinite(result).all():
            raise ValueError(f"{name} is so large that it would overflow. Rescale it.")
        where = np.argwhere(~np.isfinite(result))[0].tolist()
        raise ValueError(
            f"{name} contains NaN or infinity, first at index {where}. "
            "Fill in or drop those entries."
        )
    return result


def _convert(values: Any, name: str, dtype: DTypeLike) -> Floats:
    values = _untracked(ordered(values, name))
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is sparse. Pass {name}.toarray().")
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries. Fill them in or drop them.")
    try:
        result = np.asarray(values)
        if result.dtype.kind in "cmM":
            raise TypeError(f"found {result.dtype}")
        with np.errstate(over="ignore"):  # the scan reports it
            return np.asarray(result, dtype=dtype, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        remedy = ""
        if "convert string" in str(error):
            remedy = (
                " Drop text that is no data, such as a header. Turn a column of names "
                "into class indices with np.unique(names, return_inverse=True)[1], or "
                'into -1/+1 with np.where(np.asarray(names) == "one name", 1, -1).'
            )
        elif isinstance(values, Iterable) and not hasattr(values, "__getitem__"):
            remedy = " Pass it through list() first."
        raise ValueError(
            f"{name} must hold real numbers, with none missing, in rows of equal "
            f"length ({error}).{remedy}"
        ) from None


def _untracked(values: Any) -> Any:
    """Return a torch tensor, which may track gradients, as an array."""
    if not hasattr(values, "detach"):
        return values
    values = values.detach()
    return (values.double() if values.is_floating_point() else values).numpy()


def ordered(values: Any, name: str) -> Any:
    """Return `values`, having checked that it is no set, dictionary or string."""
    if isinstance(values, set | frozenset | Mapping | str | bytes):
        raise ValueError(
            f"{name} must be a list, not a {type(values).__name__}. Write its entries "
            "in order, between square brackets."
        )
    return values


def paired(**arguments: Any) -> None:
    """Refuse pandas arguments whose indexes disagree on which rows go together."""
    tables = [(name, v.index) for name, v in arguments.items() if _has_index(v)]
    for (first, index), (name, other) in pairwise(tables):
        if len(index) == len(other) and not index.equals(other):
            remedy = f"If they are already in the same order, pass np.asarray({name})."
            if other.is_unique and index.isin(other).all():
                match = f"{name}.loc[{first}.index]"
                remedy = f"If one was shuffled or sorted alone, pass {match}. {remedy}"
            raise ValueError(
                f"{first} and {name} have different indexes, so it is not clear which "
                f"rows go together. {remedy}"
            )


def _has_index(values: Any) -> bool:
    return hasattr(getattr(values, "index", None), "equals")  # a list's is a method


def indexed(result: Floats, source: Any) -> Floats:
    """Return `result`, which has a row for each of `source`, with its index if any."""
    if _has_index(source):
        rows = result.view(Rows)
        rows.index = source.index
        return rows
    return result


def points(X: ArrayLike, name: str = "X", **options: Any) -> Floats:
    """Return `X` with shape (n, d): one example in each row, n >= 1 and d >= 1."""
    X = array(X, name, **options)
    if X.size == 0:
        raise ValueError(
            f"{name} is empty (shape {X.shape}). It needs at least one row and one "
            "column."
        )
    if X.ndim != 2:
        raise ValueError(
            f"{name} must have shape (n, d), one example in each row, not {X.shape}. "
            f"Use np.reshape({name}, (n, -1)), where n is the number of examples."
        )
    return X


def column(values: ArrayLike, name: str) -> Floats:
    """Return `values`, a list or a column of numbers, with one axis."""
    values = array(values, name)
    if values.ndim == 0 or values.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be a list of numbers, not shape {values.shape}.")
    return values.ravel()


def labels(y: ArrayLike, n: int) -> Floats:
    """Return `y`, a list or a column of n numbers, with shape (n,)."""
    y = array(y, "y")
    if y.shape not in ((n,), (n, 1)):
        raise ValueError(
            f"X has {n} rows, but y has shape {y.shape}. The lengths must match: "
            "give one label for each row."
        )
    return y.reshape(n)


def signs(values: Floats, name: str) -> Floats:
    """Return `values`, having checked that each is -1 or +1."""
    if (np.abs(values) == 1).all():
        return values
    found = np.unique(values).tolist()
    if set(found) <= {0, 1}:
        raise ValueError(
            f"{name} holds 0/1 values, but -1/+1 are needed. "
            f"Convert them with 2 * np.asarray({name}) - 1."
        )
    raise ValueError(
        f"{name} must hold only -1 and +1, but its values include {found[:5]}. "
        f"To set class c against the rest, use np.where({name} == c, 1, -1)."
    )


def indices(values: ArrayLike, name: str, count: int) -> Integers:
    """Return `values`, a list of whole numbers from 0 to count - 1, as integers."""
    given, values = _untracked(values), array(values, name)
    entries = given if isinstance(given, list | tuple) else np.ravel(given)[:1]
    if any(isinstance(entry, TRUTH) for entry in entries):
        raise ValueError(
            f"{name} must be whole numbers, not True and False. To turn a mask into "
            "the positions where it is true, use np.flatnonzero(mask)."
        )
    wrong = (values < 0) | (values >= count) | (values != np.floor(values))
    if values.ndim != 1 or wrong.any():
        found = f"{values[wrong][0]:g}" if wrong.any() else f"shape {values.shape}"
        raise ValueError(
            f"{name} must be a list of whole numbers from 0 to {count - 1}, "
            f"but it has {found}."
        )
    return values.astype(np.int64)


def sample(X: ArrayLike, y: ArrayLike, *, scan: bool = True) -> tuple[Floats, Floats]:
    """Return a sample for binary classification: X (n, d), and y (n,) in {-1, +1}."""
    if type(y) is not np.ndarray:
        paired(X=X, y=y)
    X = points(X, scan=scan)
    return X, signs(labels(y, len(X)), "y")


def widths(sizes: Any) -> list[int]:
    """Return the widths of a network's layers, from its input to its output."""
    if np.asarray(sizes, dtype=object).ndim != 1 or len(sizes) < 2:
        raise ValueError(
            "sizes must list the widths from input to output, as in [4, 8, 3], "
            f"not {sizes!r}."
        )
    return [whole(size, "Each of the sizes") for size in sizes]


def parameters(
    weights: Any, biases: Any, dtype: Any = None, *, scan: bool = False
) -> tuple[list[Floats], list[Floats]]:
    """Return a network's weights and biases as arrays of one type, of shapes that fit.

    By default the type is float64, unless all the weights are float32.
    """
    weights, biases = list(ordered(weights, "weights")), list(ordered(biases, "biases"))
    for W, b in zip(weights, biases, strict=False):
        if type(b) is not np.ndarray:
            paired(weights=W, biases=b)
    if dtype is None:
        single = all(getattr(W, "dtype", None) == np.float32 for W in weights)
        dtype = np.float32 if single else np.float64
    weights = [array(W, "weights", scan=scan, dtype=dtype) for W in weights]
    biases = [array(b, "biases", scan=scan, dtype=dtype) for b in biases]
    shapes = [W.shape for W in weights], [b.shape for b in biases]
    if not (
        weights
        and all(W.ndim == 2 and W.size for W in weights)
        and all(W.shape[1] == len(before) for before, W in pairwise(weights))
        and shapes[1] == [(len(W),) for W in weights]
    ):
        raise ValueError(
            "Each layer needs weights of shape (out, in) and biases of shape "
            "(out,), where `in` is the last layer's `out`. These weights have "
            f"shapes {shapes[0]}, and these biases {shapes[1]}."
        )
    return weights, biases


def generator(seed: Seed) -> np.random.Generator:
    """Return the source of random numbers that `seed` names."""
    if seed is not None and not isinstance(seed, TRUTH):
        with suppress(TypeError, ValueError):
            return np.random.default_rng(seed)
    raise ValueError(
        f"seed must be an integer of at least 0, as in seed=0, not {seed!r}. For new "
        "numbers at each call, pass a Generator: seed=np.random.default_rng()."
    )


def choice(value: Any, name: str, options: Collection[str]) -> str:
    """Return `value`, having checked that it is one of `options`."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(options)}; not {value!r}.")
    return value


def real(value: Any, name: str, interval: str = "(0, inf)") -> float:
    """Return `value` as a float in `interval`, which is written like `"[0, 1)"`."""
    try:
        number = math.nan if isinstance(value, TRUTH) else float(value)
    except OverflowError:
        number = math.inf if value > 0 else -math.inf
    except (TypeError, ValueError):
        number = math.nan
    low, high = map(float, interval[1:-1].split(","))
    above = number >= low if interval[0] == "[" else number > low
    below = number <= high if interval[-1] == "]" else number < high
    if not (above and below):
        raise ValueError(f"{name} must be a number in {interval}, not {_shown(value)}.")
    return number


def whole(value: Any, name: str, least: int = 1, most: float = math.inf) -> int:
    """Return `value` as an integer from `least` to `most`. A float like 1e6 will do."""
    try:
        number = int(value)
        if number == value and least <= number <= most and not isinstance(value, TRUTH):
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    span = f"of at least {least}"
    if most < math.inf:
        span += f" and at most {_shown(most)}"
    raise ValueError(f"{name} must be a whole number {span}, not {_shown(value)}.")


def _shown(value: Any) -> str:
    if type(value) is not int:
        return repr(value)
    return f"{value:,}" if abs(value) < 10**18 else f"{Decimal(value):.1e}"
