"""Loss functions, each with its constants and its substitution function."""

from ._base import Loss
from ._brier import BrierLoss, water_level
from ._distances import AbsoluteLoss, HellingerLoss, PinballLoss, SquareLoss
from ._logarithmic import EntropicLoss, LogLoss

__all__ = [
    "AbsoluteLoss",
    "BrierLoss",
    "EntropicLoss",
    "HellingerLoss",
    "LogLoss",
    "Loss",
    "PinballLoss",
    "SquareLoss",
    "water_level",
]
