"""The graph of a page's ink: its runs of nodes, and its cheapest cuts."""

from itertools import product

import numpy as np
import pytest

from zihand.capture.page.graph import least_cut
from zihand.ink.skeleton import chains


@pytest.mark.parametrize("seed", range(20))
def test_no_cut_costs_less(seed):
    rng = np.random.default_rng(seed)
    pulls, links, costs = rng.integers(-8, 9, 9) / 4, rng.integers(9, size=(12, 2)), rng.integers(1, 5, 12) / 4

    def cost(way):
        return costs[way[links[:, 0]] != way[links[:, 1]]].sum() - pulls[way].sum()

    assert cost(least_cut(pulls, links, costs)) == min(map(cost, np.array(list(product((False, True), repeat=9)))))


def test_chains_end_at_tips_junctions_and_stops_and_go_round_loops():
    links = [(0, 1), (1, 2), (2, 3), (2, 4), (4, 5), (5, 6), (7, 8), (8, 9), (9, 7)]
    found = [chain.tolist() for chain in chains(links, frozenset({5}))]
    assert found == [[0, 1, 2], [2, 4, 5], [2, 3], [5, 6], [7, 9, 8, 7]]
    assert chains([]) == []
