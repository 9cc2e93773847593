"""What a learner's pass over some rounds gives."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from .._inputs import Place, in_order, is_one_row, labels_of, per_expert, refusing_overflow
from .._types import Array, Names, Numbers
from ._engine import Progress, enlist
from ._table import Table, read


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Run:
    """An algorithm's pass over n rounds with K experts. Its arrays are read-only."""

    #: The algorithm's name.
    algorithm: str
    #: The learning rate; if it changes from round to round, that of the round to come.
    eta: float
    #: The learner's loss in each round, shape (n,).
    losses: Array
    #: After each round, the learner's total loss less the best expert's so far, shape (n,).
    regret: Array
    #: The theorem's bound on the final regret; infinity where none applies.
    bound: float
    #: Each expert's total loss, shape (K,).
    totals: Array
    #: The weights for round n + 1, shape (K,).
    next_weights: Array
    #: The experts' names: the input's column names, or "expert 1" to "expert K".
    names: tuple[str, ...]
    _progress: Progress

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        Run.__post_init__(self)  # a pickled or copied array comes back writable

    @classmethod
    def _of(cls, progress: Progress, **more: Any) -> Self:
        weights = np.exp(progress.learner._log_weights_of_all())
        return cls(**_fields_of(progress), next_weights=weights, bound=progress.bound(), **more)

    @cached_property
    def weights(self) -> Array:
        """The weights of each round, shape (n, K), computed when first asked for.

        Row 0 is the prior, used in round 1.
        """
        weights, t = np.empty((len(self.losses), len(self.totals))), 0
        for _, rows in self._progress.replay():
            weights[t : (t := t + len(rows))] = rows
        weights.flags.writeable = False
        return weights

    @refusing_overflow()
    def extend(self, table: Numbers, outcomes: Numbers | None = None) -> Self:
        """A new run that goes on with more losses, or with more advice and its outcomes.

        It equals one call on the joined tables with the same eta (and alpha), and its bound is for
        the longer game. The old rounds are not played again. If the run began with named columns,
        they are matched by name. One round may be given as a row.
        """
        progress, old = self._progress, self._progress.table
        if (outcomes is None) != (old.loss is None):
            wanted = "advice, outcomes" if old.loss else "losses"
            raise ValueError(f"This run goes on as it began: call extend({wanted}).")
        table, outcomes = self._as_rounds(table, outcomes)
        if table is None:
            return self
        may_sleep = progress.learner._may_sleep
        return self._after(read(table, outcomes, old.loss, old.loss_range, may_sleep, old.mend))

    def _as_rounds(self, table: Numbers, outcomes: Numbers | None = None) -> tuple[Any, Any]:
        """One round or many, as a table and its outcomes; None if there are no rounds."""
        old = self._progress.table
        if old.names and isinstance(table, list | tuple) and any(map(labels_of, table)):
            table = [per_expert(row, old.names, old.place.what) for row in table]
        if is_one_row(table, old.values.ndim):
            table = per_expert(table, old.names, old.place.what)[None]
            outcomes = outcomes if outcomes is None else np.ravel(outcomes)
        empty = len(table) == 0 and (outcomes is None or len(outcomes) == 0)
        return None if empty else table, outcomes

    def _after(self, new: Table) -> Self:
        progress, old = self._progress, self._progress.table
        if new.values.shape[1:] != old.values.shape[1:]:
            raise ValueError(
                f"{new.place.what} has shape {new.values.shape}, but a round of this run has "
                f"shape {old.values.shape[1:]}."
            )
        values = new.values[:, in_order(new.names, old.names, new.place.what)]
        return self._of(progress.after(replace(new, values=values, place=old.place)))

    def __repr__(self) -> str:
        best, heaviest = self.totals.argmin(), self.next_weights.argmax()
        bound = f"bound {self.bound:.6g}" if np.isfinite(self.bound) else "no bound applies"
        rate = f", eta = {self.eta:.4g}" * (self.eta == self.eta)
        return (
            f"{self.algorithm}: n = {len(self.losses):,}, K = {len(self.totals):,}{rate}\n"
            f"  learner's loss  {self.losses.sum():.6g}\n"
            f"  best expert's   {self.totals[best]:.6g} ({self.names[best]})\n"
            f"  regret          {self.regret[-1]:.6g} ({bound})\n"
            f"  top weight now  {self.next_weights[heaviest]:.3f} ({self.names[heaviest]})"
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AdviceRun(Run):
    """A run in which the experts gave advice and the learner made a prediction from it."""

    #: The learner's action in each round, shape (n,), or (n, d) for the Brier loss.
    predictions: Array

    def predict(self, advice: Numbers) -> Array:
        """The action for round n + 1, given each expert's advice for it.

        A dict, a named tuple, a Series or a one-row data frame is matched to the experts by name.
        """
        table, learner = self._progress.table, enlist(self._progress.learner, None)
        row, shape = per_expert(advice, table.names, "advice"), table.values.shape[1:]
        if row.shape != shape:
            raise ValueError(
                f"advice has shape {row.shape}, but one round's advice has shape {shape}."
            )
        place = Place("advice", ("expert", "outcome"), table.names)
        table.check_values(row, place, learner._may_sleep)
        try:
            return learner.predict(row)
        except ValueError as error:
            now = f"In round {len(self.losses) + 1},"
            raise ValueError(str(error).replace(now, "In the round to come,")) from None


def _fields_of(progress: Progress) -> dict[str, Any]:
    """All but the next weights and the bound."""
    columns, learner = progress.columns, progress.learner
    with np.errstate(invalid="ignore"):  # a reader's forecaster and every expert may lose infinity
        regret = columns["paid"].cumsum() - columns["best"]
    return {
        "algorithm": learner.name,
        "eta": learner.eta,
        "regret": regret,
        "totals": progress.totals + progress.offset,
        "names": expert_names(progress.table.names or learner._names, len(progress.totals)),
        "_progress": progress,
        **{name: columns[name] for name in ("losses", "predictions") if name in columns},
    }


def expert_names(names: Names, K: int) -> tuple[str, ...]:
    """`names`, or "expert 1" to "expert K" if there are none."""
    return names or tuple(f"expert {k}" for k in range(1, K + 1))
