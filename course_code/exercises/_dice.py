"""Exercises of the dice chapter."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from .._types import Array
from ..cover._types import LabelArray
from ..cover.dice import face_probabilities, water_fill
from ._checker import Case, Exercise
from ._feedback import show
from ._records import rain_levels


def _allowances(rng: np.random.Generator) -> Iterator[Case]:
    for G in ([0, 0.5], [1, 1, 2], [0, 0.5, 2], [3, 0, 0.25, 0.75], [0, 0, 0], [0, 1e6, -5]):
        yield {"G": np.array(G, dtype=float)}
    for d in [*range(2, 9)] * 4:
        yield {"G": rng.integers(-4, 8, d) / 4}
    yield {"G": np.array([0, 1e-5, 0])}
    yield {"G": 1e4 + rng.random(30)}


def _clipped(G: Array) -> Array:
    q = np.maximum(face_probabilities(G, 1), 0)
    return q / q.sum(axis=-1, keepdims=True)


def _targets(rng: np.random.Generator) -> Iterator[Case]:
    yield {"targets": np.array([1.0, 1, 2])}
    for n in (1, 2, 3, 4):
        for d in (2, 3, 4):
            yield {"targets": rng.integers(0, n + 2, (d,) * n).astype(float)}
    yield {"targets": np.full((3, 3), -2.0)}
    yield {"targets": np.array([[0.0, 0], [0, 1e6]])}
    yield {"targets": np.array([-3000.5, -3000, 0])}
    for t in range(4):  # only label t matters much
        yield {"targets": np.moveaxis(rng.random((3,) * 4) / 4 + [0, 0.7, 0.9], -1, t)}
    for d, spread in product((5, 7), (0.05, 0.5)):
        yield {"targets": rng.normal(0, spread, (d, d))}


def _undercuts(targets: Array, total: Callable[..., Array] = np.sum) -> Array:
    """For each label, the most by which its faces undercut the worst of them."""
    gaps = (targets.max(axis=t, keepdims=True) - targets for t in range(targets.ndim))
    return np.array([total(gap, axis=t).max() for t, gap in enumerate(gaps)])


def _price(targets: Array) -> float:
    for _ in range(targets.ndim):
        targets = water_fill(targets)[1]
    return -float(targets)


def _judge_clipping(result: Any, d: int) -> str | None:
    heights = np.asarray(result, dtype=float)
    if heights.shape != (d,) or not np.isfinite(heights).all():
        return f"you return {show(result)}, which is not {d} finite targets"
    # In fractions, since a good answer may mix huge targets with small ones.
    G = np.array([Fraction(height) for height in heights.tolist()])
    shortfall = (G + water_fill(G)[0]).min() - (G + _clipped(G)).min()
    wanted = Fraction(99, 100) - Fraction(1, d - 1)
    if shortfall < wanted - Fraction(1, 10**7):
        return (
            f"on your targets {show(heights)}, clipping costs {show(float(shortfall), 7)} more "
            f"than water-filling; it must cost at least {show(float(wanted), 7)} more"
        )
    return None


def _months(rng: np.random.Generator) -> Iterator[Case]:
    days = rain_levels().outcomes.astype(int)
    for m, n in [(1, 3), (4, 3), (3, 1), (2, 2), (6, 6), (1, 11), (48, 30)]:
        yield {"days": days[: m * n].reshape(m, n)}
    yield {"days": days[None, 210:220]}  # a drought: two faces never come up


def _clipped_step(G: Array) -> tuple[Array, Array]:
    return _clipped(G), G.mean(axis=-1)


def _water_on_means(G: Array) -> tuple[Array, Array]:
    return water_fill(G)[0], G.mean(axis=-1)


def _regrets(days: LabelArray, step: Callable[[Array], tuple[Array, Array]] = water_fill) -> Array:
    """Each row's regret. G[a, b] is the allowance after a of face 1 and b of face 2."""
    m, n = days.shape
    a, b = np.indices((n + 1, n + 1))
    G = n - np.maximum(np.maximum(a, b), n - a - b).astype(float)
    ones, twos = (days == 1).sum(axis=1), (days == 2).sum(axis=1)
    regrets = np.zeros(m) - G[ones, twos]
    for face in days.T[::-1]:
        q, G = step(np.stack([G[:-1, :-1], G[1:, :-1], G[:-1, 1:]], axis=-1))
        ones, twos = ones - (face == 1), twos - (face == 2)
        regrets += 1 - q[ones, twos, face]
    return regrets


EXERCISES = {
    "formula": Exercise(
        cases=_allowances,
        solution=lambda G: face_probabilities(G, 1),
        mistakes={
            "a face with a lower target needs more probability.": (
                lambda G: face_probabilities(-G, 1)
            ),
            "return the negative entries as they are; do not clip them.": _clipped,
        },
        hint="q[i] + G[i] is the same for every face, and the entries of q sum to 1.",
    ),
    "undercut": Exercise(
        cases=_targets,
        solution=lambda targets: _undercuts(targets).max(),
        mistakes={
            "let each of the n labels vary in turn, not only the last.": (
                lambda targets: _undercuts(targets)[-1]
            ),
            "that is the largest single gap, which is the test for bits. Add up the gaps of all "
            "the faces.": lambda targets: _undercuts(targets, np.max).max(),
            "measure down from the largest target, not up from the least.": (
                lambda targets: _undercuts(-targets).max()
            ),
        },
        hint="along each axis, subtract the targets from their maximum, and sum along that axis.",
    ),
    "price": Exercise(
        cases=_targets,
        solution=_price,
        mistakes={
            "that is the price of a stable benchmark. Where a face stands above the water, the "
            "true price is higher.": lambda targets: (
                targets.ndim * (1 - 1 / len(targets)) - targets.mean()
            ),
            "the price is what must be added: minus the allowance at the start.": (
                lambda targets: -_price(targets)
            ),
        },
        hint="replace the last axis by its water level less 1, until one number is left.",
        tolerance=1e-4,  # bisection is a fair method
    ),
    "clipping": Exercise(
        cases=lambda rng: ({"d": d} for d in (3, 4, 5, 6, 10, 40)),
        judge=_judge_clipping,
        mistakes={
            "when the low targets are all equal, clipping and water-filling both share equally "
            "among them. Make one lower than the rest.": lambda d: [0] * (d - 1) + [1000],
            "here clipping, like water-filling, puts everything on the lowest face. Give the "
            "formula a reason to play the others.": lambda d: [0] + [1000] * (d - 1),
        },
        hint="a face that water-filling ignores still moves the formula's mean.",
    ),
    "months": Exercise(
        cases=_months,
        solution=_regrets,
        mistakes={
            "that is the clipped formula. Pour water over the allowances.": (
                lambda days: _regrets(days, _clipped_step)
            ),
            "the allowance of a prefix is the water level less 1, not the mean over the faces.": (
                lambda days: _regrets(days, _water_on_means)
            ),
            "return the regret: subtract the mistakes of each row's best face.": (
                lambda days: _regrets(days) + (days[..., None] != np.arange(3)).sum(1).min(1)
            ),
        },
        hint="an allowance depends only on the three counts so far. Work backwards over those "
        "once, and then follow each row.",
    ),
}
