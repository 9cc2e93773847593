"""Context-tree weighting and its parts, against exact fractions."""

from fractions import Fraction
from itertools import product
from math import log2, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_code import code_length, data
from course_code.compression import ContextTree

TEXTS = st.binary(max_size=40) | st.lists(st.sampled_from(b"\0ab"), max_size=60).map(bytes)


def kt(bits, start=Fraction(1, 2)):
    return prod((bits[:t].count(y) + start) / (t + 2 * start) for t, y in enumerate(bits))


def best_coin(bits):
    return prod(Fraction(bits.count(y), len(bits)) for y in bits)


def trees(node, depth):
    """Each tree's leaves and prior, on the letters 0 and a."""
    yield [node], Fraction(1, 2 if depth else 1)
    if depth:
        for (left, p), (right, q) in product(*(trees(c + node, depth - 1) for c in (b"\0", b"a"))):
            yield left + right, p * q / 2


def problems(text, depth):
    """For each prefix of a byte, the bits that followed it, each with the text before."""
    found = {}
    for (t, byte), place in product(enumerate(text), range(8)):
        bits = f"{byte:08b}"
        found.setdefault(bits[:place], []).append((bytes(depth) + text[:t], bits[place]))
    return found.values()


def at(leaf, pairs):
    return [bit for past, bit in pairs if past.endswith(leaf)]


@pytest.mark.parametrize(("start", "holds"), [(Fraction(1, 2), True), (Fraction(1), False)])
def test_kt_is_within_half_a_logarithm_and_a_bit_of_the_best_coin_unlike_laplace(start, holds):
    sequences = ["1" * a + "0" * (n - a) for n in range(1, 25) for a in range(n + 1)]
    assert all((best_coin(y) / kt(y, start)) ** 2 <= 4 * len(y) for y in sequences) == holds


@given(st.lists(st.sampled_from(b"\0a"), max_size=14).map(bytes), st.integers(0, 3))
def test_code_length_is_that_of_the_mixture_of_all_the_listed_trees(text, depth):
    chance = prod(
        sum(prior * prod(kt(at(s, pairs)) for s in T) for T, prior in trees(b"", depth))
        for pairs in problems(text, depth)
    )
    assert code_length(text, depth) == pytest.approx(-log2(chance))


def test_every_tree_with_any_coins_is_matched_for_a_bit_a_node_and_half_a_logarithm_a_leaf():
    text = b"aa\0" * 60
    bits = code_length(text, 3)
    bounds = []
    for T, _ in trees(b"", 3):
        bound = 0
        for pairs in problems(text, 3):
            reached = {s: at(s, pairs) for s in T if at(s, pairs)}
            bound += len({s[i:] for s in reached for i in range(len(s) + 1)})
            bound += sum(log2(len(y)) / 2 + 1 - log2(best_coin(y)) for y in reached.values())
        bounds.append(bound)
    assert bits <= min(bounds) < code_length(text, 1)  # too shallow a mixture does not manage it


@given(TEXTS, st.integers(0, 7))
def test_whole_text_at_once_equals_a_bit_at_a_time(text, depth):
    assert code_length(text, depth) == pytest.approx(sum(ContextTree(depth).read(text)))


def test_odds_that_would_underflow_come_back():
    noise = bytes(np.random.default_rng(0).integers(2, size=3000).tolist())
    text = b"\0\1" * 1500 + b"\0\0\1\1" * 750 + noise + b"\0" * 1500 + b"\1" * 1500
    assert sum(ContextTree(1).read(text)) == pytest.approx(code_length(text, 1), abs=1e-5)


def test_alice_has_the_reference_length():
    assert code_length(data.alice()) / 152_089 == pytest.approx(2.1419, abs=5e-5)
