"""The curvature formula, against derivatives taken by hand and constants proved in chapter 6."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_code import BrierLoss
from course_code.losses.curvature import curvature_constant, curvature_ratio

pytestmark = pytest.mark.filterwarnings("error")


def entropy(p):
    return -(p * np.log(p)).sum(axis=-1)


def brier(p):
    return 1 - (p**2).sum(axis=-1)


def spherical(p):
    return 1 - np.sqrt((p**2).sum(axis=-1))


def exponential(p):
    return 2 * np.sqrt(p.prod(axis=-1))


@pytest.mark.parametrize(
    ("risk", "by_hand"),
    [
        (entropy, lambda p, q: p + q),
        (brier, lambda p, q: 1 / (4 * p * q)),
        (spherical, lambda p, q: (p * p + q * q) ** 1.5 / (p * q)),
        (exponential, lambda p, q: 2 * np.sqrt(p * q)),
    ],
)
def test_two_outcomes_give_the_ratio_of_second_derivatives(risk, by_hand):
    p = np.linspace(0.01, 0.99, 99)
    ratio = curvature_ratio(risk, np.column_stack([1 - p, p]))
    assert ratio == pytest.approx(by_hand(p, 1 - p), rel=1e-4)


@given(st.lists(st.floats(0.02, 1), min_size=3, max_size=5))
def test_more_outcomes_give_the_least_eigenvalue_of_the_hessians_quotient(masses):
    p = np.array(masses) / sum(masses)
    of_log = -np.diag(1 / p[:-1]) - 1 / p[-1]
    of_brier = -2 * np.eye(len(p) - 1) - 2
    least = np.linalg.eigvals(np.linalg.solve(of_brier, of_log)).real.min()
    assert curvature_ratio(brier, p) == pytest.approx(least, rel=1e-6)


def test_brier_on_three_outcomes_is_tightest_at_the_middle_of_an_edge():
    assert curvature_ratio(brier, [1 / 3] * 3) == pytest.approx(1.5)
    assert curvature_ratio(brier, [0.4995, 0.4995, 0.001]) == pytest.approx(1 / 0.999)


@pytest.mark.parametrize(
    ("risk", "d", "proved"),
    [
        (entropy, 2, 1),
        (entropy, 3, 1),
        (brier, 2, 1),
        (brier, 3, 1),
        (spherical, 2, np.sqrt(2)),
        (lambda p: 4 * p.prod(axis=-1), 2, 0.5),
        (lambda p: 1e-6 * brier(p), 3, 1e6),
        (lambda p: 1e6 * entropy(p), 3, 1e-6),
        (lambda p: 100 + p[..., 0] + brier(p), 3, 1),
        (lambda p: entropy(p) + brier(p), 2, 0.5),
    ],
)
def test_least_curvature_ratio_is_the_proved_constant(risk, d, proved):
    assert curvature_constant(risk, d) == pytest.approx(proved, rel=1e-3)


@pytest.mark.parametrize("c", [1, 3, 0.2])
def test_curve_of_actions_has_a_dent_exactly_where_eta_passes_the_curvature_ratio(c):
    p = np.linspace(0.02, 0.98, 97)
    z = p + c * (1 - p)  # the losses c·a² and (1 - a)² are proper in p, where a = p / z
    ratio = z**3 / (2 * c**2 * p * (1 - p))

    def above_the_chord(eta):
        a = (p + np.array([[-1e-3], [0], [1e-3]])) / (
            z + (1 - c) * np.array([[-1e-3], [0], [1e-3]])
        )
        u, v = np.exp(-eta * c * a**2), np.exp(-eta * (1 - a) ** 2)
        return (v[1] - v[0]) / (u[0] - u[1]) > (v[2] - v[1]) / (u[1] - u[2])

    assert above_the_chord(0.99 * ratio).all() and not above_the_chord(1.01 * ratio).any()


def test_a_minimum_off_centre_is_found():
    # The loss is 3a² on outcome 0 and (1 - a)² on outcome 1. The ratio, differentiated by hand,
    # is least where 2p² + 2p = 3.
    p = (np.sqrt(7) - 1) / 2
    found = curvature_constant(lambda p: 3 * p.prod(axis=-1) / (p @ [3, 1]))
    assert found == pytest.approx((3 - 2 * p) ** 3 / (18 * p * (1 - p)), rel=1e-4)


def test_a_flat_risk_has_an_infinite_ratio():
    assert curvature_ratio(lambda p: p.min(axis=-1), [0.3, 0.7]) == np.inf
    assert curvature_constant(lambda p: p @ [1, 2]) == np.inf


@pytest.mark.parametrize("d", [2, 3])
@pytest.mark.parametrize(
    "risk",
    [
        lambda p: 1 - p.max(axis=-1),
        lambda p: brier(p) + 0.05 * np.minimum(p[..., 0], 0.31234),
    ],
)
def test_a_kink_is_refused(risk, d):
    with pytest.raises(ValueError, match="kink near"):
        curvature_constant(risk, d)


def test_a_ratio_that_falls_to_zero_at_the_edge_warns():
    with pytest.warns(UserWarning, match="still falling"):
        assert curvature_constant(exponential) < 0.01


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: curvature_constant(brier, 4), "2 or 3 outcomes"),
        (lambda: curvature_constant(brier, 1), "2 or more"),
        (lambda: curvature_constant(BrierLoss()), "function of p"),
        (lambda: curvature_constant(lambda p: -brier(p)), "concave"),
        (lambda: curvature_constant(lambda p: 1 - (p**2).sum()), "axis=-1"),
        (lambda: curvature_constant(lambda p: p[:, 0] * np.nan), "must be finite"),
        (lambda: curvature_ratio(brier, 0.3), r"\[1 - q, q\]"),
        (lambda: curvature_ratio(brier, [0.3, 0.3]), "not 1"),
        (lambda: curvature_ratio(brier, [0.5, 0.5, 0]), r"index \[2\] is 0, too near the edge"),
    ],
)
def test_bad_input_says_what_to_mend(call, words):
    with pytest.raises(ValueError, match=words):
        call()
