"""Right and subtly wrong answers to the exercises of the mixability chapter."""

from math import exp, hypot, log

import numpy as np


def targets(weights, advice, eta, floor=0):
    pairs = list(zip(weights, advice, strict=True))
    sums = [sum(w * exp(-eta * (a - y) ** 2) for w, a in pairs) for y in (0, 1)]
    return tuple(-log(total + floor) / eta for total in sums)


def spherical(a, y):
    return 1 - (a if y else 1 - a) / hypot(a, 1 - a)


def by_bisection(weights, advice, balance=1, eta=1):
    """The action at which `balance` times the slack on 1 equals that on 0."""
    m = [-log(weights @ [exp(-eta * spherical(a, y)) for a in advice]) / eta for y in (0, 1)]
    low, high = 0, 1
    for _ in range(50):
        a = (low + high) / 2
        too_low = balance * (m[1] - spherical(a, 1)) < m[0] - spherical(a, 0)
        low, high = (a, high) if too_low else (low, a)
    return a


def rounded(advice, outcomes, s, eta=2, rounding=np.rint, peek=False):
    losses = (advice - outcomes[:, None]) ** 2
    logs = -eta * (losses.cumsum(axis=0) - (not peek) * losses)
    m0, m1 = (-np.logaddexp.reduce(logs - eta * (advice - y) ** 2, axis=1) / eta for y in (0, 1))
    return ((rounding(s * (1 + m0 - m1) / 2 + 1e-9) / s - outcomes) ** 2).sum()


def rounded_by_search(advice, outcomes, s):
    weights, paid, allowed = np.ones(advice.shape[1]), 0, np.arange(s + 1) / s
    for row, y in zip(advice, outcomes, strict=True):
        m0, m1 = targets(weights / weights.sum(), row, 2)
        paid += (allowed[np.abs(2 * allowed - 1 - m0 + m1 - 2e-9 / s).argmin()] - y) ** 2
        weights = weights / weights.sum() * np.exp(-2 * (row - y) ** 2)
    return paid


RIGHT = {
    "targets": [
        targets,
        lambda w, a, eta: -np.logaddexp.reduce(np.log(w) - eta * (a - [[0], [1]]) ** 2, 1) / eta,
    ],
    "witness": [by_bisection, lambda w, a: by_bisection(w, a, balance=5)],
    "rounded": [rounded, rounded_by_search],
    "violation": [
        lambda eta: [1e-30, 1.000001e-30],  # a dent far shallower than a float's rounding
        lambda eta: np.array([1, 1 - 1e-12]),
    ],
}

WRONG = {
    "targets": [
        lambda w, a, eta: targets(w, a, eta, floor=1e-15),
        lambda w, a, eta: targets(w, a, eta)[::-1],
        lambda w, a, eta: targets(np.ones_like(w) / len(w), a, eta),
    ],
    "witness": [
        lambda w, a: round(by_bisection(w, a), 2),
        lambda w, a: by_bisection(w, a, eta=4),
        lambda w, a: np.clip(by_bisection(w, a), 0.03, 0.97),
    ],
    "rounded": [
        lambda *game: rounded(*game, rounding=np.floor),
        lambda *game: rounded(*game, eta=1),
        lambda *game: rounded(*game, peek=True),
    ],
    "violation": [
        lambda eta: (0, 0.1),
        lambda eta: (0.5, 0.5 + 1e-15),
        lambda eta: (0, exp(-1000 / eta)),  # which underflows to 0
    ],
}
