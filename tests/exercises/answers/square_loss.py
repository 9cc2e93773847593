"""Right and subtly wrong answers to the exercises of the square-loss chapter."""

from fractions import Fraction
from math import log, log2, sqrt

import numpy as np


def ends(weights, advice, low, high, speed=1):
    """The least and the greatest witness."""
    eta = 2 * speed / (high - low) ** 2
    m = [max(-log(weights @ np.exp(-eta * (advice - y) ** 2)) / eta, 0) for y in (low, high)]
    return max(high - sqrt(m[1]), low), min(low + sqrt(m[0]), high)


def yesterday(advice, outcomes, low, high, first=np.mean, speed=1):
    advice = np.c_[advice, np.r_[first(advice[0]), outcomes[:-1]]]
    eta, losses = 2 * speed / (high - low) ** 2, (advice - outcomes[:, None]) ** 2
    logs = -eta * (losses.cumsum(axis=0) - losses)
    m = [-np.logaddexp.reduce(logs - eta * (advice - y) ** 2, axis=1) / eta for y in (low, high)]
    return (((low + high) / 2 + (m[0] - m[1]) / (2 * (high - low)) - outcomes) ** 2).sum()


def on_the_unit_interval(advice, outcomes, low, high):
    width = high - low
    return width**2 * yesterday((advice - low) / width, (outcomes - low) / width, 0, 1)


def one_winner(K, c, n, y=1):
    return [[-c * y] * (K - 1) + [c * y]] * n, [y] * n


RIGHT = {
    "bound": [
        lambda K, low, high: (high - low) ** 2 * log(K) / 2,
        lambda K, low, high: np.log(K) / (2 / np.square(low - high)),
    ],
    "witness": [lambda *mixture: ends(*mixture)[0], lambda *mixture: sum(ends(*mixture)) / 2],
    "counterexample": [
        lambda eta: ([0.5, 0.5], [-min(eta - 0.5, 1) / 10, min(eta - 0.5, 1) / 10]),
        lambda eta: ([Fraction(1, 3)] * 3, np.array([-1e-40, 0, 1e-40])),
        lambda eta: ((0.999, 0.001), (0, 1e-5)),
    ],
    "yesterday": [yesterday, on_the_unit_interval],
    "tight": [lambda K: one_winner(K, 0.01, 5000), lambda K: one_winner(K, 0.03, 500, y=-1)],
}

WRONG = {
    "bound": [
        lambda K, low, high: (high - low) ** 2 * log2(K) / 2,
        lambda K, low, high: 2 * ((high - low) // 2) ** 2 * log(K),
        lambda K, low, high: 2 * max(-low, high) ** 2 * log(K),
    ],
    "witness": [
        lambda *mixture: round(sum(ends(*mixture)) / 2, 3),
        lambda *mixture: ends(*mixture, speed=0.9)[0],
        lambda *mixture: sum(ends(*mixture, speed=0.25)) / 2,
    ],
    "counterexample": [
        lambda eta: ([0.5, 0.5], [-0.1, 0.1]),
        lambda eta: ([0.5, 0.5], [0.3, 0.3 + 1e-12]),
        lambda eta: ([1, 0], [0, 1e-9]),
        lambda eta: ([0.1] * 10, [0.1] * 10),
    ],
    "yesterday": [
        lambda *game: yesterday(*game, first=np.median),
        lambda *game: yesterday(*game, speed=0.25),
        lambda advice, outcomes, low, high: yesterday(advice, outcomes, 0, 100),
    ],
    "tight": [
        lambda K: one_winner(K, 0.2, 5000),
        lambda K: one_winner(K, 0.0005, 5000),
        lambda K: one_winner(K, 0.01, 5001),
    ],
}
