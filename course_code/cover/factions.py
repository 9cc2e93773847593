"""A benchmark on a graph that is hard to compute, met by enlarging its class."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._extras import needing_graphs
from .._inputs import as_real
from .._types import Numbers
from ._graphs import number_nodes, simple_edges
from ._reading import as_bits

with needing_graphs():
    from scipy import sparse
    from scipy.optimize import LinearConstraint, milp

__all__ = ["faction_phi"]


def faction_phi(graph: Any, most_cut: float) -> Callable[[Numbers], float]:
    """φ(y), the least mean of (1 - f · y) / 2 over soft splits f of the graph into equal factions.

    A soft split gives each node a number in [-1, 1]. These sum to 0, and the halves of their
    differences along the edges add up to at most `most_cut`. So every split into equal halves
    that cuts at most `most_cut` edges is one. y has a label for each node, in the graph's own
    order. φ is stable, and one linear program computes it.
    """
    if (most_cut := as_real(most_cut, "most_cut")) < 0:
        raise ValueError(f"most_cut counts edges, so it must be 0 or more; got {most_cut:g}.")
    n, edges = len(number := number_nodes(graph)), simple_edges(graph, number)
    # The unknowns are f, and then a number for each edge that is at least half its difference.
    nodes, each = sparse.eye_array(n, format="csr"), sparse.eye_array(len(edges))
    half, is_node = (nodes[edges[:, 0]] - nodes[edges[:, 1]]) / 2, np.arange(n + len(edges)) < n
    rules = [
        LinearConstraint(sparse.vstack([sparse.hstack([s * half, each]) for s in (-1, 1)]), lb=0),
        LinearConstraint(np.array([is_node, ~is_node], float), 0, [0, most_cut]),
    ]

    def phi(labels: Numbers) -> float:
        if len(y := as_bits(labels)) != n:
            raise ValueError(f"There are {len(y)} labels, but the graph has {n} nodes.")
        costs = np.append(-y, np.zeros(len(edges)))
        return float(1 + milp(costs, constraints=rules, bounds=(-1, 1)).fun / n) / 2

    return phi
