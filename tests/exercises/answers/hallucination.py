"""Right and subtly wrong answers to the exercises of the hallucination chapter."""

from collections import Counter
from fractions import Fraction
from itertools import chain, combinations_with_replacement, permutations, product
from math import comb, pi, sqrt

import numpy as np


def degrees(edges):
    return np.array([sum(v in edge for edge in edges) for v in range(len(edges) + 1)])


def with_thresholds(thresholds, xs, past, signs, sides=(1,)):
    def least(ys):
        says = [side * np.where(np.array(xs) >= at, 1, -1) for at in thresholds for side in sides]
        return min((each != ys).sum() for each in says)

    return (1 + least([*past, -1, *signs]) - least([*past, 1, *signs])) / 2


def by_best_on_the_rest(xs, past, signs):
    """q is ½ just when the best thresholds for the other points disagree on this one."""
    says = np.array([np.where(np.array(xs) > at, 1, -1) for at in [-np.inf, *xs]])
    fit = says @ [*past, 0, *signs]
    return np.mean(np.unique(says[fit == fit.max(), len(past)]) > 0)


def by_correlation(F, pool, n, draws=lambda pool, n: product(pool, repeat=n), best=np.max):
    signs = np.array(list(product((-1, 1), repeat=n)))
    return np.mean([best(F[:, xs] @ signs.T, axis=0) for xs in draws(pool, n)]) / 2


def by_recursion(F, pool, n, sums=0):
    if n == 0:
        return Fraction(int(max(sums)), 2)
    steps = [sums + y * F[:, x] for x in pool for y in (-1, 1)]
    return sum(by_recursion(F, pool, n - 1, each) for each in steps) / len(steps)


def by_intervals(real, pool, size=abs, ends=np.union1d):
    def share(x, low, high):
        return np.mean((low <= x) & (x <= high))

    intervals = combinations_with_replacement(ends(real, pool), 2)
    return max(size(share(real, *each) - share(pool, *each)) for each in intervals)


def by_running_sum(real, pool, merge=True):
    values = np.r_[real, pool]
    masses = np.r_[np.full(len(real), 1 / len(real)), np.full(len(pool), -1 / len(pool))]
    places = np.unique(values, return_inverse=True)[1] if merge else values.argsort().argsort()
    return np.ptp(np.bincount(places, masses).cumsum())


def by_reflection(n):
    return sum(comb(n, k) * Fraction(2 * (2 * k - n) - 1, 2**n) for k in range(n // 2 + 1, n + 1))


def by_states(n, start=0):
    states = Counter({(0, start): 1})  # the walk, and its highest point
    for _ in range(n):
        before, states = states, Counter()
        for ((at, top), count), step in product(before.items(), (-1, 1)):
            states[at + step, max(top, at + step)] += count
    return sum(top * count for (_, top), count in states.items()) / 2**n


RIGHT = {
    "chances": [
        lambda edges: degrees(edges) / (2 * len(edges)),
        lambda e: [Fraction(d, 2 * len(e)) for _, d in sorted(Counter(chain(*e)).items())],
    ],
    "playout": [
        by_best_on_the_rest,
        lambda xs, past, signs: with_thresholds([*xs, max(xs) + 1], xs, past, signs),
    ],
    "pool_price": [by_correlation, by_recursion],
    "distance": [by_intervals, by_running_sum],
    "threshold_price": [by_reflection, by_states],
}

WRONG = {
    "chances": [
        lambda edges: np.array(list(Counter(chain(*edges)).values())) / (2 * len(edges)),
        lambda edges: (degrees(edges) + 1) / (3 * len(edges) + 1),
        lambda edges: np.sort(degrees(edges))[::-1] / (2 * len(edges)),
    ],
    "playout": [
        lambda xs, past, signs: with_thresholds([*xs, 1], xs, past, signs),
        lambda xs, past, signs: by_best_on_the_rest(np.round(xs, 3), past, signs),
        lambda xs, past, signs: with_thresholds([*xs, np.inf], xs, past, signs, sides=(1, -1)),
    ],
    "pool_price": [
        lambda *game: by_correlation(*game, draws=permutations),
        lambda *game: by_correlation(*game, draws=combinations_with_replacement),
        lambda *game: by_correlation(*game, best=lambda sums, axis: np.abs(sums).max(axis)),
    ],
    "distance": [
        lambda real, pool: by_running_sum(real, pool, merge=False),
        lambda real, pool: by_intervals(real, pool, size=float),
        lambda real, pool: by_intervals(real, pool, ends=lambda real, pool: np.unique(pool)[::2]),
    ],
    "threshold_price": [
        lambda n: by_states(n, start=-1),
        lambda n: by_reflection(n) if n < 20 else sqrt(2 * n / pi) - 0.5,
        lambda n: by_reflection(n + 1),
    ],
}
