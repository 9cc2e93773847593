"""Figures of the relaxations chapter."""

from collections.abc import Mapping

import numpy as np

from .._types import Array
from ._lines import Panel, line_chart
from ._picture import Picture
from ._plots import rounds

__all__ = ["ledgers", "limits", "shapes", "worst_cases"]


def shapes(leads: Array, values: Mapping[str, Array]) -> Picture:
    """Relaxations of a game of two experts, against the difference of their totals."""
    return line_chart(
        "Each relaxation is a smoothed form of the final score, and lies above the exact value. "
        "Its height in the middle is the regret that it promises.",
        Panel(leads, values, xlabel="expert 2's total less expert 1's", ylabel="R, with 6 to play"),
        columns=2,
    )


def ledgers(games: Mapping[str, Mapping[str, Array]]) -> Picture:
    """The loss so far plus the relaxation, for some learners, with a panel for each input."""
    return line_chart(
        "The loss so far plus the relaxation never rises. It starts at the promise and ends at or "
        "above the regret. The greedy adversary keeps the minimax learner's level.",
        *(
            Panel(
                np.arange(len(curves["minimax"])),
                curves,
                title=name,
                xlabel="round t",
                ylabel="loss so far + R",
                ylim=(0, 2.2),
                xticks=range(0, len(curves["minimax"]), 2),
            )
            for name, curves in games.items()
        ),
        dots=True,
    )


def worst_cases(K: int, regrets: Mapping[str, Array]) -> Picture:
    """Some learners' exact worst regret against the length of the game."""
    return line_chart(
        f"The worst regret over all games of 0s and 1s with {K} experts. No learner can be below "
        "the minimax curve.",
        Panel(
            rounds(regrets["minimax"]),
            regrets,
            xlabel="rounds n",
            ylabel="worst regret",
            ylim=(0, 2.6),
        ),
        dots=True,
    )


def limits(sizes: Array, benchmarks: Array, prices: Array) -> Picture:
    """An enlarged class's benchmark and price, against its limit on the cut."""
    return line_chart(
        "A larger class fits the club better and has a higher price. The sum is least near the 11 "
        "edges that the real split cuts. Each price is estimated from 60 random labellings.",
        Panel(
            sizes,
            {"expected mistakes": benchmarks + prices, "benchmark": benchmarks, "price": prices},
            xlabel="limit c on the edges cut",
            ylabel="mistakes",
        ),
        dots=True,
    )
