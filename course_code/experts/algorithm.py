"""What the engine asks of a learner. A new algorithm is a subclass of `Algorithm`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

import numpy as np

from .._inputs import Place, as_count, as_distribution, as_move, as_prior, labels_of, per_expert
from .._types import Array, Interval, Names, Numbers
from ..losses import Loss
from ._table import Block, no_weight_left
from .formulas import log, normalised


@dataclass(frozen=True)
class Facts:
    """What a bound may use of the rounds that were played."""

    #: The number of rounds.
    n: int
    #: Each expert's total loss, less a constant.
    totals: Array
    #: The least and the greatest loss that the game allows.
    loss_range: Interval
    #: The width b of that range. It is infinite unless `convex` holds.
    width: float
    #: √(n b²); or, where it is known, √(the sum of the squared spreads of each round's losses).
    norm: float
    #: Whether the learner paid at most the weighted mean of the losses.
    convex: bool
    #: Given eta, whether the learner paid at most the mix loss.
    mixes_at: Callable[[float], bool]

    def price(self, prior: Array) -> float:
        """ln(1 / the best expert's prior weight), which is ln K if the prior is uniform."""
        return float(-log(prior[self.totals == self.totals.min()].max())) + 0.0

    def gaps(self, eta: float) -> float:
        """The most that the learner paid beyond the mix losses, by Hoeffding's lemma."""
        return 0.0 if self.mixes_at(eta) else float(eta) * self.norm * self.norm / 8


class Algorithm:
    """A learner over K experts. A subclass defines `log_weights` or `weights`, and `update`.

    It gets the other of the first two, and a check on what `update` is given. If it changes any
    of the three, it inherits no `bound` or `sweep`: they were its parent's. Nor does it inherit a
    `bound` if it changes a forecaster's `act`. `totals` starts at zero, for `update` to keep.
    """

    #: The learning rate of the round to come, if there is one.
    eta: float = np.nan
    name = "A learner"
    _names: Names = None  # the experts', if the prior gave them
    _rounds = 0
    _forecaster: Any = None  # the part of it that has a `loss`, and whose `act` makes an action
    _may_sleep = False
    _ignores_offsets = False  # whether a number added to all of a round's losses changes nothing

    def __init__(self, K: int, *, prior: Numbers | None = None) -> None:
        self.K, self._names = as_count(K, "K"), labels_of(prior)
        self.totals, self.prior = np.zeros(K), as_prior(prior, K)

    def __init_subclass__(cls, wrapper: bool = False) -> None:
        own, add = dict(vars(cls)), dict[str, Any](name=cls.__name__)
        if not wrapper and own.keys() & {"log_weights", "weights", "update"}:
            add |= {name: vars(Algorithm)[name] for name in ("bound", "sweep", "_ignores_offsets")}
        if "act" in own:
            add["bound"] = Algorithm.bound
        if "log_weights" in own:
            add["weights"] = lambda self: np.exp(_as_log_weights(own["log_weights"](self)))
        if "weights" in own:
            add["log_weights"] = lambda self: log(as_weights(own["weights"](self)))
        if "update" in own and not wrapper:
            add |= {"_update": own["update"], "update": _checked(own.pop("update"))}
        for name in add.keys() - own.keys():
            setattr(cls, name, add[name])

    def log_weights(self) -> Array:
        """The logarithms of the coming round's weights. They remember a weight that underflows."""
        raise NotImplementedError(f"{self.name} must define log_weights or weights.")

    def weights(self) -> Array:
        """K probabilities for the coming round."""
        return np.exp(self.log_weights())

    def update(self, losses: Array) -> None:
        """Hear the K losses of the round just played."""
        raise NotImplementedError(f"{self.name} must define update.")

    def bound(self, facts: Facts) -> float:
        """The most that the regret can be; infinity if no theorem applies."""
        return np.inf

    def sweep(self, block: Block) -> Array:
        """Play a block of rounds, and return the log weights of each, whose largest is near 0.

        Override it if the algorithm can do without a loop. `block.losses` has a row a round.
        """
        rows = block.excess if self._ignores_offsets else block.losses.copy()
        log_w, ask, tell = np.empty(rows.shape), self.log_weights, self._update
        for i, losses in enumerate(rows):
            log_w[i] = ask()
            tell(losses)
        self._note(log_w, block.excess)
        return log_w if self._ignores_offsets else normalised(log_w)

    def predict(self, advice: Numbers) -> Array:
        """A forecaster's action in the coming round, given the K experts' actions."""
        if self._forecaster is None:
            raise ValueError(f"{self.name} has no loss. To predict, use PlayMean(learner, loss).")
        row = np.atleast_1d(per_expert(advice, self._names, "advice"))
        if len(row) != (K := len(self._log_weights_of_all())):
            raise ValueError(f"{len(row)} experts advise, but K is {K}.")
        row = self._wake(row, self._forecaster.loss)
        return self._forecaster.act(normalised(self.log_weights()), row)

    def _update(self, losses: Array) -> None:
        """`update`, without the check."""
        self.update(losses)

    def _mixes_at(self, eta: float) -> bool:
        """Whether a forecaster's `act` pays at most the mix loss at this rate."""
        return False

    def _wake(self, advice: Array, loss: Loss) -> Array:
        """Learn who sleeps from this round's advice. Return it with something valid for theirs."""
        return advice

    def _hear(self, advice: Array, outcome: Array) -> None:
        """Learn the advice and the outcome, just before the losses that they make."""

    def _note(self, log_w: Array, losses: Array) -> None:
        """Keep what the bound needs of these rounds."""

    def _tell(self, losses: Array, paid: float | None) -> Array:
        """`update`, for a learner that may need its own loss. Return what each is charged."""
        self.update(losses.copy())
        return losses

    def _log_weights_of_all(self) -> Array:
        return _as_log_weights(self.log_weights())


def as_weights(move: Any, t: int | None = None, K: int | None = None) -> Array:
    place = Place("The learner's weights" + f" in round {t}" * bool(t), ("expert",))
    return as_distribution(as_move(move, place, (K,)), place)


def _as_log_weights(log_w: Any) -> Array:
    if not isinstance(log_w, np.ndarray):
        raise ValueError(f"log_weights must return a numpy array; got {log_w!r}.")
    return normalised(log_w)


def _checked(update: Callable[..., None]) -> Callable[..., None]:
    @wraps(update)
    def checked(self: Algorithm, losses: Numbers, *more: Any, **named: Any) -> None:
        row = per_expert(losses, self._names, "losses")
        if row.shape != (shape := getattr(self, "totals", row).shape):
            raise ValueError(f"losses has shape {row.shape}, but the learner needs {shape}.")
        if not (floor := row[row.argmin()]) > -np.inf:
            problem = "but a loss must be a number. For a missing one, use SleepingExperts."
            Place("losses", ("expert",), self._names).refuse(row, ~(row > -np.inf), problem)
        if self._ignores_offsets and np.inf > abs(floor) > 1e4 / (self.eta or np.inf):
            row -= floor  # it would swallow the digits that the weights depend on
        t = self._rounds = self._rounds + 1
        with np.errstate(invalid="ignore"):
            if type(self)._note is not Algorithm._note:
                self._note(self.log_weights()[None], row[None])
            update(self, row, *more, **named)
            if row[row.argmax()] == np.inf and np.isnan(self.log_weights()).any():
                raise no_weight_left(t)
        self._rounds = t  # a subclass may have called its parent's

    return checked
