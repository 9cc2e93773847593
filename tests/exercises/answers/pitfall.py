"""Right and subtly wrong answers to the exercises of the pitfall chapter."""

from fractions import Fraction
from itertools import product
from math import comb, nextafter

import numpy as np


def one_choice_for_both(cost):
    minus, plus = cost.mean(axis=2)[:, cost.sum(axis=(0, 2)).argmin()]
    return (1 + minus - plus) / 2


def star_by_walk(n):
    """Up to sign, the centre is one more fair label."""
    return Fraction(1, 2) - Fraction(n * 2**n - 2 * n * comb(n - 1, (n - 1) // 2), 2 ** (n + 2))


def star_by_convolution(n, leaves=None):
    law = np.ones(1)
    for _ in range(n - 1 if leaves is None else leaves):
        law = np.convolve(law, [0.5, 0.5])
    k = np.arange(len(law))
    return (1 - law @ np.minimum(k, len(law) - k)) / 2


def gap(xs, ys):
    pairs = list(zip(xs, ys, strict=True))
    return max([0] + [x for x, y in pairs if y < 0]), min([1] + [x for x, y in pairs if y > 0])


def by_enumeration(days, functions=4, follows=True):
    n = len(days) - 1
    ys = np.array(list(product((-1, 1), repeat=n)))
    xs = np.c_[np.full(2**n, days[0]), ys[:, :-1]] if follows else days[:-1]
    errors = [(ys != says).sum(axis=1) for says in (xs, 1, -1, -xs)[:functions]]
    table, qs = np.min(errors, axis=0).reshape((2,) * n), []
    for y in days[1:]:
        qs.append((1 + table[0].mean() - table[1].mean()) / 2)
        table = table[int(y > 0)]
    return qs


def by_correlation(F, n, sums=0, repeats=True, best=np.max):
    if n == 0 or F.shape[1] == 0:
        return best(sums) / 2
    return max(
        np.mean(
            [
                by_correlation(F if repeats else np.delete(F, j, 1), n - 1, s, repeats, best)
                for s in (sums + x, sums - x)
            ]
        )
        for j, x in enumerate(F.T)
    )


def by_axes(F, n, adaptive=True):
    errors = np.zeros(len(F))
    for _ in range(n):  # two more axes: an instance and a label
        errors = errors[..., None, None, :] + (F.T[:, None] != [[-1], [1]])
    value = errors.min(axis=-1)
    if not adaptive:
        return n / 2 - value.mean(axis=tuple(range(1, 2 * n, 2))).min()
    for _ in range(n):
        value = value.mean(axis=-1).min(axis=-1)
    return n / 2 - value


RIGHT = {
    "last_but_one": [
        lambda cost: (2 + min(map(sum, cost[0])) - min(map(sum, cost[1]))) / 4,
        lambda cost: 0.5 + np.min(cost @ [0.5, 0.5], axis=1) @ [0.5, -0.5],
    ],
    "star": [star_by_walk, star_by_convolution],
    "next_point": [
        lambda xs, ys: nextafter(gap(xs, ys)[0], 1),
        lambda xs, ys: np.array(gap(xs, ys)) @ [0.1, 0.9],
    ],
    "yesterday": [by_enumeration, lambda days: 1 - np.array(by_enumeration(-days))],
    "price": [by_correlation, by_axes],
}

WRONG = {
    "last_but_one": [
        one_choice_for_both,
        lambda cost: 0.5 + (cost[0] - cost[1]).mean(axis=1).min() / 2,
        lambda cost: 0.5 + (cost[0].min() - cost[1].min()) / 2,
    ],
    "star": [
        lambda n: star_by_convolution(n, leaves=n),
        lambda n: star_by_walk(n) if n < 20 else 0.5 - (n - (2 * n / np.pi) ** 0.5) / 4,
        lambda n: star_by_walk(max(n, 2)),
    ],
    "next_point": [
        lambda xs, ys: gap(xs, ys)[0] + 0.01,
        lambda xs, ys: gap(xs, ys)[1] - 1e-9,
        lambda xs, ys: round(sum(gap(xs, ys)) / 2, 8),
    ],
    "yesterday": [
        lambda days: by_enumeration(days, functions=3),
        lambda days: by_enumeration(days, follows=False),
        lambda days: np.maximum(by_enumeration(days), 0),
    ],
    "price": [
        lambda F, n: by_correlation(F, n, repeats=False),
        lambda F, n: by_correlation(F, n, best=lambda sums: np.abs(sums).max()),
        lambda F, n: by_axes(F, n, adaptive=False),
    ],
}
