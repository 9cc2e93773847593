"""The best fixed blend of the experts, in hindsight."""

import numpy as np

from .._inputs import refusing_overflow
from .._types import Array, Numbers
from ..losses import Loss, SquareLoss
from ._simplex import MOST_WEIGHTS, least_convex, least_squares
from ._table import Table
from .recorded import _read_for_blend


@refusing_overflow()
def best_blend(advice: Numbers, outcomes: Numbers, loss: Loss | None = None) -> Array:
    """The K weights, non-negative and with sum 1, whose mean of the advice loses least in all.

    `loss` must be convex, and is by default square loss on any scale. For any other, K is at most
    50, and the total loss is least to about ten digits if the loss has an exact `gradient`, as
    ours do. No forecast may be missing.
    """
    table = _read_for_blend(advice, outcomes, loss)
    table.place.refuse(
        table.values,
        np.isnan(table.values),
        "so it is missing, and a fixed blend needs every expert. Keep only the complete rounds.",
    )
    return _best_weights(table, "best_blend")


def _best_weights(table: Table, what: str) -> Array:
    advice, outcomes, loss = table.values, table.outcomes, table.loss
    assert outcomes is not None
    if type(loss).value is SquareLoss.value:
        return least_squares(advice - outcomes[:, None])
    if not loss.convex:
        raise ValueError(
            f"{loss!r} is not known to be convex, so a search could stop short of the best blend. "
            "If it is convex, subclass it and set convex = True."
        )
    if (K := advice.shape[1]) > MOST_WEIGHTS:
        raise ValueError(
            f"{table.place.what} has {K:,} columns, and the limit for {what} is {MOST_WEIGHTS}"
            f"{', unless the loss is square loss' * (what == 'best_blend')}. Leave some out."
        )
    if (hopeless := np.isinf(loss.value(advice.mean(axis=1), outcomes))).any():
        raise ValueError(f"In round {hopeless.argmax() + 1}, every blend has infinite loss.")
    by_expert = advice.swapaxes(0, 1).reshape(K, -1)

    def total(weights: Array) -> tuple[float, Array]:
        actions = np.clip(weights @ by_expert, *loss.actions).reshape(advice[:, 0].shape)
        with np.errstate(invalid="ignore"):
            slopes = by_expert @ loss.gradient(actions, outcomes).ravel()
        if not np.isfinite(slopes).all():  # a weight is lost in rounding, so it must rise
            return np.inf, -np.eye(K)[weights.argmin()]
        return loss.value(actions, outcomes).sum(), slopes

    return least_convex(total, K, what)
