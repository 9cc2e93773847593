"""The recipe of relaxations, on games small enough to search."""

from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

import networkx as nx
import numpy as np
import pytest

from course_code import predict_bits
from course_code.cover.factions import faction_phi
from course_code.experts.formulas import exponential_weights, hedge_eta
from course_code.experts.relaxations import (
    best_reply,
    minimax,
    perturbed_leader,
    playout,
    soft_maximum,
    worst_regret,
)

ETA = hedge_eta(6, 3)
LEARNERS = {
    "minimax": (minimax, cache(lambda L, m: best_reply(minimax, L, m)[0])),
    "Hedge": (soft_maximum(ETA), lambda L, m: exponential_weights(np.array(L), ETA)),
    "perturbed leader": (playout, perturbed_leader),
}
POSITIONS = [((0, *L), m) for m in range(1, 5) for L in product(range(4), repeat=2)]


def least_slack(R, move, positions, values=(0, 1)):
    return min(
        R(L, m) - move(L, m) @ losses - R(tuple(np.add(L, losses)), m - 1)
        for L, m in positions
        for losses in product(values, repeat=len(L))
    )


@pytest.mark.parametrize(
    ("name", "worst", "promise"),
    [
        ("minimax", 1.354167, 1.354167),
        ("Hedge", 1.626481, 1.815444),
        ("perturbed leader", 1.641520, 2.030273),
    ],
)
def test_admissible_relaxation_bounds_the_regret_and_lies_above_the_value(name, worst, promise):
    R, move = LEARNERS[name]
    assert (worst_regret(move, 3, 6), R((0, 0, 0), 6)) == pytest.approx((worst, promise), abs=1e-6)
    assert all(R(L, m) >= minimax(L, m) - 1e-9 for L, m in POSITIONS)
    assert least_slack(R, move, POSITIONS) >= -1e-9


def test_following_the_leader_fits_no_such_budget():
    def leader(L, m):
        return np.eye(3)[np.argmin(L)]

    assert worst_regret(leader, 3, 6) == 4
    assert all(least_slack(R, leader, POSITIONS) < -0.1 for R, _ in LEARNERS.values())


@pytest.mark.parametrize("n", [1, 2, 5, 8])
def test_two_experts_have_the_value_of_covers_game_of_bits(n):
    price = sum(Fraction(comb(n, j) * abs(2 * j - n), 2 ** (n + 1)) for j in range(n + 1))
    run = predict_bits(lambda y: min((y == 1).mean(), (y == -1).mean()), np.ones(n))
    assert minimax((0, 0), n) == pytest.approx(float(price)) == run.price
    lead_is_2 = predict_bits(lambda y: min((y == 1).mean(), (y == -1).mean()), np.ones(n + 2))
    assert best_reply(minimax, (0, 2), n)[0][0] == pytest.approx(lead_is_2.probabilities[2])


def test_soft_maximum_is_admissible_for_losses_between_0_and_1_but_not_beyond():
    assert least_slack(*LEARNERS["Hedge"], POSITIONS[:16], (0, 0.3, 1)) >= 0
    assert least_slack(*LEARNERS["Hedge"], POSITIONS[:16], (0, 2)) < 0


@pytest.mark.parametrize(("K", "n"), [(2, 1), (2, 12), (3, 5), (4, 4)])
def test_perturbed_leader_keeps_its_promise_which_is_under_root_2_n_log_k(K, n):
    promise = playout([0] * K, n)
    assert worst_regret(perturbed_leader, K, n) <= promise + 1e-9 <= np.sqrt(2 * n * np.log(K))


def test_a_lead_of_a_tenth_breaks_the_perturbed_leaders_move_but_not_its_budget():
    assert playout((0, 0.1), 1) == pytest.approx((1 + 1 + 0.9 - 1) / 4)
    assert least_slack(playout, perturbed_leader, [((0, 0.1), 1)]) == pytest.approx(0.475 - 0.9)
    assert best_reply(playout, (0, 0.1), 1)[1] == pytest.approx(0.45)


def test_enlarged_class_is_stable_fits_better_and_costs_more():
    graph, ys = nx.path_graph(6), np.array(list(product((-1, 1), repeat=6)))
    F = ys[(ys.sum(axis=1) == 0) & ((np.diff(ys) != 0).sum(axis=1) <= 1)]
    hard, phi = (6 - ys @ F.T).min(axis=1) / 2, cache(faction_phi(graph, 1))
    easy = np.array([6 * phi(tuple(y)) for y in ys])
    assert (easy <= hard + 1e-9).all() and easy.mean() < hard.mean() - 0.1
    assert max(np.abs(np.diff(easy.reshape([2] * 6), axis=t)).max() for t in range(6)) <= 1 + 1e-9
    for y, benchmark in zip(ys, easy, strict=True):
        mistakes = predict_bits(lambda y: phi(tuple(y)), y).losses.sum()
        assert mistakes == pytest.approx(benchmark + 3 - easy.mean())


def test_no_cut_allowed_leaves_only_the_labelling_of_zeros():
    assert faction_phi(nx.path_graph(4), 0)([1, 1, -1, -1]) == pytest.approx(0.5)
    assert faction_phi(nx.empty_graph(4), 0)([1, 1, -1, -1]) == pytest.approx(0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: minimax([0] * 10, 100), "too many"),
        (lambda: minimax([0, 0], 10**9), "too many"),
        (lambda: perturbed_leader([0, 0], 2000), "2000 to play"),
        (lambda: best_reply(3, [0, 0], 2), "relaxation must be a function"),
        (lambda: best_reply(lambda L, m: None, [0, 0], 2), "one finite number; got None"),
        (lambda: worst_regret([0.5, 0.5], 2, 2), "strategy must be a function"),
        (lambda: soft_maximum(1)([0, np.nan], 2), "a finite number for each expert"),
        (lambda: playout([0] * 10, 100), "too many"),
        (lambda: worst_regret(perturbed_leader, 30, 1), "too many"),
        (lambda: minimax([0, np.nan], 1), "finite"),
        (lambda: perturbed_leader([0, 0], 0), "m must"),
        (lambda: worst_regret(lambda L, m: [1, 1], 2, 1), "weights"),
        (lambda: faction_phi(nx.path_graph(4), -1), "0 or more"),
        (lambda: faction_phi(nx.path_graph(4), 1)([1, -1]), "2 labels.*4 nodes"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
