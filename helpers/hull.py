"""Solvers for the point of a convex hull that is nearest to the origin.

They only propose answers, which `margin` then checks. So you need not read this module
in order to trust a margin.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import blas, qr, qr_delete, qr_insert

from helpers.inputs import Floats

ROUNDING = 1e-13  # a sum this small, beside the data, counts as 0
NOISE = 1e-15  # what rounding may add to an inner product of unit vectors
SMALL = 1e-6  # rounding matters to a margin below this, in data of size 1
BATCH = 100  # the solvers take on about this many new rows at a time
DAQP = {"primal_tol": 1e-12, "progress_tol": 1e-16}  # fine enough for a SMALL margin
norm = blas.dnrm2  # unlike numpy's, it does not underflow


def convex(u: Floats) -> Floats:
    """Return convex weights, whatever u is: in proportion to abs(u), if possible."""
    total = blas.dasum(u)
    return abs(u) / total if 0 < total < np.inf else np.full(len(u), 1 / len(u))


def proposals(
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
        w /= norm(w) or 1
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
            distance = norm(w)
            w, alpha = w / (distance or 1), convex(alpha)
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
    alpha = convex(info["lam"])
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
        if norm(r) < NOISE or k > d or gains[i] <= NOISE * norm(r) * norm(A[i]):
            break
        Q, R = qr_insert(Q, R, A[i], k, which="col", rcond=0, check_finite=False)
        if R[k, k] == 0:  # the row adds nothing but rounding
            break
        rows = np.append(rows, i)
    return -r[:d], u
