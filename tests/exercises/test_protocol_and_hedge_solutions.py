"""What the printed solutions of the protocol and Hedge chapters say is so."""

from itertools import product
from math import exp, log, sqrt

import numpy as np
import pytest
from sources import printed_solution as solution

from course_code import data, hedge, play, replay
from course_code.exercises import check
from course_code.experts.adversaries import oblivious, punish_favourite
from course_code.experts.learners import FollowTheLeader


def changes_of_leader(losses):
    return np.count_nonzero(np.diff(losses.cumsum(axis=0).argmin(axis=1), prepend=0))


def test_leaders_regret_is_at_most_its_changes_which_are_nine_on_the_rain():
    rain = data.rain()
    mistakes = 1.0 * ((rain.advice > 0.5) != rain.outcomes[:, None])
    assert changes_of_leader(mistakes) == 9
    assert replay(FollowTheLeader(6), mistakes).regret[-1] == 6
    assert changes_of_leader(play(FollowTheLeader(2), punish_favourite, 50).expert_losses) == 50
    for losses in np.random.default_rng(0).integers(0, 3, (100, 5, 3)) / 2:
        game = play(FollowTheLeader(3), oblivious(losses), 5)
        assert game.regret[-1] <= changes_of_leader(losses)


@pytest.mark.parametrize("d", [0, 1, 2, 3])
def test_counting_by_pattern_is_the_fair_leader_over_every_rule(d):
    wet = data.rain().outcomes[:60].astype(int)
    pattern = np.convolve(wet, [0, *2 ** np.arange(d)])[:60]
    rules = np.array(list(product((0, 1), repeat=2**d)))
    losses = 1.0 * (rules[:, pattern] != wet).T
    paid = (solution("protocol.fair_leader")(losses) * losses).sum()
    assert solution("protocol.memory")(wet, d) == pytest.approx((losses.sum(axis=0).min(), paid))


def test_one_day_of_memory_serves_the_learner_best_in_seattle():
    wet, memory = data.rain().outcomes.astype(int), solution("protocol.memory")
    best, paid = np.array([memory(wet, d) for d in range(13)]).T
    assert best[[0, 1, 4, 8]].tolist() == [623, 408, 408, 358]
    assert paid[[0, 1, 4, 8]].tolist() == [630.5, 414, 439.5, 526.5]
    assert paid.argmin() == 1 and (best[1:6] == 408).all() and round(len(wet) / 256) == 6


def test_hedges_mean_beats_every_pollster_and_loses_to_the_plain_mean():
    polls = data.pollsters()
    losses = np.abs(polls.advice - polls.outcomes[:, None])
    copied, averaged = solution("hedge.pollsters")(polls.advice, polls.outcomes, 10)
    leader = replay(FollowTheLeader(5), losses, loss_range=(0, 10)).losses.sum()
    plain = np.abs(polls.advice.mean(axis=1) - polls.outcomes).sum()
    assert losses.shape == (1001, 5) and losses.max() < 10
    assert copied == pytest.approx(hedge(losses, loss_range=(0, 10)).losses.sum())
    totals = [copied, leader, losses.sum(axis=0).min(), averaged, plain]
    assert np.round(totals).tolist() == [1248, 1117, 1112, 791, 663]


def test_hedges_regret_is_never_negative():
    rng = np.random.default_rng(0)
    for losses in rng.random((100, 6, 3)):
        assert hedge(losses, 10 * rng.random(), prior=rng.dirichlet(np.ones(3))).regret[-1] > 0


def test_gap_can_pass_half_eta_times_the_variance_but_not_the_mended_bound():
    def gap(p, eta):  # with weight p on a loss of 1, and the rest on 0
        return p + log(1 - p + p * exp(-eta)) / eta

    assert round(gap(0.9, 2), 3) == 0.147 > 2 * 0.09 / 2
    for p, eta in product((0.001, 0.1, 0.5, 0.9, 0.999), (0.01, 0.5, 2, 10)):
        assert gap(p, eta) <= p * (1 - p) * (exp(eta) - 1 - eta) / eta


def test_bad_sequence_works_for_every_even_number_of_experts():
    bad_sequence = solution("hedge.bad_sequence")
    for n, K in product((200, 201, 202, 333, 999, 1000), range(2, 33, 2)):
        assert hedge(bad_sequence(n, K)).regret[-1] >= 0.9 * sqrt(n * log(K) / 2)


def test_a_number_of_rounds_too_large_for_a_float_gets_feedback():
    feedback = check("hedge.rounds_needed", lambda K, b, target: 10**400)
    assert feedback.status == "failed" and "more than 15 digits" in feedback.message
