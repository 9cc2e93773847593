"""Right and subtly wrong answers to the exercises of the relaxations chapter."""

from functools import cache

import numpy as np


def by_candidates(first, second, weights=(0, 1)):
    even = [w for w in [(1 + second - first) / 2] if 0 <= w <= 1]
    needed, w = min((max(w + first, 1 - w + second), w) for w in [*weights, *even])
    return [w, needed]


def by_cases(first, second):
    if abs(first - second) > 1:
        return int(second > first), max(first, second)
    return 0.5 + (second - first) / 2, (1 + first + second) / 2


def draw_by_draw(totals, futures, pick=lambda best: best):
    weights = np.zeros(len(totals))
    for row in totals - futures:
        best = pick(np.flatnonzero(row == min(row)))
        weights[best] += 1 / len(best) / len(futures)
    return list(weights)


def by_softness(totals, futures, rate=100):
    scores = rate * (futures - totals)
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)).mean(axis=0)


def backwards(wet, tie=0.5, steps=1):
    """The chance of ending ahead, for every lead at once."""
    n, leads = len(wet), np.append(0, np.cumsum(2 * wet - 1))
    ahead, chances = np.heaviside(np.arange(-2 * n, 2 * n + 1), tie), []
    for t in reversed(range(n)):
        chances.insert(0, ahead[2 * n + leads[t]])
        for _ in range(steps):
            ahead[1:-1] = (ahead[:-2] + ahead[2:]) / 2
    return chances


@cache
def log_factorials():
    return np.append(0, np.log(np.arange(1, 1462)).cumsum())


def by_binomials(wet, dry=-1):
    chances, lead, F = [], 0, log_factorials()
    for m, today in zip(range(len(wet) - 1, -1, -1), wet, strict=True):
        j = np.arange(m + 1)
        law = np.exp(F[m] - F[j] - F[m - j] - m * np.log(2))
        chances.append(law[2 * j > m - lead].sum() + law[2 * j == m - lead].sum() / 2)
        lead += 1 if today else dry
    return np.array(chances)


def chase(n, lead, size=1):
    return [[lead, 0]] + [[size * (t % 2), size * (1 - t % 2)] for t in range(n - 1)]


RIGHT = {
    "step": [by_candidates, by_cases],
    "leaders": [draw_by_draw, by_softness],
    "perfect_play": [backwards, by_binomials],
    "hair": [lambda n: chase(n, 0.01), lambda n: np.array(chase(n, 1e-6))[:, ::-1]],
}
WRONG = {
    "step": [
        lambda first, second: (0.5, 0.5 + max(first, second)),
        lambda first, second: (w := by_cases(first, second)[0], w + first),
        lambda first, second: by_candidates(first, second, weights=(0.01, 0.99)),
    ],
    "leaders": [
        lambda totals, futures: draw_by_draw(totals, futures, lambda best: best[:2]),
        lambda totals, futures: by_softness(totals, futures, rate=1),
        lambda totals, futures: draw_by_draw(totals, futures.mean(axis=0, keepdims=True)),
    ],
    "perfect_play": [
        lambda wet: backwards(wet, tie=1),
        lambda wet: backwards(wet, steps=2),
        lambda wet: by_binomials(wet, dry=0),
    ],
    "hair": [
        lambda n: chase(n, 1e-12),
        lambda n: chase(n, 0.9),
        lambda n: chase(n, 0.01, size=0.5),
    ],
}
