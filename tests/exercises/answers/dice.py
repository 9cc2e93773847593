"""Right and subtly wrong answers to the exercises of the dice chapter."""

from fractions import Fraction
from functools import cache

import numpy as np


def by_equations(G):
    d = len(G)
    system = np.block([[np.eye(d), -np.ones((d, 1))], [np.ones(d), 0]])
    return np.linalg.solve(system, [*-G, 1])[:d]


def totals(targets, axes=None):
    d, axes = len(targets), range(targets.ndim) if axes is None else axes
    return [(d * targets.max(axis=t) - targets.sum(axis=t)).max() for t in axes]


def by_lines(targets):
    lines = [np.moveaxis(targets, t, -1).reshape(-1, len(targets)) for t in range(targets.ndim)]
    return max(sum(max(line) - line) for line in np.vstack(lines))


def level(G, steps=40):
    low, high = min(G), min(G) + 1
    for _ in range(steps):
        h = (low + high) / 2
        low, high = (h, high) if sum(max(h - g, 0) for g in G) < 1 else (low, h)
    return h


def level_by_dropping(G, passes=10):
    for _ in range(passes):
        h = (1 + sum(G)) / Fraction(len(G))
        G = [g for g in G if g < h]
    return h


def allowance(targets, pour=level):
    return pour([allowance(each, pour) for each in targets]) - 1 if np.ndim(targets) else targets


def months(days, pour=level_by_dropping, floor=0, longer=0):
    n = days.shape[1] + longer

    @cache
    def G(*counts):
        return n - max(counts) if sum(counts) == n else pour(after(counts)) - 1

    def after(counts):
        return [G(*sorted(each)) for each in (counts + np.eye(3, dtype=int)).tolist()]

    def regret(row):
        seen = [np.bincount(row[:t], minlength=3).tolist() for t in range(len(row) + 1)]
        q = [G(*sorted(seen[t])) + 1 - after(seen[t])[face] for t, face in enumerate(row)]
        return max(seen[-1]) - sum(max(each, floor) for each in q)

    return [regret(row) for row in days]


RIGHT = {
    "formula": [by_equations, lambda G: [(1 + sum(G - g)) / len(G) for g in G]],
    "undercut": [lambda targets: max(totals(targets)), by_lines],
    "clipping": [lambda d: np.r_[1e30, [2] * (d - 2), 0], lambda d: [-5] + [-4] * (d - 2) + [1e5]],
    "price": [lambda t: -allowance(t), lambda t: -allowance(t, level_by_dropping)],
    "months": [months, lambda days: np.array(months(days, pour=level))],
}

WRONG = {
    "formula": [
        lambda G: 1 / len(G) + np.median(G) - G,
        lambda G: by_equations(G).round(4),
        lambda G: 1 / 3 + G.mean() - G,
    ],
    "undercut": [
        lambda targets: max(totals(targets, axes=(0, -1))),
        lambda targets: np.mean(totals(targets)),
        lambda targets: max(totals(targets)) / len(targets),
    ],
    "clipping": [
        lambda d: [0] + [1] * (d - 2) + [10],
        lambda d: [0] + [0.5] * (d - 2) + [1e9],
        lambda d: [0] + [1] * (d - 2) + [np.inf],
    ],
    "price": [
        lambda t: -allowance(t, lambda G: level(G, steps=8)),
        lambda t: -allowance(t, lambda G: level_by_dropping(G, passes=2)),
        lambda t: -allowance(t.T),
    ],
    "months": [
        lambda days: months(days, floor=-np.inf),
        lambda days: months(days, longer=1),
        lambda days: months(days, pour=lambda G: level_by_dropping(G, passes=1)),
    ],
}
