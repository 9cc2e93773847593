"""The algorithms, a class each."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .._inputs import as_count, as_interval, as_positive, as_real
from .._types import Array, Interval, Numbers
from ..losses._base import Loss, as_loss
from ..losses._brier import water_level
from ._table import Block, no_weight_left, running_totals
from .algorithm import Algorithm, Facts
from .formulas import dot, exponential_weights, hedge_eta, log, mix_loss, normalised, scores


class FollowTheLeader(Algorithm):
    """All the weight on the first expert whose total loss is least."""

    def weights(self) -> Array:
        weights = np.zeros(len(self.totals))
        weights[self.totals.argmin()] = 1
        return weights

    def update(self, losses: Array) -> None:
        self.totals += losses


class Hedge(Algorithm):
    """Weights proportional to prior · exp(-eta · total loss)."""

    _ignores_offsets = True

    def __init__(self, K: int, eta: float, *, prior: Numbers | None = None) -> None:
        super().__init__(K, prior=prior)
        self.eta = as_positive(eta, "eta")

    def weights(self) -> Array:
        return exponential_weights(self.totals, self.eta, self.prior)

    def update(self, losses: Array) -> None:
        self.totals += losses

    def log_weights(self) -> Array:
        return normalised(log(self.prior) - self.eta * self.totals)

    def bound(self, facts: Facts) -> float:
        return (facts.price(self.prior) / self.eta if self.K > 1 else 0) + facts.gaps(self.eta)

    def sweep(self, block: Block) -> Array:
        totals, least = block.totals_from(self.totals)
        self.totals = totals[-1].copy()
        if self.prior.min() < self.prior.max():
            return scores(totals[:-1], self.eta, self.prior)
        log_w = least[:-1, None] - totals[:-1]
        return np.multiply(log_w, self.eta, out=log_w)


class _Mixer(Hedge):
    """Hedge's weights, for a learner who hears advice."""

    _constant: str

    def __init__(
        self, K: int, loss: Loss, eta: float | None = None, *, prior: Numbers | None = None
    ) -> None:
        self.loss, self._forecaster = as_loss(loss), self
        super().__init__(K, loss._eta(eta, self._constant), prior=prior)

    def _mixes_at(self, eta: float) -> bool:
        return self.loss._allows(eta, self._constant)

    def bound(self, facts: Facts) -> float:
        return facts.price(self.prior) / self.eta if facts.mixes_at(self.eta) else np.inf


class AggregatingAlgorithm(_Mixer):
    """Exponential weights, then the substitution. The default eta is the mixability."""

    name, _constant = "Aggregating Algorithm", "mixability"
    bound = _Mixer.bound

    def act(self, log_w: Array, advice: Array) -> Array:
        return self.loss.substitution(normalised(log_w), advice, self.eta)


class WeightedAverage(_Mixer):
    """Exponential weights, then the mean. The default eta is the exp-concavity."""

    name, _constant = "Weighted average", "exp_concavity"
    bound = _Mixer.bound

    def act(self, log_w: Array, advice: Array) -> Array:
        return self.loss._mean(log_w, advice)


def _with_prior(bound: float, facts: Facts, prior: Array) -> float:
    """Half of each tuned bound is the price ln K, which a prior changes."""
    if len(prior) == 1 or (price := facts.price(prior)) == np.inf:
        return 0.0 if len(prior) == 1 else np.inf
    return float(bound * (1 + price / np.log(len(prior))) / 2) if facts.convex else np.inf


class _Scheduled(Algorithm):
    """Hedge with a rate that depends on the round t."""

    _ignores_offsets = True
    _constant: float  # its bound is this times b √(n ln K)
    _eta: Callable[[Numbers], Numbers]

    def __init__(
        self, K: int, *, loss_range: Interval = (0, 1), prior: Numbers | None = None
    ) -> None:
        super().__init__(K, prior=prior)
        low, high = as_interval(loss_range, "loss_range")
        self.t, self.width = 1, high - low

    eta = property(lambda self: float(self._eta(self.t)))

    def log_weights(self) -> Array:
        return normalised(log(self.prior) - self.eta * self.totals)

    def update(self, losses: Array) -> None:
        self.totals += losses
        self.t += 1

    def bound(self, facts: Facts) -> float:
        bound = self._constant * self.width * np.sqrt(facts.n * np.log(self.K))
        return _with_prior(bound, replace(facts, convex=facts.width <= self.width), self.prior)


class AnytimeHedge(_Scheduled):
    """Hedge with eta = 2 √(ln K / t) / width in round t."""

    name, _constant = "Anytime Hedge", 1.0

    def _eta(self, t: Numbers) -> Numbers:
        return 2 * np.sqrt(np.log(self.K) / t) / self.width

    def sweep(self, block: Block) -> Array:
        totals, t = running_totals(self.totals, block.excess), self.t + np.arange(len(block.excess))
        self.totals, self.t = totals[-1].copy(), self.t + len(t)
        return scores(totals[:-1], self._eta(t)[:, None], self.prior)


