"""The inputs on which the bits chapter's exercises are checked."""

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from ..cover._types import LabelArray, SequencePhi
from . import _records
from ._checker import Case


def _minority(y: LabelArray) -> float:
    """phi(y) = (the smaller of the two label counts) / n"""
    return (len(y) - abs(sum(y))) / (2 * len(y))


def _plus_ones(y: LabelArray) -> float:
    """phi(y) = (the number of +1 labels) / n"""
    return (len(y) + sum(y)) / (2 * len(y))


def _switches(y: LabelArray) -> float:
    """phi(y) = (the number of changes of label) / n"""
    return sum(1 for a, b in pairwise(y) if a != b) / len(y)


def _half_switches(y: LabelArray) -> float:
    """phi(y) = (the number of changes of label) / (2n)"""
    return _switches(y) / 2


def _ends_minus(y: LabelArray) -> float:
    """phi(y) = 1 if the last label is -1, else 0"""
    return float(y[-1] == -1)


def _starts_plus(y: LabelArray) -> float:
    """phi(y) = 1 if the first label is +1, else 0"""
    return float(y[0] == 1)


def _late_plus_ones(y: LabelArray) -> float:
    """phi(y) = |1 y[0] + 2 y[1] + ... + n y[n - 1] - 1| / (2n²)"""
    return abs(sum(t * label for t, label in enumerate(y, 1)) - 1) / (2 * len(y) ** 2)


def _step(z: list[int], t: int, size: float) -> SequencePhi:
    """A benchmark that one flip moves by `size`, and every other by at most half of that."""
    flipped = [*z[:t], -z[t], *z[t + 1 :]]
    values = {tuple(z): size / 2, tuple(flipped): -size / 2}

    def phi(y: LabelArray) -> float:
        return values.get(tuple(y), 0.0)

    phi.__doc__ = f"phi = {size / 2:.13g} on {z}, minus that on {flipped}, and 0 elsewhere"
    return phi


def benchmarks(rng: np.random.Generator) -> Iterator[Case]:
    named = (_minority, _ends_minus, _starts_plus, _switches, _half_switches, _plus_ones)
    for n, phi in product((2, 3, 1, 4, 5, 6), named):
        yield {"phi": phi, "n": n}
    for n in (1, 3, 4, 7):
        for t, z in product(range(n), ([-1] * n, [1] * n, rng.choice((-1, 1), n).tolist())):
            if n < 7 or t in (3, 6):
                yield {"phi": _step(z, t, 1 / n + 1e-8), "n": n}
        yield {"phi": _step([1] * n, 0, 1 / n + 1e-10), "n": n}


def prefixes(rng: np.random.Generator) -> Iterator[Case]:
    stable = (_minority, _plus_ones, _half_switches, _late_plus_ones)
    for n in (2, 3, 1, 4, 5, 7):
        for phi, t in product(stable, reversed(range(n))):
            yield {"phi": phi, "past": rng.choice((-1, 1), t).tolist(), "n": n}


def classes(rng: np.random.Generator) -> Iterator[Case]:
    yield {"F": np.array([[1, 1], [-1, -1]])}
    yield {"F": np.array([[1, 1, -1]])}
    yield {"F": np.array([[-1]])}
    yield {"F": np.array([[1, -1], [1, -1], [1, 1]])}
    for n, K in product(range(1, 9), (2, 3, 5)):
        yield {"F": rng.choice((-1, 1), (K, n))}
    yield {"F": np.array(list(product((-1, 1), repeat=4)))}
    yield {"F": rng.choice((-1, 1), (40, 8))}


def wishes(rng: np.random.Generator) -> Iterator[Case]:
    yield {"wish": np.array([0.0, 2, 2, 2]), "n": 2}
    yield {"wish": np.array([3.0, 3, 3, 3, 3, 3, 3, 0]), "n": 3}
    yield {"wish": np.array([-2.25, 7]), "n": 1}
    yield {"wish": np.array([5.0, 5, 5, 5]), "n": 2}
    yield {"wish": np.array([3e9, 2e9, 4e9, 5e9]), "n": 2}
    for n in range(1, 9):
        wish = rng.integers(0, 2 * n + 1, 2**n) / 2
        yield {"wish": np.where(rng.random(2**n) < 0.7 ** (n - 1), wish, n), "n": n}
        yield {"wish": rng.normal(0, n, 2**n), "n": n}
    wish = np.full(2**11, 1e6)
    wish[rng.integers(2**11)] = 0  # it pulls down an entry that is 11 flips away
    yield {"wish": wish, "n": 11}


def rain(rng: np.random.Generator) -> Iterator[Case]:
    y = 2 * _records.rain().outcomes.astype(int) - 1
    for days, k, h in [(6, 1, 2), (8, 0, 2), (12, 2, 6), (1, 0, 0), (2, 5, 4), (30, 1, 0)]:
        yield {"y": y[:days], "k": k, "h": h}
    yield {"y": y[1:21], "k": 3, "h": 2}  # it starts on a wet day
    yield {"y": y[200:260], "k": 2, "h": 30}  # a drought
    for k, h in [(0, 6), (2, 30), (10, 6)]:
        yield {"y": y, "k": k, "h": h}
