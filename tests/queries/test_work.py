"""How much work a question takes, counted in calls and in what is read."""

import cProfile
import pstats

import pytest

from edgehop.queries import paths
from hand_graph import HandGraph, refs


@pytest.fixture
def walks(monkeypatch):
    """Those that `get_path` makes."""
    made, walk = [], paths.walk
    monkeypatch.setattr(paths, "walk", lambda *args, **kwargs: made.append(walk(*args, **kwargs)) or made[-1])
    return made


def calls_of(ask):
    with cProfile.Profile() as profile:
        answer = ask()
    return answer, pstats.Stats(profile).total_calls


def test_the_tests_of_a_data_source_cost_in_proportion_to_their_number(tmp_path):
    def calls_with(count):
        (folder := tmp_path / str(count)).mkdir()
        graph = HandGraph(folder)
        takes_data = {"attributes": [{"name": "MemberData", "arguments": ["Data"]}]}
        graph.add("BaseTest.Data", "Field", language="csharp")
        for number in range(count):
            graph.add(f"T{number}.Runs", language="csharp", is_test=True, extra=takes_data)
            graph.edge(f"T{number}", "BaseTest", "INHERITS")
        with graph.repo:
            queries = graph.save()
            queries.impact("T0.Runs")  # for the imports
            answer, calls = calls_of(lambda: queries.impact("BaseTest.Data"))
        assert answer.totals["tests"] == count
        return calls

    assert calls_with(200) < 12 * calls_with(20)


def test_a_search_for_a_path_that_is_too_long_gives_up_and_says_so(graph, walks, monkeypatch):
    graph.chain(*(f"Far.F{number}" for number in range(13)))
    queries = graph.save()
    monkeypatch.setattr(paths, "_MOST_TO_EXHAUST", 3)
    answer = queries.get_path("Far.F0", "Far.F12")
    assert not answer.found
    assert "longer path" in answer.incomplete[0]
    assert max(len(each.steps) for each in walks) == 4
    assert refs(queries.get_path("Far.F0", "Far.F10").nodes)[-1] == "Far.F10"


def test_a_path_that_is_longer_than_it_first_seemed_is_still_found_among_few_symbols(graph, walks):
    graph.chain("S.Go", "A.One", "A.Two", "A.Three", "T.End")
    graph.edge("S.Go", "T.End", trust="ambiguous")
    graph.edge("S.Go", "Busy.Hub")
    for number in range(50):
        graph.chain("Busy.Hub", f"Busy.B{number}", f"Busy.C{number}")
    assert len(graph.save().get_path("S.Go", "T.End").nodes) == 5
    assert max(len(each.steps) for each in walks) < 10
