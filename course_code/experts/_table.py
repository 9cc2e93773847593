"""Recorded rounds, checked once and then read in blocks that fit the processor's cache."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from .._inputs import Place, as_numbers, as_table, check_range, check_same_index, column_names
from .._types import Array, Interval, Names, Numbers
from ..losses import Loss
from .formulas import mean

#: Entries in a block. A few float64 arrays of this size, 256 KB each, stay in the cache.
BLOCK_SIZE = 2**15
#: With fewer experts than this, a block is stored column by column: numpy is slow on short rows.
FEW_EXPERTS = 200
#: The range of losses of unknown scale. Their sums cannot overflow.
ANY_SCALE = (-1e300, 1e300)
_WIDEN = "Pass loss_range=(low, high) to cover every loss."
_FINITE = (
    "A table of losses must be finite. Under log loss, which can be infinite, pass the "
    "forecasts themselves: (advice, outcomes, LogLoss())."
)


class Block:
    """Consecutive rounds, with a row for each round and a column for each expert."""

    #: The experts' losses. Do not write to them.
    losses: Array
    #: The losses, less each round's least where such an offset would swallow digits.
    excess: Array

    def __init__(self, table: "Table", rounds: slice, rows: Array, learner: Any) -> None:
        self.rounds, self.loss, self._forecaster = rounds, table.loss, learner._forecaster
        self.awake: Any = np.True_
        self.actions: Array | None = None  # if a forecaster has announced them
        if learner._may_sleep:
            rows, self.awake = with_stand_ins(rows, table.loss)
        self.advice, self.losses, self.floor = None, rows, np.zeros(len(rows))
        if table.outcomes is not None:
            self.advice, self.outcomes = rows, table.outcomes[rounds]
            self.losses = table.loss.value(rows, self.outcomes[:, None])
            if (shape := np.shape(self.losses)) != rows.shape[:2]:
                raise ValueError(
                    f"The loss's value must work entry by entry: it gave shape {shape} for "
                    f"actions of shape {rows.shape}."
                )
            self._is_its_loss = self._forecaster and self._forecaster.loss == table.loss
        self.excess = self.losses
        largest = max(map(abs, table.loss_range))
        if learner._may_sleep or not (
            learner._ignores_offsets and float(learner.eta) * largest < 8
        ):
            self.floor = np.nan_to_num(self.losses.min(axis=1), posinf=0)
            self.excess = self.losses - self.floor[:, None]
        self._totals: tuple[Array, Array] | None = None

    def totals_from(self, start: Array) -> tuple[Array, Array]:
        """`start`, then the totals of `excess` after each round; and the least of each row."""
        if self._totals is None or not np.array_equal(start, self._totals[0][0]):
            self._totals = (totals := running_totals(start, self.excess)), totals.min(axis=1)
        return self._totals

    def play(self, log_w: Array, rows: int | slice = slice(None)) -> tuple[Any, Array]:
        """With these weights, the learner's actions, if any, and its loss above the floor."""
        if self.advice is None:
            return None, mean(log_w, self.excess[rows])
        advice, outcomes = self.advice[rows], self.outcomes[rows]
        actions = self._forecaster.act(log_w, advice) if self.actions is None else self.actions
        if self._is_its_loss:
            paid = self.loss._learner_loss(actions, outcomes, log_w, advice)
        else:
            paid = self.loss.value(actions, outcomes)
        return actions, paid - self.floor[rows]


@dataclass(frozen=True, eq=False)
class Table:
    """The experts' losses, or their advice with the outcomes and the loss. NaN is a sleeper."""

    values: Array
    place: Place
    loss_range: Interval
    outcomes: Array | None = None
    loss: Any = None
    #: What to do about a loss that is out of range.
    mend: str = _WIDEN

    @property
    def names(self) -> Names:
        return self.place.names

    def blocks(self, learner: Any) -> Iterator[Block]:
        order: Literal["F", "C"] = "F" if self.values.shape[1] < FEW_EXPERTS else "C"
        for rounds in _slices(self.values):
            yield Block(self, rounds, np.asarray(self.values[rounds], order=order), learner)

    def check_values(self, values: Array, place: Place, may_sleep: bool) -> None:
        if may_sleep:
            filled, awake = with_stand_ins(values, self.loss)
            if values.ndim > awake.ndim:
                partly = np.isnan(values) & awake[..., None]
                place.refuse(values, partly, "but a sleeper's probabilities must all be missing.")
            if awake.ndim == 2 and (empty := ~awake.any(axis=1)).any():
                raise ValueError(
                    f"In round {empty.argmax() + 1}, every expert is asleep, so there is nothing "
                    "to combine. Drop that round, or add an expert that never sleeps."
                )
            with suppress(ValueError):
                return self.check_values(filled, place, may_sleep=False)
            valid = np.mean(self.loss.actions if self.loss else self.loss_range)
            if values.ndim == awake.ndim:  # a stand-in must not take the blame
                filled = np.where(awake, values, valid)
            values = filled
        if self.loss:
            return self.loss._check_actions(values, place)
        mend = _FINITE if self.loss_range == ANY_SCALE else self.mend
        check_range(values, self.loss_range, place, mend)


