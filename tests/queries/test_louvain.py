import itertools

from edgehop.derived.louvain import clusters


def test_a_ring_of_cliques_falls_into_its_cliques():
    cliques = [list(range(start, start + 5)) for start in range(0, 30, 5)]
    weights = {pair: 1 for clique in cliques for pair in itertools.combinations(clique, 2)}
    weights |= {(clique[-1], (clique[-1] + 1) % 30): 1 for clique in cliques}
    assert clusters(31, weights) == [*cliques, [30]]


def test_pairs_merge_into_larger_groups_level_by_level():
    weights = {(node, node + 1): 10 for node in range(0, 8, 2)} | {
        (1, 2): 9,
        (0, 3): 9,
        (5, 6): 9,
        (4, 7): 9,
        (3, 4): 1,
    }
    assert clusters(8, weights) == [[0, 1, 2, 3], [4, 5, 6, 7]]


def test_nodes_with_equally_good_places_come_to_rest():
    found = clusters(2002, {(hub, leaf): 1 for hub in (0, 1) for leaf in range(2, 2002)})
    assert sorted(node for group in found for node in group) == list(range(2002))
