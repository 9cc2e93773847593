"""The Hedge chapter's lower bound for K experts, on the game of blocks that its proof builds."""

from fractions import Fraction
from itertools import product
from math import comb, log, sqrt

import numpy as np
import pytest

from course_code import hedge, play
from course_code.experts.adversaries import oblivious
from course_code.experts.learners import FollowTheLeader, Hedge


def blocks_and_length(n, K):
    d = K.bit_length() - 1
    return d, n // d


def lower_bound(n, K):
    d, length = blocks_and_length(n, K)
    return d * sqrt(length / 12)


def every_block_game(n, K, side=lambda k, j: k >> j & 1):
    """In block j, expert k loses when the coin differs from its side, the j-th bit of k."""
    d, length = blocks_and_length(n, K)
    for coins in product((0, 1), repeat=d * length):
        rows = [[side(k, t // length) ^ coin for k in range(K)] for t, coin in enumerate(coins)]
        yield np.array(rows + [[0] * K] * (n - d * length), dtype=float)


def coin_game_regret(n):
    """E|S| / 2 for a sum of n fair signs."""
    return Fraction(sum(comb(n, j) * abs(2 * j - n) for j in range(n + 1)), 2 ** (n + 1))


@pytest.mark.parametrize(("n", "K"), [(1, 2), (3, 3), (2, 4), (6, 4), (5, 7), (7, 8), (4, 19)])
def test_blocks_of_coin_flips_force_root_n_log_k_on_every_learner(n, K):
    d, length = blocks_and_length(n, K)
    tilted = np.arange(1, K + 1) / (K * (K + 1) / 2)
    for learner in (FollowTheLeader(K), Hedge(K, 0.5), Hedge(K, 3, prior=tilted)):
        regrets = [play(learner, oblivious(x), n).regret[-1] for x in every_block_game(n, K)]
        assert np.mean(regrets) == pytest.approx(float(d * coin_game_regret(length)))
        assert max(regrets) >= lower_bound(n, K) >= sqrt(n * log(K)) / 6


def test_rounding_keeps_a_sixth_of_root_n_log_k_but_not_a_quarter():
    sizes = [K for d in range(1, 21) for K in (2**d, 2 ** (d + 1) - 1)]
    games = [(n, K) for K in sizes for n in range(K.bit_length() - 1, 100)]
    least = min(lower_bound(n, K) / sqrt(n * log(K)) for n, K in games)
    assert 1 / 6 <= least < 1 / 4


def test_blocks_fall_short_of_the_bound_unless_the_experts_have_many_plans():
    n, K = 6, 64
    two_plans = every_block_game(n, K, side=lambda k, j: k & 1)
    assert np.mean([hedge(losses).regret[-1] for losses in two_plans]) < lower_bound(n, K)


def test_bound_cannot_hold_in_a_game_much_shorter_than_log_k():
    n, K = 1, 2**60
    assert sqrt(n * log(K)) / 6 > n  # and no regret passes n