def rows_in_block(values: Array) -> int:
    return max(1, BLOCK_SIZE // values[0].size)


def _slices(values: Array) -> Iterator[slice]:
    rows = rows_in_block(values)
    return (slice(start, start + rows) for start in range(0, len(values), rows))


def read(
    table: Numbers,
    outcomes: Numbers,
    loss: Loss | None,
    loss_range: Interval,
    may_sleep: bool,
    mend: str = _WIDEN,
) -> Table:
    """A private, checked copy: of advice if there is a loss, and otherwise of losses."""
    if loss is None:
        found = Table(*as_table(table, "losses"), loss_range, mend=mend)
    else:
        place = Place("advice", ("round", "expert", "outcome"), column_names(table))
        advice, happened = _read_advice(table, outcomes, loss)
        found = Table(advice, place, loss.range, happened, loss)
    with suppress(ValueError):
        for rounds in _slices(found.values):
            found.check_values(found.values[rounds], found.place, may_sleep)
        return found
    found.check_values(found.values, found.place, may_sleep)  # so that the error names the round
    return found


def _read_advice(advice: Numbers, outcomes: Numbers, loss: Loss) -> tuple[Array, Array]:
    table, happened = as_numbers(advice, "advice"), as_numbers(outcomes, "outcomes")
    if happened.ndim == 2 and happened.shape[1] == 1:
        happened = happened[:, 0]
    if table.ndim != 2 + loss._action_axes or happened.shape != table.shape[:1] or not table.size:
        wanted = "(n, K, d)" if loss._action_axes else "(n, K)"
        transposed = table.ndim == 2 and happened.shape == table.shape[1:] != table.shape[:1]
        raise ValueError(
            f"advice has shape {table.shape} and outcomes has shape {np.shape(outcomes)}; they "
            f"need shapes {wanted} and (n,), for n ≥ 1 rounds and K ≥ 1 experts."
            + " The advice looks transposed: give it a row for each round." * transposed
            + " For vectors of probabilities, pass BrierLoss()."
            * (table.ndim > 2 + loss._action_axes == 2)
        )
    check_same_index(advice, outcomes)
    place = Place("outcomes", ("round",))
    if np.isnan(happened[-1]) and not np.isnan(happened[:-1]).any():
        place.refuse(
            happened,
            np.isnan(happened),
            "so it is missing. If it is not yet known, leave the last row out, and pass that "
            "row's advice to the run's predict method.",
        )
    loss._check_outcomes(happened, place, table)
    return table, happened


def with_stand_ins(rows: Array, loss: Loss | None) -> tuple[Array, Any]:
    """The losses or the advice, with something valid for a sleeper's; and who is awake."""
    missing = np.isnan(rows)
    if loss and loss._action_axes:
        return np.where(missing, 1 / rows.shape[-1], rows), ~missing.all(axis=-1)
    least = np.fmin.reduce(rows, axis=-1, keepdims=True)  # np.where is slow on scattered gaps
    return np.fmax(rows, least), ~missing


def running_totals(carried: Array, losses: Array) -> Array:
    """`carried`, then the totals after each row of `losses`."""
    rows, K = losses.shape
    if K < FEW_EXPERTS:
        totals = np.empty((rows + 1, K), order="F")
        totals[0], totals[1:] = carried, losses
        return totals.cumsum(axis=0, out=totals)
    totals = np.empty((rows + 1, K))
    totals[0] = carried
    for before, row, after in zip(totals, losses, totals[1:], strict=False):
        np.add(before, row, out=after)  # cumsum would walk down each column, three times slower
    return totals


def no_weight_left(t: int) -> ValueError:
    return ValueError(
        f"In round {t}, every expert with any weight has infinite loss. After round {t}, no weight "
        "is left. Add an expert that is never certain, such as a constant 0.5."
    )
