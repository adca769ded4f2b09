"""A sparse matrix's fill-in, and one factorisation reused while the matrix drifts."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import splu

from mathcore.errors import InputError
from mathcore.linalg.entries import floats
from mathcore.numerics.arrays import Array
from mathcore.optimise.conjugate import Solution, conjugate_gradient, symmetric
from mathcore.params import Domain, Option, Param
from mathcore.worked import Calculation, Step, Table, calculation, short_repr

PATTERN = Option(
    "pattern",
    "Matrix",
    {"grid": "Heat in a plate", "arrow": "A hub with spokes", "random": "A random network"},
)
ORDERING = Option(
    "ordering",
    "Order of elimination",
    {
        "natural": "As given",
        "cuthill-mckee": "Reverse Cuthill–McKee",
        "minimum-degree": "Minimum degree",
    },
)
SIZE = Param("size", "n", "Unknowns", Domain(4, 2500, whole=True), 64, (9, 400))
SYSTEMS = Param("systems", "m", "Systems to solve", Domain(1, 20, whole=True), 8, (1, 20))
DRIFT = Param("drift", r"\delta", "Change each time", Domain(0, 0.5), 0.02, (0, 0.2))
MAX_TANGLED = 500  # unknowns, for the patterns whose factor can be nearly full
MAX_ITERATIONS = 1000  # for one system
MAX_WORK = 1.2e9  # multiplications, for the whole sequence
_ITERATION_COST = 40_000  # the multiplications that take as long as an iteration's overhead


def example_matrix(pattern: str, size: int, seed: int = 1) -> Any:
    """A network's Laplacian, with a little added to the diagonal to make it positive definite."""
    size = int(SIZE.check(size))
    if PATTERN.check(pattern) != "grid" and size > MAX_TANGLED:
        raise InputError("size", f"This matrix can have at most {MAX_TANGLED} unknowns.")
    nodes, width = np.arange(1, size), math.isqrt(size)
    if pattern == "grid":
        across, down = nodes[nodes % width > 0], nodes[nodes >= width]
        ends = np.r_[across, down], np.r_[across - 1, down - width]
    elif pattern == "arrow":
        ends = np.r_[nodes, nodes[1:]], np.r_[nodes * 0, nodes[1:] - 1]
    else:
        ends = np.r_[nodes, nodes], np.random.default_rng(seed).integers(np.r_[nodes, nodes])
    links = sparse.csr_array((np.ones(len(ends[0])), ends), shape=(size, size))
    links = links + links.T
    return sparse.diags_array(links.sum(axis=0) + 0.05) - links


