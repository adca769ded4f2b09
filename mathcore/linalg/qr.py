"""A = QR by Householder reflections (Golub and Van Loan, Matrix Computations, section 5.2)."""

from dataclasses import dataclass

import numpy as np

from mathcore.linalg.entries import MAX_TAUGHT_SIDE, check_overflow, floats
from mathcore.linalg.lapack import lapack_step, ldexp, length, scale_exponents, without_noise
from mathcore.linalg.matrix import Matrix
from mathcore.linalg.triangular import Factorisation, substitute
from mathcore.numerics.arrays import Array
from mathcore.steps import Marked
from mathcore.worked import Calculation, Step, short_repr


@short_repr()
@dataclass(frozen=True)
class QR(Factorisation):
    """Q has orthonormal columns; R is upper triangular, with no negative number on its diagonal."""

    Q: Matrix
    R: Matrix

    def _substituting(self, b: Matrix) -> Calculation[Matrix]:
        inner = min(self.R.shape)
        right = self.Q[:, :inner].H @ b
        return (yield from substitute(self.R[:inner, :], right, "Rx = Qᵀb", "x", lower=False))


def decompose(a: Matrix, full: bool = False) -> Calculation[QR]:
    array = floats(a.array)
    if max(a.shape) > MAX_TAUGHT_SIDE or array.dtype == complex:
        yield lapack_step("It clears one column at a time with Householder reflections.")
        q, r = np.linalg.qr(array, "complete" if full else "reduced")
    else:
        text = (
            "A reflection keeps lengths and angles. One for each column will make A triangular, "
            "which gives R; the reflections multiplied together give Q."
        )
        method = "Householder reflections in floating point"
        yield Step("Start from A", text, "A = $a", {"a": a}, method=method)
        q, r = yield from _reflect(array)
        if not full:
            q, r = q[:, : min(a.shape)], r[: min(a.shape)]
    signs = np.ones(len(r))
    signs[np.flatnonzero(r.diagonal().real < 0)] = -1
    for factor, by in ((q, signs), (r, signs[:, None])):
        factor *= by
        factor += 0.0  # turns -0.0 into 0.0
    result = QR(Matrix.wrap(q), Matrix.wrap(check_overflow(r)), a=a)
    text = "Q is the product of the reflections, in order, and R is what they left of A."
    if q.shape[1] < a.shape[0]:
        text += " R’s rows of zeros are dropped, with the columns of Q that they would multiply."
    if signs.min() < 0:
        text += (
            " Where R’s diagonal was negative, that row of R and that column of Q both change "
            "sign, which leaves their product alone."
        )
    yield Step("Collect the factors", text, r"Q = $Q \qquad R = $R", result.named)
    return result


def _reflect(array: Array) -> Calculation[tuple[Array, Array]]:
    # Columns are scaled by powers of two, so that no sum overflows or underflows.
    scales = scale_exponents(array, 0)
    q, r = np.eye(len(array)), ldexp(array, scales)
    for k in range(min(len(array) - 1, array.shape[1])):
        x = r[k:, k].copy()
        if not x[1:].any():
            text = "It already holds only zeros below the diagonal."
            yield Step("Column $k needs no reflection", text, values={"k": k + 1})
            continue
        target = -np.copysign(length(x), x[0])
        v = np.r_[x[0] - target, x[1:]]
        unit = v / length(v)
        for block in (r[k:, k:], q.T[k:]):
            sizes = abs(block) + 2 * np.outer(abs(unit), abs(unit) @ abs(block))
            block[:] = without_noise(block - 2 * np.outer(unit, unit @ block), sizes / 2)
        r[k, k], r[k + 1 :, k] = target, 0
        after = Matrix.wrap(check_overflow(ldexp(r, -scales)))
        x, v = (check_overflow(ldexp(each, -scales[0, k])) for each in (x, v))
        vectors = {"x": Matrix.wrap(x), "v": Matrix.wrap(v)}
        yield Step(
            "Reflect column $k",
            "From the diagonal down, the column is x, of length $size. Adding that length to its "
            "first entry, with the same sign, gives v. The mirror at right angles to v sends x "
            "onto the first axis, and the later columns are reflected with it.",
            r"x = $x \qquad v = $v \qquad H_{$k} = I - \frac{2 v v^{\mathsf{T}}}{v^{\mathsf{T}} v}"
            r" \qquad $after",
            {"k": k + 1, "size": abs(after[k, k]), **vectors, "after": Marked(after, (k, k))},
        )
    return q, ldexp(r, -scales)
