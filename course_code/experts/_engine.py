"""Take any learner through recorded rounds, and keep what a run needs.

One copy of the input is kept. All else that has an entry for each round and expert is made a block
at a time, and made again if it is asked for.
"""

from collections.abc import Iterator
from copy import copy, deepcopy
from typing import Any

import numpy as np

from .._progress import with_progress
from .._types import Array, Names
from ._own import OwnForecaster, as_algorithm
from ._table import Block, Table, no_weight_left, rows_in_block
from .algorithm import Algorithm, Facts
from .formulas import mean, normalised
from .wrappers import PlayMean


def enlist(learner: Any, loss: Any) -> Algorithm:
    """A private copy of the learner. If it must predict and does not say how, it plays the mean."""
    player = deepcopy(as_algorithm(learner, hears_advice=loss is not None))
    silent = loss and not (player._forecaster or isinstance(player, OwnForecaster))
    return PlayMean(player, loss) if silent else player


def check_names(learner: Algorithm, names: Names) -> None:
    ours = learner._names
    if ours and names and ours != names and ours != tuple(map(str, range(len(ours)))):
        raise ValueError(
            f"The learner's prior is labelled {list(ours)}, but the experts are {list(names)}. "
            "Put it in their order, as with prior.reindex(table.columns)."
        )


class Progress:
    """A learner, and the rounds that it has played so far."""

    def __init__(self, learner: Algorithm, repeatable: bool = True) -> None:
        self.learner, self.repeatable = learner, repeatable
        self.covered = not learner._rounds  # no theorem is about a learner with a past
        # Each table, with the weights that were played on it or a learner who would play them.
        self.parts: list[tuple[Table, Any]] = []
        self.n, self.convex, self.offset = 0, True, 0.0
        self.totals: Any = None  # less the offset, as `paid` and `best` are less the floors
        self.columns: dict[str, Array] = {}

    @property
    def table(self) -> Table:
        return self.parts[0][0]

    def after(self, table: Table) -> "Progress":
        """The progress once these rounds are played too."""
        new, (n, K) = copy(self), table.values.shape[:2]
        new.learner = learner = deepcopy(self.learner)
        check_names(learner, table.names)
        if (its_K := len(learner._log_weights_of_all())) not in (0, K):
            raise ValueError(f"{table.place.what} has {K} experts, but the learner's K is {its_K}.")
        weights: Any = self.learner if self.repeatable else np.empty((n, K))
        new.begin(table, weights)
        count = -(-n // rows_in_block(table.values))
        with np.errstate(invalid="ignore", divide="ignore"):
            for block in with_progress(table.blocks(learner), count, learner.name, "block"):
                log_w = learner.sweep(block)
                if block.actions is None and (lost := np.isnan(log_w[:, 0])).any():
                    raise new._no_weights(new.n + int(lost.argmax()), block.excess)
                new.enter(block, log_w, *block.play(log_w))
                if not self.repeatable:
                    weights[block.rounds] = np.exp(normalised(log_w))
            if block.actions is None and np.isnan(learner._log_weights_of_all()).any():
                raise new._no_weights(new.n, block.excess)
        return new

    def _no_weights(self, t: int, losses: Array) -> ValueError:
        if np.isinf(losses).any() or np.isinf(self.totals).any():
            return no_weight_left(t)
        return ValueError(f"The weights of {self.learner.name} for round {t + 1} are not numbers.")

    def begin(self, table: Table, weights: Any) -> None:
        n, K, *action = table.values.shape
        shapes = dict.fromkeys(["losses", "paid", "best"], action[:0])
        shapes |= {"predictions": action} if table.loss else {}
        old, self.columns = self.columns, {k: np.empty((self.n + n, *s)) for k, s in shapes.items()}
        for name, column in old.items():
            self.columns[name][: self.n] = column
        self.parts, self.totals = (
            [*self.parts, (table, weights)],
            self.totals if old else np.zeros(K),
        )

    def enter(self, block: Block, log_w: Array, actions: Array | None, paid: Array) -> None:
        now, (totals, least) = slice(self.n, self.n + len(paid)), block.totals_from(self.totals)
        self.n, self.totals, self.offset = now.stop, totals[-1], self.offset + block.floor.sum()
        new = {
            "losses": paid + block.floor,
            "paid": paid,
            "best": least[1:],
            "predictions": actions,
        }
        for name, column in self.columns.items():
            column[now] = new[name]
        if block.loss and not block.loss.convex and self.convex:
            self.convex = _keeps_its_word(block, log_w, paid, self.table)

    def bound(self) -> float:
        forecaster, (low, high) = self.learner._forecaster, self.table.loss_range
        if not self.covered or (forecaster and forecaster.loss != self.table.loss):
            return np.inf
        width = high - low if self.convex else np.inf
        norm = width * self.n**0.5
        mixes_at = (forecaster or self.learner)._mixes_at  # of several, only the outermost acts
        facts = Facts(self.n, self.totals, (low, high), width, norm, self.convex, mixes_at)
        return float(self.learner.bound(facts))

    def replay(self) -> Iterator[tuple[Block, Array]]:
        """Each block again, with the weights that were played."""
        for table, source in self.parts:
            learner = self.learner if (kept := isinstance(source, np.ndarray)) else deepcopy(source)
            for block in table.blocks(learner):
                yield (
                    block,
                    source[block.rounds] if kept else np.exp(normalised(learner.sweep(block))),
                )


def _keeps_its_word(block: Block, log_w: Array, paid: Array, table: Table) -> bool:
    """Did a reader's own loss keep to its range, and the learner's obey Jensen's inequality?"""
    (least, most), (low, high) = table.loss_range, block.loss.actions
    if most == np.inf:
        return False
    blur = 1e-14 * max(-low, high) / (high - low)  # far from 0, the mean action is coarse
    rounding = (1e-9 + blur) * (most - least + np.abs(block.floor))
    in_range = np.ptp(block.excess, axis=1) <= most - least + rounding
    return bool((in_range & (paid <= mean(log_w, block.excess) + rounding)).all())
