"""Right and subtly wrong answers to the exercises of the nodes chapter."""

from itertools import combinations, product
from math import comb

import numpy as np


def links(n, edges):
    matrix = np.zeros((n, n))
    for u, v in edges:
        matrix[u, v] = 1
    return matrix


def cost(f, y, edges, penalty):
    return np.abs(f - y).sum() / 2 + penalty * links(len(f), edges)[np.outer(f, f) < 0].sum()


def vote_by_rounds(y, edges, voters=slice(None)):
    sums = [sum([y[u] for u, v in edges if v == node][voters]) for node in range(len(y))]
    return sum(0.5 if s == 0 else s * label < 0 for s, label in zip(sums, y, strict=True))


def cube(n):
    return np.array(list(product((-1, 1), repeat=n)))


def path_by_search(y, penalty, most_cuts=99):
    f = cube(len(y))
    cuts = (np.diff(f) != 0).sum(axis=1)
    return ((f != y).sum(axis=1) + penalty * cuts)[cuts <= most_cuts].min()


def path_by_lead(y, penalty, start=0):
    total, lead = 0, start
    for label in y:
        total += min(abs(lead), 1) if lead * label < 0 else 0
        lead = min(max(lead + label, -penalty), penalty)
    return total


def path_by_stretches(y, penalty):
    best = [0]
    for end in range(1, len(y) + 1):
        wrong = [min(sum(y[i:end] > 0), sum(y[i:end] < 0)) for i in range(end)]
        best.append(min(best[i] + penalty * (i > 0) + wrong[i] for i in range(end)))
    return best[-1]


def constant_by_matrix(n, penalty, stay=0.5, first=0):
    size = 2 * min(penalty, n) + 1
    step = (np.eye(size, k=1) + np.eye(size, k=-1)) / 2
    step[0, 0] = step[-1, -1] = stay
    powers = (np.linalg.matrix_power(step, t) for t in range(first, n + first))
    return sum(power[size // 2, size // 2] for power in powers) / 2


def two_camps(penalty, extra=1, tied=True):
    """Two friends, joined to some of a clique that holds the other label."""
    m = int(1 / penalty) + extra
    clique = combinations(range(2, 12), 2) if tied else []
    return [-1, -1] + [1] * 10, [(1, 0), *product((0, 1), range(2, 2 + m)), *clique]


def shuffled_by_arrivals(y, edges, nodes=24):
    """Give each node a uniform time of arrival, and integrate over the visited node's."""
    both = links(len(y), edges) + links(len(y), edges).T
    times, shares = np.polynomial.legendre.leggauss(nodes)
    total = 0
    for a, b in zip(*((both * (np.outer(y, y) == s)).sum(axis=1) for s in (1, -1)), strict=True):
        p = (times[:, None] + 1) / 2
        laws = [binomial(int(count), p) for count in (a, b)]
        wrong = (1 + np.sign(np.arange(b + 1) - np.arange(a + 1)[:, None])) / 2
        total += shares @ (laws[0] @ wrong * laws[1]).sum(axis=1) / 2
    return total


def binomial(n, p):
    k = np.arange(n + 1)
    return np.array([comb(n, j) for j in k], float) * p**k * (1 - p) ** (n - k)


def shuffled_by_urn(y, edges):
    total = 0
    for node in range(len(y)):
        agree = [y[u] * y[v] for u, v in edges if node in (u, v)]
        a, b = agree.count(1), agree.count(-1)
        for i, j in product(range(a + 1), range(b + 1)):
            ways = comb(i + j, i) * comb(a + b - i - j, a - i) / comb(a + b, a)
            total += ways / (a + b + 1) * (1 + np.sign(j - i)) / 2
    return total


RIGHT = {
    "cost": [
        cost,
        lambda f, y, edges, p: (len(f) - f @ y + p * sum(1 - f[u] * f[v] for u, v in edges)) / 2,
    ],
    "vote": [vote_by_rounds, lambda y, e: (len(y) - y @ np.sign(y @ links(len(y), e))) / 2],
    "path_benchmark": [path_by_search, path_by_stretches],
    "trap": [two_camps, lambda penalty: (-np.array(two_camps(penalty)[0]), two_camps(penalty)[1])],
    "shuffled_vote": [shuffled_by_arrivals, shuffled_by_urn],
    "path_constant": [
        constant_by_matrix,
        lambda n, penalty: n / 2 - np.mean([path_by_lead(y, penalty) for y in cube(n).tolist()]),
    ],
}

WRONG = {
    "cost": [
        lambda f, y, edges, p: cost(f, y, [(u, v) for u, v in edges if u < v], p),
        lambda f, y, edges, p: cost(f, y, edges, p or 1),
        lambda f, y, edges, p: round(cost(f, y, edges, p), 2),
    ],
    "vote": [
        lambda y, edges: vote_by_rounds(y, edges, voters=slice(-1, None)),
        lambda y, edges: vote_by_rounds(y, edges) - 0.5,
        lambda y, edges: vote_by_rounds(y, edges, voters=slice(7)),
    ],
    "path_benchmark": [
        lambda y, penalty: path_by_search(y, penalty, most_cuts=2),
        lambda y, penalty: path_by_lead(y, penalty, start=penalty),
        lambda y, penalty: path_by_search(y, round(penalty * 4) / 4),
    ],
    "trap": [
        lambda penalty: two_camps(penalty, extra=0),
        lambda penalty: two_camps(penalty, extra=2),
        lambda penalty: two_camps(penalty, tied=False),
    ],
    "shuffled_vote": [
        lambda y, edges: shuffled_by_arrivals(y, edges, nodes=4),
        lambda y, edges: shuffled_by_urn(y, [(u, v) for u, v in edges if u < v]),
        lambda y, edges: shuffled_by_urn(y, edges) - (len(y) - len(np.unique(edges))) / 2,
    ],
    "path_constant": [
        lambda n, penalty: constant_by_matrix(n, penalty, stay=0),
        lambda n, penalty: constant_by_matrix(n, penalty, first=1),
        lambda n, penalty: constant_by_matrix(n, min(penalty, 3)),
    ],
}
