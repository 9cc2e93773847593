"""Right and subtly wrong answers to the exercises of the portfolio chapter."""

from fractions import Fraction
from math import comb, prod

import numpy as np


def by_holdings(ratios, u):
    idle = busy = u
    for x in ratios:
        idle, busy = idle * x, busy.sum() * u * x
    return [idle.sum(), busy.sum()]


def turns(n, up, down):
    return [[up, down]] * (n // 2) + [[down, up]] * (n // 2)


def day_by_day(ratios, period, c, first=1, last=False, size=np.abs):
    n, K = ratios.shape
    held = np.full(K, 1 / K)
    for day, x in enumerate(ratios, first):
        held = held * x
        if day % period == 0 and (last or day < n + first - 1):
            held = np.full(K, (held.sum() - c * size(held - held.mean()).sum()) / K)
    return held.sum()


def by_stretches(ratios, period, c):
    growth = ratios[:period].prod(axis=0)
    if len(ratios) <= period:
        return growth.mean()
    fee = c * np.abs(growth - growth.mean()).mean()
    return (growth.mean() - fee) * by_stretches(ratios[period:], period, c)


def by_blossoms(ratios):
    """Keep the mean of the products that take stock 1 on j of the days."""
    means = np.ones(1)
    for t, (x, y) in enumerate(ratios, 1):
        j = np.arange(t + 1) / t
        means = j * x * np.append(0, means) + (1 - j) * y * np.append(means, 0)
    return means.mean()


def by_coefficients(ratios, more=1):
    n, sums = len(ratios), prod(np.polynomial.Polynomial(x) for x in ratios).coef
    return float(sum(Fraction(s) / ((n + more) * comb(n, j)) for j, s in enumerate(sums)))


def on_points(ratios, shares, weights=None):
    return np.average((ratios @ [shares, 1 - shares]).prod(axis=0), weights=weights)


X, WEIGHTS = np.polynomial.legendre.leggauss(20)
RIGHT = {
    "two_investors": [by_holdings, lambda x, u: (sum(u * prod(x)), prod(row @ u for row in x))],
    "losers": [lambda n: turns(n, 1.9, 0.5), lambda n: np.array(turns(n, 0.5, 0.99**2 * 2))],
    "seldom": [day_by_day, by_stretches],
    "exact_wealth": [by_blossoms, by_coefficients],
}
WRONG = {
    "two_investors": [
        lambda x, u: ((x**u).prod(), (x @ u).prod()),
        lambda x, u: (x[-1] @ u, (x @ u).prod()),
        lambda x, u: ((x * u).prod(axis=0).sum(), (x @ u).prod()),
    ],
    "losers": [
        lambda n: turns(n, 1.98, 0.5),
        lambda n: turns(n, 1.8, 0.5),
        lambda n: turns(n, 2, 0.45),
    ],
    "seldom": [
        lambda *game: day_by_day(*game, first=0),
        lambda *game: day_by_day(*game, last=True),
        lambda *game: day_by_day(*game, size=np.square),
    ],
    "exact_wealth": [
        lambda ratios: on_points(ratios, (np.arange(20_000) + 0.5) / 20_000),
        lambda ratios: on_points(ratios, (1 + X) / 2, WEIGHTS),
        lambda ratios: by_coefficients(ratios, more=0),
    ],
}