class DoublingHedge(_Scheduled):
    """Start afresh in rounds 1, 2, 4, 8, ..., tuned to last until the next start."""

    name, _ignores_offsets, _constant = "Doubling Hedge", True, 1 + np.sqrt(2)
    bound = _Scheduled.bound

    def _eta(self, t: int) -> float:
        return hedge_eta(1 << (t.bit_length() - 1), self.K, self.width)

    def update(self, losses: Array) -> None:
        self.t += 1
        self.totals = self.totals + losses if self.t.bit_count() > 1 else np.zeros(self.K)

    def sweep(self, block: Block) -> Array:
        log_w, losses = [], block.excess
        while len(losses):
            now, losses = np.split(losses, [(1 << self.t.bit_length()) - self.t])  # to a restart
            totals = running_totals(self.totals, now[:-1])
            log_w.append(scores(totals, self.eta, self.prior))
            self.totals, self.t = totals[-1], self.t + len(now) - 1
            self._update(now[-1])
        return np.vstack(log_w)


class AdaHedge(Algorithm):
    """Hedge with eta = ln K / (the mixability gaps so far)."""

    _ignores_offsets = True

    def __init__(self, K: int, *, prior: Numbers | None = None) -> None:
        super().__init__(K, prior=prior)
        self.gap, self.eta, self.log_K = 0.0, np.inf, float(np.log(K))
        self.log_w = self.log_prior = log(self.prior)
        self._root_V = self._spread = 0.0

    def log_weights(self) -> Array:
        return self.log_w.copy()

    def update(self, losses: Array) -> None:
        paid = np.exp(self.log_w).dot(losses)
        if self.gap == 0:  # eta is infinite, and all the experts are tied
            mixed = losses.min(where=self.prior > 0, initial=np.inf)
        else:
            mixed = mix_loss(self.log_w, losses, self.eta)
        self.totals += losses
        if paid - mixed > 1e-300:  # the gap is never negative, but for rounding
            self.gap += float(paid - mixed)
            self.eta = self.log_K / self.gap
        if self.gap:
            self.log_w = normalised(self.log_prior - self.eta * self.totals)

    def _note(self, log_w: Array, losses: Array) -> None:
        if (b := float((losses.max(axis=1) - losses.min(axis=1)).max())) == 0:
            return
        if not b < np.inf:
            raise ValueError("AdaHedge needs finite losses. Under log loss, use WeightedAverage.")
        weights, scaled = np.exp(log_w), losses / b  # whose squares cannot overflow
        scaled -= dot(weights, scaled)[:, None]
        V = dot(weights, np.square(scaled, out=scaled)).sum()
        self._root_V, self._spread = np.hypot(self._root_V, b * np.sqrt(V)), max(self._spread, b)

    def bound(self, facts: Facts) -> float:
        bound = 2 * self._root_V * np.sqrt(self.log_K) + self._spread * (4 / 3 * self.log_K + 2)
        return _with_prior(bound, facts, self.prior)


class GradientDescent(Algorithm):
    """Step from the weights against the losses, and return to the nearest probability vector."""

    name, _ignores_offsets = "Gradient descent", True

    def __init__(self, K: int, eta: float, *, prior: Numbers | None = None) -> None:
        super().__init__(K, prior=prior)
        self.eta, self.w = as_positive(eta, "eta"), self.prior

    def weights(self) -> Array:
        return self.w.copy()

    def update(self, losses: Array) -> None:
        if (least := losses.min()) == np.inf:
            raise no_weight_left(self._rounds)
        stepped = self.w - self.eta * (losses - least)
        self.w = np.maximum(stepped + water_level(-stepped, 1), 0)

    def bound(self, facts: Facts) -> float:
        # Less their mean, a round's losses have a squared length of at most K b² / 4.
        on_best = self.prior[facts.totals == facts.totals.min()].max()
        start = 1 - 2 * on_best + self.prior @ self.prior  # the squared distance to that expert
        return start / (2 * self.eta) + self.eta * self.K * facts.norm * facts.norm / 8


def _sequence_cost(n: int, least_prior: float, switches: int, alpha: float) -> float:
    """Γ: the most that ln(1 / prior weight) can be, for a sequence with so many switches."""
    counts = np.array([switches + 1, switches, n - 1 - switches])
    chances = np.array([least_prior, alpha, 1 - alpha])
    return float(counts[counts > 0] @ -log(chances[counts > 0]))


class FixedShare(Algorithm):
    """Hedge's update; then a share alpha of the weight is dealt out afresh.

    Its bound is against every sequence of experts with at most so many `switches`.
    """

    name, _ignores_offsets = "Fixed share", True

    def __init__(
        self, K: int, eta: float, alpha: float, *, prior: Numbers | None = None, switches: int = 0
    ) -> None:
        super().__init__(K, prior=prior)
        self.eta, self.alpha = as_positive(eta, "eta"), as_real(alpha, "alpha")
        if not 0 <= self.alpha <= 1:
            raise ValueError(f"alpha is a share of the weight, from 0 to 1; got {alpha!r}.")
        self.switches, self.log_w = as_count(switches, "switches", 0), log(self.prior)
        self._least_share = self.alpha * self.prior.min()

    def log_weights(self) -> Array:
        return self.log_w.copy()

    def update(self, losses: Array) -> None:
        alpha, log_u = self.alpha, normalised(self.log_w - self.eta * losses)
        if self._least_share > 1e-290:  # no weight can underflow
            self.log_w = np.log((1 - alpha) * np.exp(log_u) + alpha * self.prior)
        else:  # the same, in logarithms
            self.log_w = np.logaddexp(log(1 - alpha) + log_u, log(alpha) + log(self.prior))

    def bound(self, facts: Facts) -> float:
        m = min(self.switches, facts.n - 1) * (self.K > 1)
        cost = _sequence_cost(facts.n, self.prior.min(), m, self.alpha)
        return cost / self.eta + (facts.gaps(self.eta) if self.K > 1 else 0)
