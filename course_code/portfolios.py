"""Cover's universal portfolio, and the best rebalanced portfolio in hindsight."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import comb, isqrt
from math import log as ln
from typing import Any, Self

import numpy as np

from ._inputs import Place, as_numbers, column_names, refusing_overflow
from ._types import Array, Interval, Numbers
from .experts._engine import Progress, enlist
from .experts._table import BLOCK_SIZE, Block, Table
from .experts.algorithm import Algorithm, Facts
from .experts.formulas import log, normalised
from .experts.hindsight import _best_weights
from .experts.run import AdviceRun
from .losses import Loss

__all__ = ["PortfolioRun", "best_rebalanced", "universal_portfolio"]

#: Gauss's rule with m points is within 0.1% of any two stocks' integral for (m / 2)² days.
_POINTS = 640
_SAMPLES = 4096
_MOST_STOCKS = 1000
_RATIOS = (1e-100, 1e100)


@dataclass(frozen=True)
class _LogGrowth(Loss):
    """-ln a, where a stock's advice a is its price ratio. The outcome plays no part."""

    convex, mixability, exp_concavity = True, 1.0, 1.0
    actions, range = (0.0, _RATIOS[1]), (-ln(_RATIOS[1]), np.inf)

    def value(self, action: Array, outcome: Array) -> Array:
        return -log(action)

    def gradient(self, action: Array, outcome: Array) -> Array:
        return -1 / action

    def _check_actions(self, actions: Array, place: Place) -> None:
        place = replace(place, what="ratios", axes=("day", "stock")[-actions.ndim :])
        place.refuse(
            actions,
            np.isnan(actions),
            "so it is missing. Drop that day, or write 1 if the stock was not traded.",
        )
        place.refuse(
            actions,
            actions < 0,
            "but a price over the day before's cannot be negative. If these are returns, add 1.",
        )
        outside = (actions > _RATIOS[1]) | ((actions > 0) & (actions < _RATIOS[0]))
        place.refuse(actions, outside, "but a ratio must be 0, or from 1e-100 to 1e100.")


