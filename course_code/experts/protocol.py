"""The game, round by round (the protocol chapter), so that an adversary can react to the learner.

Both calls play with a copy of the learner. The one that you pass stays as it was, so a notebook
cell that is run twice plays the same game twice.
"""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeAlias

import numpy as np

from .._inputs import Place, as_count, as_interval, as_move, as_rng, labels_of
from .._types import Array, Interval, Numbers, Seed
from ..losses._base import Loss, as_loss
from ._engine import Progress, check_names, enlist
from ._own import OwnForecaster, as_weights
from ._table import ANY_SCALE, Block, Table
from .formulas import dot, log, normalised, running_regret
from .run import AdviceRun, Run, _fields_of


class Learner(Protocol):
    """A player of the game of losses. Any object with these two methods will do."""

    def weights(self) -> Numbers:
        """K probabilities for the coming round."""

    def update(self, losses: Array) -> None:
        """Hear the K losses of the round just played."""


class Forecaster(Protocol):
    """A player of the game of advice. Any object with these two methods will do."""

    def predict(self, advice: Array) -> Numbers:
        """An action, given the K experts' actions."""

    def update(self, losses: Array) -> None:
        """Hear the K experts' losses in the round just played."""


#: ``adversary(t, weights)`` gives the K losses of round t, which counts from 1.
Adversary: TypeAlias = Callable[[int, Array], Numbers]
#: ``experts(past)`` gives the K experts' actions, having seen the outcomes so far.
Experts: TypeAlias = Callable[[Array], Numbers]
#: ``adversary(t, advice, action)`` gives the outcome of round t.
OutcomeAdversary: TypeAlias = Callable[[int, Array, Array], Numbers]


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class _Transcript(Run):
    #: Each expert's loss in each round, shape (n, K).
    expert_losses: Array

    def __init__(self, losses: Array, expert_losses: Array, **fields: Any) -> None:
        if "regret" not in fields:
            fields["regret"] = running_regret(losses, expert_losses)
        vars(self).update(fields, losses=losses, expert_losses=expert_losses)

    # These two are asked of the learner only on demand: one that follows a script may have run out.
    @cached_property  # type: ignore[misc]
    def next_weights(self) -> Array:
        return np.exp(self._progress.learner._log_weights_of_all())

    @cached_property  # type: ignore[misc]
    def bound(self) -> float:
        return self._progress.bound()

    def __getstate__(self) -> dict[str, Any]:
        """The record of a game can be saved even if its learner cannot."""
        try:
            pickle.dumps(vars(self))
        except (AttributeError, TypeError, pickle.PicklingError):
            return {name: value for name, value in vars(self).items() if name != "_progress"}
        return vars(self)

    def _of(self, progress: Progress) -> Any:  # type: ignore[override]
        return (AdviceRun if progress.table.loss else Run)._of(progress)

    def __repr__(self) -> str:
        n, K = self.expert_losses.shape
        return (
            f"A game of n = {n:,} rounds with K = {K:,} experts\n"
            f"  learner's loss  {self.losses.sum():.6g}\n"
            f"  best expert's   {self.losses.sum() - self.regret[-1]:.6g}\n"
            f"  regret          {self.regret[-1]:.6g}"
        )


class Game(_Transcript):
    """What happened in a game of losses: a `Run`, with `expert_losses` too."""

    def __init__(self, losses: Array, expert_losses: Array, weights: Array, **run: Any) -> None:
        super().__init__(losses, expert_losses, weights=weights, **run)

    def realised_regret(self, draws: int = 1, seed: Seed = None) -> Array:
        """The running regret of following one expert a round, drawn from the weights.

        The shape is (draws, n): a row for each independent repetition of the draws.
        """
        n, K = self.weights.shape
        uniform = as_rng(seed).random((as_count(draws, "draws"), n))
        edges = self.weights.cumsum(axis=1)[:, : K - 1]
        drawn = np.stack([edges[t].searchsorted(uniform[:, t], "right") for t in range(n)], axis=1)
        return running_regret(self.expert_losses[np.arange(n), drawn], self.expert_losses)


@dataclass(frozen=True, eq=False, repr=False, init=False, kw_only=True)
class AdviceGame(_Transcript, AdviceRun):
    """What happened in a game of advice: an `AdviceRun`, with `expert_losses` too."""

    #: The experts' actions, shape (n, K), or (n, K, d) for the Brier loss.
    advice: Array
    #: The outcomes, shape (n,).
    outcomes: Array

    def __init__(
        self,
        losses: Array,
        expert_losses: Array,
        advice: Array,
        predictions: Array,
        outcomes: Array,
        **run: Any,
    ) -> None:
        super().__init__(
            losses, expert_losses, advice=advice, predictions=predictions, outcomes=outcomes, **run
        )


