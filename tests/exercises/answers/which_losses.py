"""Right and subtly wrong answers to the exercises of the mixable-losses chapter."""

from itertools import combinations
from math import acos, cos, dist, sqrt

import numpy as np


def by_dropping(m, most=50):
    """Level all the outcomes, drop those that would be negative, and level again."""
    wet = np.ones(len(m), bool)
    for _ in range(most):
        h = (2 + m[wet].sum()) / wet.sum()
        wet = m < h
    return np.maximum(h - m, 0) / 2


def on_a_grid(m, points):
    depths = np.maximum(np.linspace(m.min(), m.min() + 2, points)[:, None] - m, 0) / 2
    return depths[np.abs(depths.sum(axis=1) - 1).argmin()]


def levels(advice, outcomes, pour=by_dropping, slow=0.25, peek=False):
    losses = ((advice[:, :, None] - np.eye(3)) ** 2).sum(axis=-1)
    suffered = losses[np.arange(len(advice)), :, outcomes]
    totals = suffered.cumsum(axis=0) - (not peek) * suffered
    m = -np.logaddexp.reduce(-totals[..., None] - losses, axis=1)
    poured = np.array([pour(row - row.min()) for row in m])
    w = np.exp(-slow * (totals - totals.min(axis=1, keepdims=True)))
    mean = np.einsum("tk,tkd->td", w, advice) / w.sum(axis=1, keepdims=True)
    return [((a - np.eye(3)[outcomes]) ** 2).sum() for a in (poured, mean)]


def lopsided_by_bending(c, points=20_000):
    """From the curve of actions, with no Bayes risk."""
    a = np.linspace(0, 1, points)[1:-1]
    return (1 / (2 * a * (1 - a) * (c * a + 1 - a))).min()


def lopsided_at(c, p):
    return (p + c * (1 - p)) ** 3 / (2 * c**2 * p * (1 - p))


RIGHT = {
    "hellinger": [
        lambda a, y: dist((sqrt(a), sqrt(1 - a)), (sqrt(y), sqrt(1 - y))) ** 2 / 2,
        lambda a, y: 1 - cos(acos(sqrt(a)) - acos(sqrt(y))),
    ],
    "pour": [by_dropping, lambda m: on_a_grid(m, 20_001).tolist()],
    "levels": [levels, lambda advice, y: np.float32(levels(advice, y))],
    "lopsided": [lopsided_by_bending, lambda c: lopsided_at(c, c / (1 + sqrt(1 - c + c**2)))],
    "weighted_brier": [
        lambda stakes: min(2 / (a + b) for a, b in combinations(stakes, 2)),
        lambda stakes: 1.0005 / np.mean(sorted(stakes, reverse=True)[:2]),
    ],
}

WRONG = {
    "hellinger": [
        lambda a, y: dist((sqrt(a), sqrt(1 - a)), (sqrt(y), sqrt(1 - y))) / sqrt(2),
        lambda a, y: (sqrt(a) - sqrt(y)) ** 2,
        lambda a, y: 1 - sqrt(a * y + 1e-12) - sqrt((1 - a) * (1 - y) + 1e-12),
    ],
    "pour": [
        lambda m: by_dropping(m, most=2),
        lambda m: on_a_grid(m, 1001),
        lambda m: by_dropping(np.sort(m)),
    ],
    "levels": [
        lambda advice, y: levels(advice, y, peek=True),
        lambda advice, y: levels(advice, y, slow=0.5),
        lambda advice, y: levels(advice, y, pour=lambda m: np.exp(-m) / np.exp(-m).sum()),
    ],
    "lopsided": [
        lambda c: lopsided_at(c, np.linspace(0, 1, 101)[1:-1]).min(),
        lambda c: lopsided_at(c, c / (1 + c)),
        lambda c: round(lopsided_by_bending(c), 3),
    ],
    "weighted_brier": [
        lambda stakes: 2 / (stakes.max() + stakes.min()),
        lambda stakes: 1 / np.unique(stakes)[-2:].mean(),
        lambda stakes: 2 / stakes[-2:].sum(),
    ],
}
