"""Right and subtly wrong answers to the exercises of the mix-loss chapter."""

from decimal import Decimal
from itertools import combinations_with_replacement, product
from math import comb, log

import numpy as np


def mix_in_decimals(weights, losses):
    return -sum(Decimal(w) * (-Decimal(x)).exp() for w, x in zip(weights, losses, strict=True)).ln()


def mix_from(shift):
    return lambda w, x: shift(x) - np.log(w @ np.exp(shift(x) - x))


def bayes_in_decimals(advice, outcomes, prior):
    weights, forecasts = np.array([Decimal(p) for p in prior]), []
    for row, y in zip(advice, outcomes, strict=True):
        row = np.array([Decimal(a) for a in row])
        forecasts.append(weights @ row / weights.sum())
        weights = weights * (row if y else 1 - row)
    return forecasts


def bayes_in_logs(advice, outcomes, prior, floor=-np.inf, smoothing=0):
    given = np.log(np.where(outcomes[:, None], advice, 1 - advice) + smoothing)
    logs = np.log(prior) + given.cumsum(axis=0) - given
    logs -= np.logaddexp.reduce(logs, axis=1, keepdims=True)
    return (np.exp(np.maximum(logs, floor)) * advice).sum(axis=1)


def spells(first, second, low=0.01):
    return [[low, 1 - low]] * (first + second), [1] * first + [0] * second


def spare_to(promises, share, limit=1):
    needed = np.exp(-promises)
    return needed + (1 - needed.sum()) * share(needed) if needed.sum() <= limit else ()


def pairs_by_rounds(advice, outcomes, pairs=combinations_with_replacement, blend=np.mean):
    ij = list(pairs(range(advice.shape[1]), 2))
    given = np.where(outcomes[:, None], blend(advice[:, ij], -1), 1 - blend(advice[:, ij], -1))
    weights, total = np.full(len(ij), 1 / len(ij)), 0
    for row in given:
        total -= log(weights @ row)
        weights = weights * row / (weights @ row)
    return total


def pairs_from_a_square(advice, outcomes):
    given = np.abs(advice + outcomes[:, None] - 1)
    logs = np.log((given[:, None] + given[..., None]) / 2).sum(axis=0)
    kept = logs[np.tril_indices(len(logs))]
    return log(len(kept)) - np.logaddexp.reduce(kept)


def shtarkov(advice, n, best=max, first=0):
    ways = range(first, n + 1)
    return log(sum(comb(n, k) * best([a**k * (1 - a) ** (n - k) for a in advice]) for k in ways))


RIGHT = {
    "mix": [mix_in_decimals, lambda w, x: -np.logaddexp.reduce(np.log(w) - x)],
    "underflow": [lambda target: spells(170, 500), lambda target: spells(250, 750, low=0.02)],
    "bayes": [bayes_in_decimals, bayes_in_logs],
    "prior_for": [
        lambda c: spare_to(c, lambda needed: 1 / len(needed)),
        lambda c: spare_to(c, lambda needed: np.eye(len(needed))[0]),
    ],
    "pairs": [pairs_by_rounds, pairs_from_a_square],
    "value": [
        lambda advice, n: shtarkov([Decimal(a) for a in advice], n),
        lambda advice, n: round(shtarkov(advice.tolist(), n), 6),
    ],
}

WRONG = {
    "mix": [
        mix_from(np.max),
        mix_from(lambda x: max(x.min(), 0)),
        lambda w, x: mix_from(np.min)(w + 1e-12, x),
        lambda w, x: mix_from(np.min)(w, np.minimum(x, 1000)),
    ],
    "underflow": [
        lambda target: spells(150, 850),
        lambda target: spells(200, 300),
        lambda target: spells(200, 800, low=0.001),
        lambda target: spells(200, 801),
    ],
    "bayes": [
        lambda a, y, prior: bayes_in_logs(a, y, prior, floor=-10),
        lambda a, y, prior: bayes_in_logs(a, y, prior, smoothing=1e-9),
        lambda a, y, prior: bayes_in_logs(a, y, np.ones_like(prior)),
    ],
    "prior_for": [
        lambda c: spare_to(c, lambda needed: 1 / len(needed), limit=1.001),
        lambda c: spare_to(c, lambda needed: 1 / len(needed), limit=0.999),
        lambda c: np.round(spare_to(c, lambda needed: needed / needed.sum()), 12),
    ],
    "pairs": [
        lambda a, y: pairs_by_rounds(a, y, pairs=lambda ks, r: product(ks, repeat=r)),
        lambda a, y: pairs_by_rounds(a, y, blend=lambda x, axis: np.sqrt(x.prod(axis))),
        lambda a, y: pairs_by_rounds(a[:1000], y[:1000]),
    ],
    "value": [
        lambda advice, n: shtarkov(advice, n, best=sum),
        lambda advice, n: shtarkov(advice, n, first=1),
        lambda advice, n: shtarkov([advice.min(), advice.max()], n),
    ],
}
