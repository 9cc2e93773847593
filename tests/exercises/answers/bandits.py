"""Right and subtly wrong answers to the exercises of the bandits chapter."""

from itertools import product

import numpy as np


def by_logs(weights, k, loss, eta, floor=0):
    logs = np.log(weights)
    logs[k] -= eta * loss / max(weights[k], floor)
    return np.exp(logs - np.logaddexp.reduce(logs))


def in_place(weights, k, loss, eta, factor=np.exp):
    weights[k] /= factor(eta * loss / weights[k])
    return [w / sum(weights) for w in weights]


def by_estimates(choices, seen, chances, policy, floor=0):
    estimates = np.zeros(policy.shape)
    estimates[range(len(seen)), choices] = seen / np.maximum(chances, floor)
    return np.vdot(estimates, policy)


def play_along(learner, n, K, loss=1, others=0):
    seen, rows = [], []
    for _ in range(n):
        k = learner(seen)
        rows.append([loss if j == k else others for j in range(K)])
        seen.append(loss)
    return rows


def by_listing(losses, eta, evenly=False, floor=1e-200, estimated=False):
    (n, K), mean = losses.shape, 0
    for draws in product(range(K), repeat=n):
        totals, chance, paid = np.zeros(K), 1, 0
        for row, k in zip(losses, draws, strict=True):
            w = np.exp(-eta * totals - np.logaddexp.reduce(-eta * totals))
            estimate = row[k] / max(w[k], floor)
            chance *= 1 / K if evenly else w[k]
            totals[k], paid = totals[k] + estimate, paid + (estimate if estimated else row[k])
        mean += chance * paid
    return mean


def by_weights(losses, eta, w=None):
    if not len(losses):
        return 0
    w = np.ones(losses.shape[1]) / losses.shape[1] if w is None else w
    return sum(
        w[k] * (loss + by_weights(losses[1:], eta, by_logs(w, k, loss, eta)))
        for k, loss in enumerate(losses[0])
        if w[k] > 1e-30
    )


RIGHT = {
    "next_weights": [by_logs, in_place],
    "replay_log": [
        by_estimates,
        lambda *log: sum(w[k] * loss / p for k, loss, p, w in zip(*log, strict=True)),
    ],
    "defeat": [
        play_along,
        lambda learner, n, K: [np.arange(K) == learner([1] * t) for t in range(n)],
    ],
    "mean_loss": [by_listing, by_weights],
}
WRONG = {
    "next_weights": [
        lambda *round_: by_logs(*round_, floor=0.01),
        lambda *round_: in_place(*round_, factor=lambda x: 1 + x),
        lambda weights, k, loss, eta: by_logs(weights, k, loss * weights[k] * len(weights), eta),
    ],
    "replay_log": [
        lambda *log: by_estimates(*log, floor=0.1),
        lambda k, seen, chances, policy: ((policy.argmax(axis=1) == k) * seen / chances).sum(),
        lambda k, seen, chances, policy: (policy[:, k] * seen / chances).sum(),
    ],
    "defeat": [
        lambda *game: play_along(*game, others=0.01),
        lambda *game: play_along(*game, loss=0.9),
        lambda learner, n, K: np.eye(K)[np.arange(n) % K],
    ],
    "mean_loss": [
        lambda *game: by_listing(*game, evenly=True),
        lambda *game: by_listing(*game, floor=0.2),
        lambda *game: by_listing(*game, estimated=True),
    ],
}