@short_repr("entries", "fill_in")
class Factor:
    """A = L D Lᵀ with the unknowns reordered: Cholesky's factorisation without square roots."""

    def __init__(self, a: Any, ordering: str) -> None:
        order: Array = np.arange(a.shape[0])
        if ORDERING.check(ordering) == "cuthill-mckee":
            order = reverse_cuthill_mckee(a, symmetric_mode=True)
        refusal = InputError("a", "A is not positive definite. Make its diagonal larger.")
        try:
            self._lu = splu(
                a[order][:, order].tocsc(),
                permc_spec="MMD_AT_PLUS_A" if ordering == "minimum-degree" else "NATURAL",
                diag_pivot_thresh=0,
                options={"SymmetricMode": True},
            )
        except RuntimeError:
            raise refusal from None
        is_pivoted = (self._lu.perm_r != self._lu.perm_c).any()
        if is_pivoted or (self._lu.U.diagonal() <= 1e-14 * a.diagonal().min()).any():
            raise refusal
        self._before, self._after = order, np.argsort(order)
        order = order[np.argsort(self._lu.perm_c)]
        self.kept = sparse.tril(a[order][:, order])
        self.lower = sparse.csc_array(self._lu.L)
        self.entries = int(self.lower.nnz)
        self.fill = self.lower.astype(bool) > self.kept.astype(bool)
        self.fill_in = int(self.fill.nnz)
        self.work = int((np.diff(self.lower.indptr).astype(np.int64) ** 2).sum() // 2)

    def solve(self, b: Array) -> Array:
        return np.asarray(self._lu.solve(b[self._before])[self._after])


@short_repr("factor", "work")
@dataclass(frozen=True)
class FactorReuse:
    a: Any
    factor: Factor
    plain: list[Solution]
    reused: list[Solution]

    @property
    def work(self) -> dict[str, int]:
        """Roughly how many multiplications each way of solving the sequence takes."""
        each, solve = int(self.a.nnz) + 5 * self.a.shape[0], 2 * self.factor.entries
        return {
            "plain": each * sum(run.iterations for run in self.plain),
            "reused": self.factor.work + (each + solve) * sum(r.iterations for r in self.reused),
            "refactored": (self.factor.work + solve) * len(self.reused),
        }


@calculation
def reuse_factor(
    a: Any, ordering: str = "natural", systems: int = 8, drift: float = 0.02, seed: int = 1
) -> Calculation[FactorReuse]:
    """Solve a sequence of systems with and without the first matrix's factor as preconditioner."""
    systems, drift = int(SYSTEMS.check(systems)), DRIFT.check(drift)
    a = sparse.csr_array(floats(symmetric(a)))
    size = a.shape[0]
    yield Step(
        "Count the entries",
        "Only $entries of the $cells entries are not 0. An iteration of conjugate gradient needs "
        "just one product Ap, which touches no others.",
        values={"entries": a.nnz, "cells": size**2},
        method="Preconditioned conjugate gradient",
    )
    factors = {name: Factor(a, name) for name in ORDERING.choices}
    factor = factors[ORDERING.check(ordering)]
    yield _factor_step(factors, factor)
    random = np.random.default_rng(seed)
    solve = partial(conjugate_gradient, b=random.standard_normal(size), iterations=MAX_ITERATIONS)
    result = FactorReuse(a, factor, [], [])
    for number in range(systems):
        result.plain.append(solve(a))
        result.reused.append(solve(a, precondition=factor.solve))
        yield _system_step(number, result.plain[-1], result.reused[-1])
        count = sum(run.iterations for run in (*result.plain, *result.reused))
        spent = result.work["plain"] + result.work["reused"] + count * _ITERATION_COST
        if number + 1 < systems and spent > MAX_WORK:
            text = "The limit on work is reached, so the remaining systems are left unsolved."
            yield Step("Stop", text, outcome="not-converged")
            break
        a = _drifted(a, random.uniform(-drift, drift, size))
    return result


def _drifted(a: Any, changes: Array) -> Any:
    """Each link changes by about the mean of its ends' shares; A stays positive definite."""
    entries = a.tocoo()
    if (entries.data[entries.row != entries.col] <= 0).all() and (a.sum(axis=0) > 0).all():
        # A network: change each link's strength, and keep each row's sum.
        links = sparse.triu(a, 1).tocoo()
        links.data = links.data * (changes[links.row] + changes[links.col]) / 2
        change = links + links.T
        return sparse.csr_array(a + change - sparse.diags_array(change.sum(axis=0)))
    scale = sparse.diags_array(np.sqrt(1 + changes))
    return sparse.csr_array(scale @ a @ scale)


def _factor_step(factors: dict[str, Factor], chosen: Factor) -> Step:
    rows = [[ORDERING.choices[name], f.entries, f.fill_in, f.work] for name, f in factors.items()]
    return Step(
        "Factorise once",
        "Eliminating an unknown links all its neighbours to each other, so the factor L has "
        "entries where A had zeros. This is fill-in, and it depends on the order. Here: $fill.",
        r"P A P^{\mathsf{T}} = L D L^{\mathsf{T}}",
        {"fill": chosen.fill_in},
        Table(["Order", "Entries in L", "Fill-in", "Multiplications"], rows),
    )


def _system_step(number: int, plain: Solution, reused: Solution) -> Step:
    text = "The factor belongs to this very matrix, so it solves the system at once."
    if number:
        text = (
            "The matrix has changed, so the old factor solves it only nearly. Use it as a "
            "preconditioner: in each iteration, solve with it to turn the residual r into a "
            "better direction z."
        )
    counts = {"number": number + 1, "reused": reused.iterations, "plain": plain.iterations}
    return Step(
        "System $number",
        text + " Iterations: $reused with the factor, $plain without. The residual is $residual.",
        r"\mathbf{z} = A_1^{-1} \mathbf{r}",
        counts | {"residual": reused.residuals[-1]},
        outcome="" if reused.outcome == "ok" else reused.outcome,
        state=number,
    )
