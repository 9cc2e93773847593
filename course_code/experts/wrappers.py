"""Learners that are made from another, which may be a reader's own."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .._inputs import Place, per_expert
from .._types import Array, Numbers
from ..losses._base import Loss, as_loss
from ._own import as_algorithm
from ._table import Block, with_stand_ins
from .algorithm import Algorithm, Facts
from .formulas import log, normalised


class _Wrapper(Algorithm, wrapper=True):
    """It passes everything on."""

    def __init__(self, learner: Any) -> None:
        self.learner = inner = as_algorithm(learner)
        self.name, self._names, self._may_sleep = inner.name, inner._names, inner._may_sleep
        self._ignores_offsets, self._forecaster = inner._ignores_offsets, inner._forecaster

    eta = property(lambda self: self.learner.eta)
    _rounds = property(lambda self: self.learner._rounds)

    def log_weights(self) -> Array:
        return self.learner.log_weights()

    def update(self, losses: Numbers) -> None:
        self._tell(per_expert(losses, self._names, "losses"), None)

    def _update(self, losses: Array) -> None:
        self.learner._update(losses)

    def sweep(self, block: Block) -> Array:
        return self.learner.sweep(block)

    def _note(self, log_w: Array, losses: Array) -> None:
        self.learner._note(log_w, losses)

    def _tell(self, losses: Array, paid: float | None) -> Array:
        return self.learner._tell(losses, paid)

    def _log_weights_of_all(self) -> Array:
        return self.learner._log_weights_of_all()

    def _wake(self, advice: Array, loss: Loss) -> Array:
        return self.learner._wake(advice, loss)


class PlayMean(_Wrapper):
    """Any learner, as a forecaster who plays the weighted mean of the advice."""

    def __init__(self, learner: Any, loss: Loss) -> None:
        super().__init__(learner)
        self.loss, self._forecaster = as_loss(loss), self

    def act(self, log_w: Array, advice: Array) -> Array:
        return self.loss._mean(log_w, advice)

    def _mixes_at(self, eta: float) -> bool:
        return self.loss._allows(eta, "exp_concavity")

    def bound(self, facts: Facts) -> float:
        return self.learner.bound(facts)


class PlaySubstitution(_Wrapper):
    """Any learner, as a forecaster who plays a witness at rate eta, by default the mixability."""

    def __init__(self, learner: Any, loss: Loss, eta: float | None = None) -> None:
        super().__init__(learner)
        self.loss, self._forecaster = as_loss(loss), self
        self._rate = loss._eta(eta, "mixability")

    def act(self, log_w: Array, advice: Array) -> Array:
        return self.loss.substitution(normalised(log_w), advice, self._rate)

    def _mixes_at(self, eta: float) -> bool:
        return eta <= self._rate  # the mix loss only rises as its rate falls, towards the mean loss

    def bound(self, facts: Facts) -> float:
        return self.learner.bound(facts) if self.loss._allows(self._rate, "mixability") else np.inf


class SleepingExperts(_Wrapper):
    """Any learner, for a game in which experts sleep. A sleeper is charged the learner's own loss.

    ``awake(t)`` gives K truth values for round t. An expert also sleeps if its advice, or its
    entry in a recorded table of losses, is NaN.
    """

    def __init__(self, learner: Any, awake: Callable[[int], Numbers] | None = None) -> None:
        super().__init__(learner)
        if not (awake is None or callable(awake)):
            raise ValueError("awake must be a function of the round: lambda t: table[t - 1].")
        self.name, self._may_sleep, self.t, self._schedule = "Sleeping experts", True, 1, awake
        self._today: Array | None = None
        self._norm = 0.0

    def _awake(self) -> Array:
        if self._today is None:  # ask once a round: the schedule may be random
            place, K = Place(f"awake({self.t})", ("expert",)), len(self._log_weights_of_all())
            awake = self._schedule(self.t) if self._schedule else np.ones(K)
            if (awake := per_expert(awake, self._names, place.what)).shape != (K,):
                raise ValueError(f"{place.what} has shape {awake.shape}; it needs shape {(K,)}.")
            place.refuse(awake, (awake != 0) & (awake != 1), "but it must be True or False.")
            self._today = awake
        return self._today

    def _wake(self, advice: Array, loss: Loss) -> Array:
        advice, awake = with_stand_ins(advice, loss)
        self._today = self._awake() * awake
        return advice

    def _among_awake(self, log_w: Array) -> Array:
        if (top := log_w[log_w.argmax()]) == -np.inf:
            raise ValueError(
                f"In round {self.t}, no expert with any weight is awake. A prior of 0, an infinite "
                "loss or a step of gradient descent can leave an expert with no weight. Drop that "
                "round, or keep some weight on an expert that never sleeps."
            )
        return log_w - top

    def log_weights(self) -> Array:
        return normalised(self._among_awake(self.learner.log_weights() + log(self._awake())))

    def _tell(self, losses: Array, paid: float | None) -> Array:
        if losses.shape != (awake := self._awake()).shape:
            raise ValueError(f"losses has shape {losses.shape}; it needs shape {awake.shape}.")
        if paid is None:
            paid = float((weights := self.weights()) @ np.where(weights > 0, losses, 0))
        charged = self.learner._tell(np.where(awake, losses, paid), paid)
        self._add_spreads(charged[None])
        self.t, self._today = self.t + 1, None
        return charged

    def _update(self, losses: Array) -> None:
        self._tell(losses, None)

    def sweep(self, block: Block) -> Array:
        start, asleep = self.t, np.zeros(block.excess.shape, bool) | ~block.awake
        for i in range(len(asleep) if self._schedule else 0):
            asleep[i] |= self._awake() == 0
            self.t, self._today = self.t + 1, None
        barred, of_all = log(1.0 - asleep), np.full(asleep.shape, np.nan)
        ask, tell, floor = self.learner.log_weights, self.learner._update, block.floor
        for i, (losses, anyone) in enumerate(zip(block.excess, asleep.any(axis=1), strict=True)):
            self.t, of_all[i] = start + i, (log_w := ask())
            if log_w[0] != log_w[0]:  # no weight is left, which the engine reports
                return of_all
            if anyone:
                np.putmask(
                    losses, asleep[i], block.play(self._among_awake(log_w + barred[i]), i)[1]
                )
            if not self._ignores_offsets:
                losses = np.where(asleep[i], losses + floor[i], block.losses[i])
            tell(losses)
        self.t, self._today = start + len(asleep), None
        self.learner._note(of_all, block.excess)
        self._add_spreads(block.excess)
        barred += of_all
        return barred - barred.max(axis=1, keepdims=True)

    def _add_spreads(self, losses: Array) -> None:
        with np.errstate(invalid="ignore"):
            self._norm = np.hypot.reduce(np.ptp(losses, axis=1), initial=self._norm)

    def bound(self, facts: Facts) -> float:
        return self.learner.bound(replace(facts, norm=float(self._norm)) if facts.convex else facts)