def _summary(
    progress: Progress, table: Table, log_w: Array, paid: Array, charged: Array, actions: Any = None
) -> dict[str, Any]:
    """A finished game's fields as a run, from the losses that the learner was told."""
    progress.begin(table, np.exp(log_w))
    told = Table(charged, table.place, ANY_SCALE)
    block = Block(told, slice(None), charged, progress.learner)
    block.loss = table.loss
    with np.errstate(invalid="ignore"):
        above = paid - block.floor if table.loss else dot(np.exp(log_w), block.excess)
        progress.enter(block, log_w, actions, above)
    return _fields_of(progress) | {"losses": paid}


def play(learner: Learner, adversary: Adversary, n: int, *, loss_range: Interval = (0, 1)) -> Game:
    """Play n rounds: the learner gives weights, then the adversary sees them and sets the losses.

    The learner pays the weighted mean of the losses, which must lie in `loss_range`.
    """
    progress = Progress(player := enlist(learner, None), repeatable=False)
    _check_functions(adversary=adversary)
    check_names(player, names := getattr(adversary, "names", None))
    place = Place("losses", ("round", "expert"), names)
    rules, rounds, K = Table(np.empty(0), place, as_interval(loss_range, "loss_range")), [], None
    for t in range(1, as_count(n, "n") + 1):
        K = len(weights := as_weights(player.weights(), t, K))
        place = Place(f"The adversary's losses in round {t}", ("expert",), names)
        check_names(player, labels_of(move := adversary(t, weights.copy())))
        losses = as_move(move, place, (K,))
        if player._may_sleep:
            mend = "but the weights come first. Give a number, and say who sleeps with awake=."
            place.refuse(losses, np.isnan(losses), mend)
        rules.check_values(losses, place, may_sleep=False)
        rounds.append((weights, losses, player._tell(losses, None)))
    weights, losses, charged = map(np.array, zip(*rounds, strict=True))
    table = Table(losses, rules.place, rules.loss_range)
    run = _summary(progress, table, log(weights), dot(weights, losses), charged)
    return Game(expert_losses=losses, weights=weights, **run)


def play_advice(
    learner: Forecaster | Learner, experts: Experts, adversary: OutcomeAdversary, loss: Loss, n: int
) -> AdviceGame:
    """Play n rounds: the experts advise, the learner acts, and the adversary sets the outcome.

    A learner that does not predict plays the weighted mean. For `SleepingExperts`, advice may be
    NaN. One with its own `predict` pays for the floating-point action that it announces, which
    under log loss may round to 1 and cost infinity; the others work in logarithms.
    """
    progress = Progress(player := enlist(learner, loss := as_loss(loss)), repeatable=False)
    _check_functions(experts=experts, adversary=adversary)
    outcomes, shape = np.zeros(n := as_count(n, "n")), (None,) * (1 + loss._action_axes)
    rules, rounds, names = Table(outcomes, Place(""), loss.range, outcomes, loss), [], None
    in_logarithms = not isinstance(player, OwnForecaster) and player._forecaster.loss == loss
    for t in range(1, n + 1):
        place = Place(f"The advice in round {t}", ("expert", "outcome"))
        move = experts(outcomes[: t - 1].copy())
        check_names(player, names := names or labels_of(move))
        shape = (advice := as_move(move, place, shape, names)).shape
        rules.check_values(advice, place, player._may_sleep)
        place = Place(f"The learner's action in round {t}")
        action = as_move(player.predict(advice.copy()), place, shape[1:])
        loss._check_actions(action, place)
        place = Place(f"The outcome of round {t}")
        outcome = as_move(adversary(t, advice.copy(), action.copy()[()]), place, ())
        loss._check_outcomes(outcome, place, advice)
        outcomes[t - 1], heard = outcome, player._wake(advice, loss)
        log_w, losses = normalised(player.log_weights()), loss.value(heard, outcome)
        if in_logarithms:
            paid = loss._learner_loss(action, outcome, log_w, heard)
        else:
            paid = loss.value(action, outcome)
        player._hear(heard, outcome)
        rounds.append((advice, action, log_w, losses, paid, player._tell(losses, float(paid))))
    advice, actions, log_w, losses, paid, charged = map(np.array, zip(*rounds, strict=True))
    place = Place("advice", ("round", "expert", "outcome"), names)
    table = Table(advice, place, rules.loss_range, outcomes, loss)
    run = _summary(progress, table, log_w, paid, charged, actions)
    return AdviceGame(expert_losses=losses, advice=advice, outcomes=outcomes, **run)


def _check_functions(**players: object) -> None:
    for name, player in players.items():
        if not callable(player):
            mend = "lambda past: table[len(past)]" if name == "experts" else "oblivious(recording)"
            raise ValueError(
                f"{name} must be a function; got a {type(player).__name__}. "
                f"To replay a recording, pass {mend}."
            )
