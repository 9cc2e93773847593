"""Exp3, for a learner who sees only the loss of the expert that it follows."""

from array import array
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._inputs import as_positive, as_rng, as_table, refusing_overflow
from .._types import Array, Numbers, Seed
from ._engine import Progress, enlist
from ._table import Table, read
from .algorithm import Algorithm
from .formulas import exponential_weights
from .run import Run, _fields_of

__all__ = ["BanditRun", "Exp3", "exp3"]

_RESCALE = "Rescale the losses to that range. For rewards in it, pass 1 - rewards."
_WHOLE = "so it is missing. exp3 simulates the game, and needs every loss: it hides them itself."


class Exp3(Algorithm):
    """Hedge on estimates. In each round it draws one expert, and reads that expert's loss alone.

    It simulates the game: `update` takes the whole row of losses, and makes the draw itself.
    """

    def __init__(self, K: int, eta: float, *, seed: Seed = None) -> None:
        super().__init__(K)
        self.eta, self.choices = as_positive(eta, "eta"), array("q")
        # Coins of its own: a run plays a copy of the learner, which must not repeat the caller's.
        self.rng = np.random.default_rng(as_rng(seed).integers(2**63))

    def weights(self) -> Array:
        return exponential_weights(self.totals, self.eta)

    def update(self, losses: Array) -> None:
        weights = self.weights()
        edges = weights.cumsum()
        k = edges.searchsorted(self.rng.random() * edges[-1], "right")  # drawn from the weights
        self.totals[k] += losses[k] / weights[k]
        self.choices.append(k)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BanditRun(Run):
    """A run of `exp3`. Its `losses` and `regret` are those of the experts that it drew.

    Its `bound` is on the mean regret over the draws, so one run may exceed it.
    """

    #: The column drawn in each round, shape (n,).
    choices: NDArray[np.intp]

    @classmethod
    def _of(cls, progress: Progress, **more: Any) -> Self:
        learner: Any = progress.learner
        choices, n, K, eta = np.array(learner.choices, np.intp), progress.n, learner.K, learner.eta
        tables: list[Table] = [table for table, _ in progress.parts]
        parts = np.split(
            choices, np.cumsum([len(table.values) for table in tables[:-1]], dtype=int)
        )
        seen = np.concatenate(
            [t.values[np.arange(len(k)), k] for t, k in zip(tables, parts, strict=True)]
        )
        fields = _fields_of(progress)
        fields.update(losses=seen, regret=fields["regret"] + (seen - fields["losses"]).cumsum())
        return cls(
            **fields,
            next_weights=learner.weights(),
            bound=float(np.log(K) / eta + eta * n * K / 2) if K > 1 else 0.0,
            choices=choices,
        )

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n  the bound is on the mean regret, over the draws"


@refusing_overflow()
def exp3(losses: Numbers, eta: float | None = None, *, seed: Seed = None) -> BanditRun:
    """Exp3: draw an expert k from Hedge's weights w, and charge it ℓ / w[k] and the others 0.

    It simulates the game on a whole table, `losses`, of shape (n, K) and in [0, 1]. The choices
    depend only on the entries chosen; the rest serve to measure the regret. The mean regret is at
    most ln K / eta + eta · n · K / 2, and the default eta makes that √(2 n K ln K).
    """
    table, place = as_table(losses, "losses")
    place.refuse(table, np.isnan(table), _WHOLE)
    rounds = read(losses, None, None, (0, 1), may_sleep=False, mend=_RESCALE)
    n, K = rounds.values.shape
    tuned = np.sqrt(2 * np.log(K) / (n * K)) or 1.0
    learner = Exp3(K, tuned if eta is None else eta, seed=seed)
    return BanditRun._of(Progress(enlist(learner, None)).after(rounds))
