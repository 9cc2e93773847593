"""Right and subtly wrong answers to the exercises of the protocol chapter."""

from collections import Counter
from fractions import Fraction
from functools import cache
from math import comb, pi, sqrt

import numpy as np


def exact_regret(weights, losses):
    paid = sum(Fraction(w) * Fraction(x) for w, x in zip(weights.flat, losses.flat, strict=True))
    return paid - min(sum(map(Fraction, column)) for column in losses.T.tolist())


def largest_regret_to_one_expert(weights, losses):
    return max(
        sum(w @ x - x[k] for w, x in zip(weights, losses, strict=True)) for k in each(losses)
    )


def each(losses):
    return range(losses.shape[1])


def leader_in_lists(losses, key=lambda total: total, most=None):
    totals, rows = [0.0] * losses.shape[1], []
    for row in losses.tolist():
        least = min(map(key, totals))
        leaders = [k for k, total in enumerate(totals) if key(total) == least][:most]
        rows.append([Fraction(k in leaders, len(leaders)) for k in each(losses)])
        totals = [total + x for total, x in zip(totals, row, strict=True)]
    return rows


def leader_by_closeness(losses):
    before = losses.cumsum(axis=0) - losses
    leaders = np.isclose(before, before.min(axis=1, keepdims=True))
    return leaders / leaders.sum(axis=1, keepdims=True)


def alternating(n, first, size=1):
    return [first, *([0, size] if t % 2 else [size, 0] for t in range(1, n))]


def patterns(wet, d):
    padded = "0" * d + "".join(map(str, wet))
    return [padded[t : t + d] for t in range(len(wet))]


def by_counting(wet, seen_before, tie=Fraction(1, 2), unseen=Fraction(1, 2)):
    counts, paid = Counter(), 0
    for pattern, today in zip(seen_before, wet.tolist(), strict=True):
        dry, rainy = counts[pattern, 0], counts[pattern, 1]
        chance = unseen if dry == rainy == 0 else tie if dry == rainy else int(rainy > dry)
        paid += abs(today - chance)
        counts[pattern, today] += 1
    return [sum(min(counts[p, 0], counts[p, 1]) for p in set(seen_before)), paid]


def by_walks(wet, d):
    """Each pattern's days make a walk, and the leader pays ½ extra whenever it leaves 0."""
    codes = np.convolve(wet, [0, *2 ** np.arange(d)])[: len(wet)]
    best = ties = 0
    for code in np.unique(codes):
        days = wet[codes == code]
        best += min(days.sum(), len(days) - days.sum())
        ties += 1 + np.count_nonzero((2 * days - 1).cumsum()[:-1] == 0)
    return np.array([best, best + ties / 2])


def value_on_a_grid(n, points=4001, moves=((0, 1), (1, 0), (0, 0), (1, 1))):
    w = np.linspace(0, 1, points)

    @cache
    def to_come(left, one, two):
        if left == 0:
            return -min(one, two)
        costs = [w * a + (1 - w) * b + to_come(left - 1, one + a, two + b) for a, b in moves]
        return np.max(costs, axis=0).min()

    return to_come(n, 0, 0)


RIGHT = {
    "regret": [exact_regret, largest_regret_to_one_expert],
    "fair_leader": [leader_in_lists, leader_by_closeness],
    "trap": [
        lambda n: alternating(n, [1e-300, 0]),  # a lead that a float's sum would lose
        lambda n: alternating(n, [1, Fraction(2, 3)]),
        lambda n: np.array(alternating(n, [0.5, 0]), dtype=np.float32)[:, ::-1],
    ],
    "memory": [lambda wet, d: by_counting(wet, patterns(wet, d)), by_walks],
    "value": [
        value_on_a_grid,
        lambda n: Fraction(n * comb(n - 1, (n - 1) // 2), 2**n),
        lambda n: round(n * comb(n - 1, (n - 1) // 2) / 2**n, 3),
    ],
}

WRONG = {
    "regret": [
        lambda w, x: abs(exact_regret(w, x)),
        lambda w, x: round(float(exact_regret(w, x)), 4),
        lambda w, x: (w * x).sum() - x[:, w[-1].argmax()].sum(),
        lambda w, x: (w * x).sum() - x[:, :5].sum(axis=0).min(),
        lambda w, x: r if abs(r := exact_regret(w, x)) > 1e-5 else 0,
    ],
    "fair_leader": [
        lambda losses: leader_in_lists(losses, key=lambda total: round(total, 2)),
        lambda losses: leader_in_lists(losses, key=lambda total: min(total, 100)),
        lambda losses: leader_in_lists(losses, most=2),
        lambda losses: np.squeeze(leader_by_closeness(losses)),
    ],
    "trap": [
        lambda n: alternating(n, [0.5, 0], size=0.99),
        lambda n: alternating(n, [0, 0.5]),
        lambda n: alternating(n + n % 2, [0.5, 0]),
        lambda n: alternating(n, [0.5, 0], size=1 + 1e-9),
        lambda n: alternating(n, [10**400, 0]),
        lambda n: np.array(alternating(n, [0.5, 0])).astype(str),
    ],
    "memory": [
        lambda wet, d: by_counting(wet, patterns(wet, d), unseen=0),
        lambda wet, d: by_counting(wet, patterns(wet, d), tie=1),
        lambda wet, d: by_counting(wet, patterns(wet, min(d, 8))),
        lambda wet, d: by_counting(wet, patterns(wet, max(d, 1))),
        lambda wet, d: by_counting(wet, [p.count("1") for p in patterns(wet, d)]),
        lambda wet, d: by_counting(wet, [tuple(wet[max(t - d, 0) : t]) for t in range(len(wet))]),
    ],
    "value": [
        lambda n: value_on_a_grid(n, points=5),
        lambda n: max(0.5, sqrt(n / (2 * pi))),
        lambda n: value_on_a_grid(min(n, 6)),
        lambda n: round(value_on_a_grid(n), 2),
    ],
}
