"""Long arithmetic, for claims whose margin may be smaller than a float's rounding."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Context, Decimal, localcontext
from itertools import pairwise
from math import log10


@contextmanager
def long_arithmetic(numbers: Iterable[float]) -> Iterator[Decimal]:
    """Decimals with enough digits for the fourth power of the least gap among these numbers.

    It gives a margin: a difference below that is rounding.
    """
    gap = min(b - a for a, b in pairwise(sorted({0.0, 1.0, *numbers})))
    digits = 60 + round(-4 * log10(gap))
    with localcontext(Context(prec=digits)):
        yield Decimal(10) ** (10 - digits)


def long_mix_loss(weights: Sequence[Decimal], losses: Sequence[Decimal], eta: float) -> Decimal:
    """-(1/eta) ln Σ w exp(-eta · losses), with the weights rescaled to sum to 1."""
    rate = Decimal(eta)
    terms = (w * (-rate * loss).exp() for w, loss in zip(weights, losses, strict=True))
    return -(sum(terms, Decimal(0)) / sum(weights)).ln() / rate
