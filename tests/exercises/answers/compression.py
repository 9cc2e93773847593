"""Right and subtly wrong answers to the exercises of the compression chapter."""

from collections import Counter
from math import lgamma, log, log2, pi

import numpy as np


def by_gamma(ones, zeros):
    return (lgamma(ones + zeros + 1) + log(pi) - lgamma(ones + 0.5) - lgamma(zeros + 0.5)) / log(2)


def zeros_first(ones, zeros, extra=1):
    chances = [(b + 0.5) / (b + extra) for b in range(zeros)]
    return -sum(map(log2, chances + [(a + 0.5) / (zeros + a + extra) for a in range(ones)]))


def by_ends(point, p, n):
    low, high, bits = 0, 1, []
    while len(bits) < n:
        split = low + p * (high - low)
        bits.append(point < split)
        low, high = (low, split) if point < split else (split, high)
    return bits


def by_recursion(point, p, n, rest=lambda point, p: (point - p) / (1 - p)):
    if not n:
        return ()
    bit, point = (1, point / p) if point < p else (0, rest(point, p))
    return (bit, *by_recursion(point, p, n - 1, rest))


def by_counters(text, start, first=0, early=0, letters=256):
    pairs, contexts, bits = Counter(), Counter(), 0
    for pair in zip([first, *text], text, strict=False):
        bits -= log2((pairs[pair] + early + start) / (contexts[pair[0]] + early + letters * start))
        pairs[pair] += 1
        contexts[pair[0]] += 1
    return bits


def by_final_counts(text, start):
    def rising(items, x):
        return sum(lgamma(x + count) - lgamma(x) for count in Counter(items).values())

    before = (b"\0" + text)[:-1]
    return (rising(before, 256 * start) - rising(zip(before, text, strict=True), start)) / log(2)


def lyndon_words(depth):
    block, word = [], [-1]
    while word:
        word[-1] += 1
        if (depth + 1) % len(word) == 0:
            block += word
        word = (word * (depth + 1))[: depth + 1]
        while word and word[-1]:
            word.pop()
    return block


RIGHT = {
    "kt_length": [by_gamma, zeros_first],
    "decode": [by_ends, by_recursion],
    "bytewise": [by_counters, by_final_counts],
    "blind_spot": [lyndon_words, lambda depth: np.array(lyndon_words(depth))[::-1] == 0],
}
WRONG = {
    "kt_length": [
        lambda ones, zeros: zeros_first(ones, zeros, extra=2),
        lambda ones, zeros: by_gamma(ones, 0) + by_gamma(0, zeros),
        lambda ones, zeros: min(by_gamma(ones, zeros), 1074),
    ],
    "decode": [
        lambda point, p, n: by_ends(float(point), float(p), n),
        lambda point, p, n: by_recursion(point, p, n, lambda point, p: (point - p) / p),
        lambda point, p, n: by_ends(point, p, n)[::-1],
    ],
    "bytewise": [
        lambda text, start: by_counters(text, start, first=text[-1]),
        lambda text, start: by_counters(text, start, early=1),
        lambda text, start: by_counters(text, start, letters=len(set(text))),
    ],
    "blind_spot": [
        lambda depth: 2 * lyndon_words(depth - 1),
        lambda depth: np.random.default_rng(depth).integers(2, size=2 ** (depth + 1)),
        lambda depth: [t.bit_count() % 2 for t in range(2 ** (depth + 1))],
    ],
}
