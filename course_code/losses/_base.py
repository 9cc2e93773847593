"""What every loss offers."""

from abc import ABC, abstractmethod
from inspect import signature
from typing import ClassVar

import numpy as np

from .._inputs import (
    Place,
    as_distribution,
    as_mixture,
    as_numbers,
    as_positive,
    check_range,
    check_same_index,
    column_names,
)
from .._types import Array, Interval, Numbers
from ..experts.formulas import log, mean, mix_loss


class Loss(ABC):
    """A loss L(a, y) for playing action a when the outcome is y.

    A subclass defines `value`, `mixability` and `exp_concavity`, and `actions` unless they are
    [0, 1]. It may improve on the numerical `substitution`, `gradient` and `range`. These hooks
    broadcast, and trust their input; calling the loss, and `substitute`, check it. A subclass
    that changes its parent's `value` must state the two constants again, or it earns no bound
    from them.
    """

    #: Whether L is known to be convex in the action. If not, each run checks what its bound needs.
    convex: ClassVar[bool] = False
    #: How many axes one action has: 0 for a number, 1 for a vector of probabilities.
    _action_axes: ClassVar[int] = 0
    #: The constants that were stated for another formula than `value`.
    _stale: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        own = vars(cls)
        for old, new in {"_value": "value", "_substitute": "substitution"}.items():  # as in 1.0
            if (hook := own.get(new, own.get(old))) is not None:
                setattr(cls, old, hook)
                setattr(cls, new, hook)
        # What a parent worked out for its own formula does not hold for another.
        if "value" in own and super(cls, cls).value is not Loss.value:  # type: ignore[misc]
            cls._stale = frozenset({"mixability", "exp_concavity"})
            if "substitution" not in own and not cls._action_axes:
                cls.substitution = cls._substitute = Loss.substitution  # type: ignore
        cls._stale = cls._stale.difference(own)
        derived = ["convex", "gradient", "range", "_equaliser"] * ("value" in own)
        derived += ["_tangent"] * ("value" in own or "gradient" in own)
        for name in derived + ["_learner_loss"] * ("value" in own or "substitution" in own):
            if name not in own:
                setattr(cls, name, vars(Loss)[name])

    def __deepcopy__(self, memo: object) -> "Loss":
        return self  # a copy of a learner has the same loss

    @property
    @abstractmethod
    def mixability(self) -> float:
        """The largest eta at which the loss is mixable; 0 if there is none."""

    @property
    @abstractmethod
    def exp_concavity(self) -> float:
        """The largest eta at which exp(-eta L) is concave in the action; 0 if there is none."""

    @property
    def actions(self) -> Interval:
        """The least and the greatest action."""
        return (0.0, 1.0)

    @property
    def outcomes(self) -> Interval:
        """The least and the greatest outcome."""
        return self.actions

    def __call__(self, action: Numbers, outcome: Numbers) -> Array:
        """L(action, outcome). The two broadcast against each other.

        A pandas Series of outcomes goes with the rows of a data frame of actions.
        """
        a, y = as_numbers(action, "action"), as_numbers(outcome, "outcome")
        if a.shape[:1] == y.shape[:1]:
            check_same_index(action, outcome)
        if (names := column_names(action)) and hasattr(outcome, "iloc") and y.ndim == 1:
            y = y if self._action_axes else y[:, None]
        self._check_actions(a, Place("action", ("row", "column") if names else (), names))
        self._check_outcomes(y, Place("outcome"), a)
        try:
            np.broadcast_shapes(a.shape[: a.ndim - self._action_axes], y.shape)
        except ValueError:
            raise ValueError(
                f"action has shape {a.shape} and outcome has shape {y.shape}; "
                "they do not broadcast together."
            ) from None
        return self.value(a, y)

    def substitute(self, weights: Numbers, advice: Numbers, eta: float | None = None) -> Array:
        """One action that stands in for the mixture of `advice` under `weights`.

        If eta ≤ `mixability`, which is the default, the action loses no more than the mix loss
        on any outcome. `weights` has shape (..., K), and so has `advice`, with one more axis for
        the Brier loss.
        """
        eta = self._eta(eta, "mixability")
        w, a = as_mixture(weights, advice, self._action_axes)
        experts = a.shape[: a.ndim - self._action_axes]
        shared = zip(w.shape[-2::-1], experts[-2::-1], strict=False)
        if not w.ndim or w.shape[-1:] != experts[-1:] or any(1 != i != j != 1 for i, j in shared):
            raise ValueError(
                f"weights has shape {w.shape} and advice has shape {a.shape}; "
                "they need one weight and one action for each expert."
            )
        w = as_distribution(w, Place("weights", ("expert",) * (w.ndim == 1)))
        self._check_actions(a, Place("advice", ("expert",) * (len(experts) == 1)))
        return self.substitution(log(w), a, eta)

    def _eta(self, eta: float | None, constant: str) -> float:
        """A checked `eta`, by default the loss's own `constant`."""
        if eta is not None:
            return as_positive(eta, "eta")
        if (default := getattr(self, constant)) == 0:
            raise ValueError(
                f"{self!r} has {constant} 0, so there is no default eta. "
                "Pass one yourself; no bound of the form ln K / eta will hold."
            )
        if default == np.inf:
            raise ValueError(
                f"{self!r} has infinite {constant}, so there is no default eta. Check its "
                "actions and outcomes, since one action may be best on them all, or pass eta."
            )
        return as_positive(default, f"The default eta, which is the {constant} of {self!r},")

    def _allows(self, eta: float, constant: str) -> bool:
        most = 0 if constant in self._stale else getattr(self, constant)
        return eta <= most * (1 + 1e-12)  # 2 / 0.1**2 is not quite 200

    def _check_actions(self, actions: Array, place: Place) -> None:
        check_range(actions, self.actions, place, self._mend())

    def _check_outcomes(self, outcomes: Array, place: Place, actions: Array) -> None:
        check_range(outcomes, self.outcomes, place, self._mend())

    def _mend(self) -> str:
        return f"Rescale the data to the range of {self!r}."

    @abstractmethod
    def value(self, action: Array, outcome: Array) -> Array:
        """L(action, outcome)."""

    def substitution(self, log_w: Array, advice: Array, eta: float) -> Array:
        """The action with the same slack, m(y) - L(a, y), on both extreme outcomes y."""
        low, high = np.array(self.outcomes)
        m_low = mix_loss(log_w, self.value(advice, low), eta)
        m_high = mix_loss(log_w, self.value(advice, high), eta)
        return self._equaliser(m_low - m_high)  # solves L(a, low) - L(a, high) = that

    def gradient(self, action: Array, outcome: Array) -> Array:
        """The derivative of L in the action. By default, a difference good to about six digits."""
        # The range may be far wider than the data, and a step must not cross a corner at a = y.
        width = self.actions[1] - self.actions[0]
        least = np.maximum(1e-11 * np.abs(action), 1e-9 * min(width, 1))
        step = np.minimum(1e-6 * width, np.maximum(1e-6 * np.abs(action - outcome), least))
        below, above = (np.clip(action + d, *self.actions) for d in (-step, step))
        return (self.value(above, outcome) - self.value(below, outcome)) / (above - below)

    @property
    def range(self) -> Interval:
        """The least and the greatest loss. By default, those on a grid and the extreme outcomes."""
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
            values = self.value(np.linspace(*self.actions, 101)[:, None], np.array(self.outcomes))
        return float(np.nanmin(values)), float(np.nanmax(values))

    def _equaliser(self, gap: Array) -> Array:
        """By bisection, for a difference that only rises, or only falls, with the action."""

        def difference(a: Array) -> Array:
            return self.value(a, low) - self.value(a, high)

        (low, high), ends = np.array(self.outcomes), np.array(self.actions)
        left, right = ends[np.argsort(difference(ends))]
        for _ in range(60):
            short = difference(middle := (left + right) / 2) < gap
            left, right = np.where(short, middle, left), np.where(short, right, middle)
        return (left + right) / 2

    def _mean(self, log_w: Array, advice: Array) -> Array:
        """The weighted mean of the advice. The weights need not sum to 1."""
        action, (low, high) = mean(log_w, advice), self.actions
        if action.ndim == 0 and low <= action <= high:
            return action
        return np.clip(action, low, high)  # rounding can carry it a hair outside

    def _tangent(self, log_w: Array, advice: Array, outcome: Array) -> Array:
        """For one round, L′(p) · (each expert's action - p), where p is the weighted mean."""
        action = self._mean(log_w, advice)
        linear = (advice - action) * self.gradient(action, outcome)
        return linear.sum(axis=-1) if self._action_axes else linear

    def _learner_loss(self, action: Array, outcome: Array, log_w: Array, advice: Array) -> Array:
        """The loss of the `action` made from this mixture, for losses that rounding can upset."""
        return self.value(action, outcome)


def as_loss(loss: object) -> Loss:
    """`loss` itself, if it is a loss object."""
    if isinstance(loss, Loss):
        return loss
    if isinstance(loss, type) and issubclass(loss, Loss):
        needed = [p.name for p in signature(loss).parameters.values() if p.default is p.empty]
        call = f"{loss.__name__}({', '.join(needed)})"
        raise ValueError(f"loss is the class {loss.__name__}; call it: {call}.")
    raise ValueError(
        f"loss must be a loss object, such as SquareLoss(0, 1); got {loss!r}. "
        "For a function f(a, y) of your own, pass NumericalLoss(f) if there are two outcomes. "
        "Otherwise subclass Loss, and set convex = True if it is."
    )