@cache
def _portfolios(K: int, points: int) -> tuple[Array, Array]:
    """Some portfolios, a row each, and weights that stand in for the uniform prior."""
    if K == 1:
        return np.ones((1, 1)), np.ones(1)
    if K == 2:
        x, weights = np.polynomial.legendre.leggauss(points)
        return np.column_stack([1 + x, 1 - x]) / 2, weights / 2
    drawn = np.random.default_rng(0).dirichlet(np.ones(K), -(-_SAMPLES // K))
    turned = np.vstack([np.roll(drawn, k, axis=1) for k in range(K)])  # so no stock is favoured
    return turned, np.full(len(turned), 1 / len(turned))


class _Universal(Algorithm):
    """The mean of the rebalanced portfolios, each weighted by its wealth. A loss is -ln(ratio)."""

    name, _ignores_offsets, eta = "Universal portfolio", True, 1.0

    def __init__(self, K: int, n: int) -> None:
        super().__init__(K)
        self.points = max(_POINTS, 2 * isqrt(n)) * (K == 2)
        self.log_wealth = np.log(_portfolios(K, self.points)[1])

    def weights(self) -> Array:
        return np.exp(normalised(self.log_wealth)) @ _portfolios(self.K, self.points)[0]

    def update(self, losses: Array) -> None:
        self._advance(losses[None])

    def sweep(self, block: Block) -> Array:
        days = max(1, 4 * BLOCK_SIZE // len(self.log_wealth))
        parts = np.split(block.excess, np.arange(days, len(block.excess), days))
        return np.log(np.vstack([self._advance(losses) for losses in parts]))

    def _advance(self, losses: Array) -> Array:
        """Play some days, and return the portfolio held on each."""
        portfolios = _portfolios(self.K, self.points)[0]
        gains = np.log(np.exp(-losses) @ portfolios.T)
        logs = np.vstack([self.log_wealth, gains]).cumsum(axis=0)
        logs -= logs.max(axis=1, keepdims=True)
        self.log_wealth = logs[-1].copy()
        held = np.exp(np.maximum(logs[:-1], -100)) @ portfolios
        return held / held.sum(axis=1, keepdims=True)

    def bound(self, facts: Facts) -> float:
        return ln(comb(facts.n + self.K - 1, self.K - 1))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PortfolioRun(AdviceRun):
    """A run of `universal_portfolio`, with the stocks as experts.

    A day's loss is -ln of the factor by which wealth grows, and `predictions` holds those factors.
    So `regret` is ln(the best stock's wealth / ours). `bound` is the most that this can be with
    the best rebalanced portfolio in place of the best stock. `next_weights` is tomorrow's
    portfolio.
    """

    @cached_property
    def wealth(self) -> Array:
        """The wealth after each day, from a start of 1, shape (n,).

        Past the range of a float it is 0 or infinity, but its logarithm is `-losses.cumsum()`.
        """
        with np.errstate(over="ignore"):
            wealth = np.exp(-self.losses.cumsum())
        wealth.flags.writeable = False
        return wealth

    @classmethod
    def _of(cls, progress: Progress, **more: Any) -> Self:
        run = super()._of(progress)
        if len(run.totals) <= 2:
            return run
        # A sample has no theorem. But ln(wealth) is concave, which caps that of every portfolio.
        ratios = np.vstack([table.values for table, _ in progress.parts])
        growth = ratios @ run.next_weights
        cap = np.log(growth).sum() + len(growth) * np.log((1 / growth @ ratios).max() / len(growth))
        return replace(run, bound=max(run.bound, float(cap + run.losses.sum())))

    def extend(self, table: Numbers, outcomes: None = None) -> Self:
        """A new run that goes on with more days' ratios, or with one day's."""
        if outcomes is not None:
            raise ValueError("A portfolio has no outcomes: call extend(ratios).")
        if (ratios := self._as_rounds(table)[0]) is None:
            return self
        return self._after(_read(ratios))

    def __repr__(self) -> str:
        best, heaviest = self.totals.argmin(), self.next_weights.argmax()
        with np.errstate(over="ignore"):
            richest = np.exp(-self.totals[best])
        doubles_daily = len(self.losses) >= 5 and self.totals.max() < -len(self.losses) * ln(2)
        odd = bool(np.isinf(richest) or doubles_daily)
        slip = " (are these prices? Divide each by the day before's)" * odd
        return (
            f"{self.algorithm}: n = {len(self.losses):,}, K = {len(self.totals):,}\n"
            f"  wealth          {self.wealth[-1]:.6g}{slip}\n"
            f"  best stock's    {richest:.6g} ({self.names[best]})\n"
            f"  top weight now  {self.next_weights[heaviest]:.3f} ({self.names[heaviest]})\n"
            f"  no rebalanced portfolio has over exp({self.bound:.4g}) times this wealth"
        )


def _read(ratios: Numbers) -> Table:
    if hasattr(ratios, "ratios") and column_names(ratios) is None:
        raise ValueError(f"ratios is a whole {type(ratios).__name__}. Pass its .ratios.")
    values, loss = as_numbers(ratios, "ratios"), _LogGrowth()
    if values.ndim != 2 or not values.size:
        raise ValueError(
            f"ratios has shape {values.shape}; it needs shape (n, K), with a row for each of "
            "n ≥ 1 days and a column for each of K ≥ 1 stocks."
        )
    if values.shape[1] > _MOST_STOCKS:
        raise ValueError(
            f"ratios has {values.shape[1]:,} columns, and the limit is {_MOST_STOCKS:,} stocks. "
            "Is it transposed? It needs a row for each day."
        )
    loss._check_actions(values, place := Place("ratios", ("day", "stock"), column_names(ratios)))
    if (ruin := ~values.any(axis=1)).any():
        raise ValueError(
            f"On day {ruin.argmax() + 1} every ratio is 0, so every portfolio loses everything. "
            "If these are returns, add 1. To hold cash, add a column of ones."
        )
    losses: Interval = loss.range
    return Table(values, place, losses, np.zeros(len(values)), loss)


@refusing_overflow()
def universal_portfolio(ratios: Numbers) -> PortfolioRun:
    """Cover's universal portfolio, under the uniform prior and with no trading costs.

    `ratios` has shape (n, K), and holds each day's price over the day before's, which may be 0.
    The wealth is at least 1 / C(n + K - 1, K - 1) of the best rebalanced portfolio's, and `bound`
    is ln C(n + K - 1, K - 1).

    For two stocks the integral is by Gauss's rule, and the wealth is within 1% of the exact one.
    `extend` keeps the rule, which is good for 100,000 days or for the first call's n.

    For 3 to 1,000 stocks it is over a fixed sample of about 4,096 portfolios. That is close on
    real prices, but can be far out on wild ones. `bound` is then checked on the data, and raised
    if need be so that it holds.
    """
    days = _read(ratios)
    n, K = days.values.shape
    return PortfolioRun._of(Progress(enlist(_Universal(K, n), days.loss)).after(days))


@refusing_overflow()
def best_rebalanced(ratios: Numbers) -> Array:
    """The fixed shares, restored each day, that end with the most wealth, for up to 50 stocks."""
    return _best_weights(_read(ratios), "best_rebalanced")
