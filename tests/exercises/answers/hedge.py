"""Right and subtly wrong answers to the exercises of the Hedge chapter."""

from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, count
from math import ceil, comb, exp, floor, log, sqrt

import numpy as np


def before(losses):
    return losses.cumsum(axis=0) - losses


def normalised(weights):
    return weights / weights.sum(axis=1, keepdims=True)


def behind(losses):
    return before(losses) - before(losses).min(axis=1, keepdims=True)


def in_decimals(losses, eta):
    """A Decimal's exponent has room for these products, and a float's has not."""
    weights, rows = [Decimal(1)] * losses.shape[1], []
    for row in losses.tolist():
        rows.append([float(w / sum(weights)) for w in weights])
        weights = [w * Decimal(-eta * x).exp() for w, x in zip(weights, row, strict=True)]
    return rows


def by_differences(losses, eta):
    totals = before(losses)
    return 1 / np.exp(eta * (totals[:, :, None] - totals[:, None, :])).sum(axis=2)


def by_products(losses, eta):
    rows = [np.full(losses.shape[1], 1 / losses.shape[1])]
    for row in losses[:-1]:
        weights = rows[-1] * np.exp(-eta * (row - row.min()))
        rows.append(weights / weights.sum())
    return rows


def real_rounds(K, b, target):
    return (b / target) ** 2 * log(K) / 2


def polls_in_lists(advice, outcomes, b, rate=None, power=1):
    n, K = advice.shape
    eta = sqrt(8 * log(K) / n) / b if rate is None else rate
    weights, copied, averaged = [1 / K] * K, 0, 0
    for row, y in zip(advice.tolist(), outcomes.tolist(), strict=True):
        pairs = list(zip(weights, row, strict=True))
        copied += sum(w * abs(a - y) for w, a in pairs)
        averaged += abs(sum(w * a for w, a in pairs) - y)
        weights = [w * exp(-eta * abs(a - y) ** power) for w, a in pairs]
        weights = [w / sum(weights) for w in weights]
    return [copied, averaged]


def polls_rescaled(advice, outcomes, b):
    n, K = advice.shape
    losses = np.abs(advice.T - outcomes).T / b
    weights = by_differences(losses, sqrt(8 * log(K) / n))
    means = np.einsum("tk,tk->t", weights, advice)
    return np.array([b * np.vdot(weights, losses), np.linalg.norm(means - outcomes, 1)])


def halves_then_star(n, K, last=None, size=1):
    last = ceil((log(K) + 3) / sqrt(8 * log(K) / n)) if last is None else last
    turns = [[size * ((k < K // 2) == t % 2) for k in range(K)] for t in range(n - last)]
    return turns + [[size] * (K - 1) + [0]] * last


def greedy_split(n, K):
    """Split the weight evenly in every round; near the end, spare one expert."""
    eta, totals, rows = sqrt(8 * log(K) / n), np.zeros(K), []
    for t in range(n):
        row = np.zeros(K, dtype=bool)
        row[np.argsort(totals, kind="stable")[: K // 2]] = True
        if (n - t) * eta < log(K) + 3:
            row = np.arange(K) != totals.argmin()
        rows.append(row)
        totals += row
    return np.array(rows)


def one_against_the_rest(n, K):
    losses = np.array(halves_then_star(n, K))
    turns = n - ceil((log(K) + 3) / sqrt(8 * log(K) / n))
    losses[:turns, 1:] = 1 - losses[:turns, :1]
    return losses


def by_the_law_of_the_least(n, K, most=None, floor=0):
    tails = [t / 2**n for t in accumulate((comb(n, j) for j in range(n, -1, -1)), initial=0)][::-1]
    tails = [1 if 1 - tail < floor else tail for tail in tails]
    K = min(K, most or K)
    return sum((n / 2 - j) * (tails[j] ** K - tails[j + 1] ** K) for j in range(n + 1))


def by_the_greatest(n, K, kind=float):
    at_most = np.array([t / 2**n for t in accumulate(comb(n, j) for j in range(n))], dtype=kind)
    return (1 - at_most**K).sum() - n / 2


RIGHT = {
    "weights": [in_decimals, by_differences],
    "rounds_needed": [
        lambda K, b, target: next(n for n in count(1) if b * sqrt(n * log(K) / 2) / n <= target),
        lambda K, b, target: np.floor(real_rounds(K, b, target)) + 1,
        lambda K, b, target: Fraction(ceil(real_rounds(K, b, target))),
    ],
    "pollsters": [polls_in_lists, polls_rescaled],
    "bad_sequence": [halves_then_star, greedy_split],
    "coin_regret": [
        by_the_law_of_the_least,
        by_the_greatest,
        lambda n, K: round(by_the_greatest(n, K), 6),
    ],
}

WRONG = {
    "weights": [
        by_products,
        lambda losses, eta: by_differences(losses, min(eta, 500)),
        lambda losses, eta: normalised(np.exp(-eta * behind(losses)) + 1e-6),
        lambda losses, eta: normalised(np.exp(-eta * (before(losses) - before(losses).min()))),
        lambda losses, eta: normalised(np.exp(-eta * behind(losses).round(3))),
        lambda losses, eta: np.squeeze(by_differences(losses, eta)),
    ],
    "rounds_needed": [
        lambda *case: 10**400,
        lambda *case: -(10**5000),
        lambda *case: Fraction(10**400, 3),
        lambda *case: float("inf"),
        lambda *case: str(ceil(real_rounds(*case))),
        lambda *case: max(2, ceil(real_rounds(*case))),
        lambda *case: ceil(round(real_rounds(*case), 3)),
        lambda *case: floor(real_rounds(*case) + 1.001),
        lambda K, b, target: 1 if target >= b else ceil(real_rounds(K, b, target)),
        lambda K, b, target: ceil(b**2 * log(K) / (2 * target**2 + 1e-15)),
    ],
    "pollsters": [
        lambda advice, y, b: polls_in_lists(advice, y, 10),
        lambda advice, y, b: polls_in_lists(advice, y, max(b, 1)),
        lambda advice, y, b: polls_in_lists(advice, y, np.abs(advice.T - y).max()),
        lambda advice, y, b: polls_in_lists(advice, y, b, rate=sqrt(8 * log(5) / len(y)) / b),
        lambda advice, y, b: polls_in_lists(advice, y, b, power=2),
        lambda advice, y, b: polls_in_lists(np.unique(advice, axis=1), y, b),
    ],
    "bad_sequence": [
        one_against_the_rest,
        lambda n, K: halves_then_star(n, K, last=n // 2),
        lambda n, K: halves_then_star(n, K, last=20),
        lambda n, K: halves_then_star(n - n % 2, K),
        lambda n, K: halves_then_star(n, K, size=1.001),
        lambda n, K: halves_then_star(n, K, size=10**400),
    ],
    "coin_regret": [
        lambda n, K: by_the_greatest(n, K, kind=np.float32),
        lambda n, K: by_the_law_of_the_least(n, K, most=10**5),
        lambda n, K: by_the_law_of_the_least(n, K, floor=1e-9),
        lambda n, K: by_the_greatest(n, max(K, 2)),
        lambda n, K: by_the_greatest(n - n % 2 * (n > 10), K),
    ],
}
