"""Right and subtly wrong answers to the exercises of the bits chapter."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np


def cube(n):
    return np.array(list(product((-1, 1), repeat=n)), int).reshape(2**n, n)


def flips_between(n):
    return (n - cube(n) @ cube(n).T) // 2


def stable_by_pairs(phi, n, slack=1e-9):
    values = np.array([phi(y) for y in cube(n)])
    return np.abs(values[:, None] - values)[flips_between(n) == 1].max() <= 1 / n + slack


def stable_by_axes(phi, n, size=np.abs, first=0):
    table = np.reshape([phi(list(y)) for y in cube(n)], (2,) * n)
    return all(size(np.diff(table, axis=t)).max() - 1 / n < 1e-9 for t in range(first, n))


def q_by_futures(phi, past, n, centre=np.mean):
    futures = cube(n - len(past) - 1).tolist()
    return 0.5 + n / 2 * centre([phi([*past, -1, *z]) - phi([*past, 1, *z]) for z in futures])


def q_by_correlation(phi, past, n):
    return 0.5 - n * np.mean([z[0] * phi(np.r_[past, z]) for z in cube(n - len(past))])


def price_by_errors(F):
    n = F.shape[1]
    return Fraction(n, 2) - Fraction(int(sum((y != F).sum(axis=1).min() for y in cube(n))), 2**n)


def best_on(signs, F):
    return (signs @ F.T).max(axis=1).mean() / 2


def by_noisy_vote(y, k, h, before=1, tie=0.5):
    days = [before] * (k + 1) + y.tolist()
    moves = [days[t] * days[t - 1] for t in range(1, len(days))]
    counts, paid = Counter(), 0
    for t in range(k, len(moves)):
        key, move = tuple(moves[t - k : t]), moves[t]
        for j in range(h + 1):
            lead = counts[key, move] - counts[key, -move] + 2 * j - h
            paid += comb(h, j) / 2**h * (tie if lead == 0 else lead < 0)
        counts[key, move] += 1
    return paid, sum(min(counts[key, 1], counts[key, -1]) for key in {key for key, _ in counts})


def mistakes_of(guess, n):
    return [sum(abs((y[t] + 1) / 2 - guess(y[:t])) for t in range(n)) for y in cube(n)]


def relaxed(wish, n, passes):
    for _ in range(passes):
        wish = np.min([wish, *(wish[np.arange(2**n) ^ (1 << t)] + 1 for t in range(n))], axis=0)
    return wish


RIGHT = {
    "is_stable": [stable_by_pairs, stable_by_axes],
    "next_q": [q_by_futures, q_by_correlation],
    "price": [price_by_errors, lambda F: best_on(-cube(F.shape[1]), np.unique(F, axis=0))],
    "memory": [by_noisy_vote, lambda y, k, h: np.array(by_noisy_vote(-y, k, h, before=-1))],
    "cliff": [
        lambda n: mistakes_of(lambda past: len(past) and past[0] < 0, n),
        lambda n: np.array(mistakes_of(lambda past: (past > 0).all(), n)),
    ],
    "stabilise": [
        lambda wish, n: (wish + flips_between(n)).min(axis=1),
        lambda wish, n: relaxed(wish, n, passes=n).tolist(),
    ],
}

WRONG = {
    "is_stable": [
        lambda phi, n: stable_by_pairs(phi, n, slack=1e-6),
        lambda phi, n: stable_by_axes(phi, n, size=np.positive),
        lambda phi, n: stable_by_axes(phi, n, first=1),
    ],
    "next_q": [
        lambda *game: q_by_futures(*game, centre=np.median),
        lambda *game: round(q_by_futures(*game), 3),
        lambda phi, past, n: q_by_futures(phi, past[::-1], n),
    ],
    "price": [
        lambda F: best_on(np.random.default_rng(0).choice((-1, 1), (20_000, F.shape[1])), F),
        lambda F: best_on(cube(F.shape[1])[: 2 ** (F.shape[1] - 1)], F),
        lambda F: price_by_errors(F[:10]),
    ],
    "memory": [
        lambda *game: by_noisy_vote(*game, before=-1),
        lambda *game: by_noisy_vote(*game, tie=0),
        lambda y, k, h: by_noisy_vote(y, k, min(h, 6)),
    ],
    "cliff": [
        lambda n: mistakes_of(lambda past: past[0] > 0 if len(past) else 0.5, n),
        lambda n: np.add(mistakes_of(lambda past: (past > 0).all(), n), 0.01),
        lambda n: n * (cube(n).prod(axis=1) > 0),
    ],
    "stabilise": [
        lambda wish, n: relaxed(wish, n, passes=min(n, 8)),
        lambda wish, n: (wish - flips_between(n)).max(axis=1),
        lambda wish, n: relaxed(wish, n, passes=n).clip(0),
    ],
}
