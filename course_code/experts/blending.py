"""The gradient trick, which makes a rival to the best expert into a rival to the best blend."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from .._types import Array
from ..losses._base import Loss, as_loss
from ._engine import Progress
from ._table import Block
from .algorithm import Facts
from .formulas import log, normalised
from .run import AdviceRun
from .wrappers import SleepingExperts

__all__ = ["BlendRun", "GradientTrick"]

_MISPLACED = (
    "GradientTrick needs advice and outcomes, and no wrapper round it. Pass it straight to "
    "replay or play_advice. It reads NaN as sleep by itself."
)


class GradientTrick(SleepingExperts):
    """Any learner, as a forecaster who plays the mean p and tells it the losses ℓ′(p) (a - p).

    If `loss.convex`, its bound is against every fixed blend of the experts. An expert whose advice
    is NaN sleeps, and is taken to have advised p.
    """

    def __init__(self, learner: Any, loss: Loss) -> None:
        super().__init__(learner)
        self.loss, self._forecaster = as_loss(loss), self
        self.name = f"{self.learner.name} on the gradient"
        #: Each expert's total linear loss. The learner's own is 0.
        self.linear_totals: Any = 0.0
        self._range, self._width = (0.0, 0.0), 0.0
        self._heard: Array | None = None

    def act(self, log_w: Array, advice: Array) -> Array:
        return self.loss._mean(log_w, advice)

    def _hear(self, advice: Array, outcome: Array) -> None:
        with np.errstate(invalid="ignore"):
            self._heard = self.loss._tangent(self.log_weights(), advice, outcome) * self._awake()

    def _tell(self, losses: Array, paid: float | None) -> Array:
        if (linear := self._heard) is None or paid is None:
            raise ValueError(_MISPLACED)
        charged = np.where(self._awake(), losses, paid)
        self._record(linear[None], np.array([paid]), self.t)
        self.learner._tell(linear, 0.0)
        self.t, self._today, self._heard = self.t + 1, None, None
        return charged

    def sweep(self, block: Block) -> Array:
        if block.advice is None or block._forecaster is not self:
            raise ValueError(_MISPLACED)
        awake, start = block.awake, self.t
        holes, (of_all, told) = not awake.all(), np.empty((2, *awake.shape))
        barred = log(1.0 * awake) if holes else of_all[:0]
        ask, tell, tangent = self.learner.log_weights, self.learner._update, self.loss._tangent
        rounds = zip(block.advice, block.outcomes, awake.all(axis=1), strict=True)
        for i, (advice, outcome, everyone) in enumerate(rounds):
            of_all[i] = log_w = ask()
            if everyone:
                told[i] = linear = tangent(log_w, advice, outcome)
            else:
                self.t = start + i
                log_w = self._among_awake(log_w + barred[i])
                told[i] = linear = tangent(log_w, advice, outcome) * awake[i]
            tell(linear)
        of_all = of_all if self.learner._ignores_offsets else normalised(of_all)
        paid = block.play(log_w := normalised(of_all + barred) if holes else of_all)[1]
        self._record(told, paid, start)
        self.learner._note(of_all, told)
        np.copyto(block.excess, paid[:, None], where=~awake)
        self.t, self._today = start + len(told), None
        return log_w

    def _record(self, told: Array, paid: Array, first: int) -> None:
        """Keep what the bound needs of these rounds' linear losses."""
        ends = np.column_stack([told.min(axis=1), told.max(axis=1)])
        if (broken := ~np.isfinite(ends).all(axis=1) | np.isinf(paid)).any():
            raise ValueError(
                f"In round {first + broken.argmax()}, the blend's loss or its gradient is not "
                "finite. Add an expert that is never certain, such as a constant 0.5."
            )
        self.linear_totals = self.linear_totals + told.sum(axis=0)
        self._range = min(self._range[0], ends.min()), max(self._range[1], ends.max())
        self._width = max(self._width, np.diff(ends).max())
        self._add_spreads(ends)

    def bound(self, facts: Facts) -> float:
        if not self.loss.convex:
            return np.inf
        linear = replace(facts, totals=self.linear_totals, loss_range=self._range)
        return self.learner.bound(replace(linear, width=self._width, norm=float(self._norm)))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BlendRun(AdviceRun):
    """A run of `blend`. Its `bound` is against every fixed blend, and so covers `regret` too."""

    #: The final regret on the linear losses. It is at most `bound`; and if the loss is convex,
    #: it is at least the regret to every fixed blend.
    linear_regret: float

    @classmethod
    def _of(cls, progress: Progress, **more: Any) -> Self:
        learner: Any = progress.learner
        return super()._of(progress, linear_regret=float(-learner.linear_totals.min()) + 0, **more)

    def __repr__(self) -> str:
        covers = "\n  the bound is against every fixed blend" * bool(np.isfinite(self.bound))
        return super().__repr__() + covers
