"""One method registers a named handler and two lambdas: a request must go on only through its own."""

import pytest

from hand_graph import refs


@pytest.fixture
def queries(graph):
    graph.add("Api.Map", routes=("GET /a", "DELETE /b", "GET /named"))
    graph.add("Api.Named", routes=("GET /named",))
    graph.add("Home", "NamedType", is_component=True, routes=("/",))
    graph.add("Widget", "NamedType", is_component=True)
    graph.unbound("Api.Map", "GET /a", 10, 12, type="SERVES")
    graph.unbound("Api.Map", "DELETE /b", 20, 22, type="SERVES")
    graph.edge("Api.Map", "Db.Read", lines=(11,))
    graph.edge("Api.Map", "Db.Delete", lines=(21,))
    graph.edge("Api.Map", "Api.Named", lines=(30,))
    graph.edge("Api.Named", "Db.Count")
    graph.edge("Program.Main", "Api.Map")
    graph.edge("Client.Get", "Api.Map", "HTTP_CALLS", "inferred", target_lines=((10, 12),))
    graph.edge("Client.Delete", "Api.Map", "HTTP_CALLS", "inferred", target_lines=((20, 22),))
    graph.edge("Client.Named", "Api.Named", "HTTP_CALLS", "inferred")
    graph.edge("Widget.Load", "Client.Get")
    graph.edge("Home", "Widget", "RENDERS")
    graph.edge("Both.Run", "Client.Get")
    graph.chain("Both.Run", "Both.Later", "Client.Delete")
    graph.unbound("Client.Lost", "GET /nowhere", 5, type="HTTP_CALLS")
    return graph.save()


def test_a_path_stays_inside_its_lambda(queries):
    assert refs(queries.get_path("Client.Get", "Db.Read").nodes) == ["Client.Get", "Api.Map", "Db.Read"]
    assert not queries.get_path("Client.Get", "Db.Delete").found
    assert not queries.get_path("Client.Get", "Api.Named").found
    assert queries.get_path("Program.Main", "Db.Delete").found


def test_a_method_is_entered_again_by_a_longer_way_to_another_lambda(queries):
    trail = ["Both.Run", "Both.Later", "Client.Delete", "Api.Map", "Db.Delete"]
    assert refs(queries.get_path("Both.Run", "Db.Delete").nodes) == trail


def test_callers_come_only_from_the_lambda_that_calls(queries):
    assert refs(queries.get_callers("Db.Delete", 2).callers) == ["Api.Map", "Client.Delete", "Program.Main"]
    assert refs(queries.get_callers("Api.Map").callers) == ["Client.Get", "Client.Delete", "Program.Main"]


def test_impact_lists_only_the_routes_and_pages_concerned(queries):
    read, named = queries.impact("Db.Read"), queries.impact("Db.Count")
    assert ([each.route for each in read.routes], refs(read.pages)) == (["GET /a"], ["Home"])
    assert ([(each.route, each.symbol.ref) for each in named.routes], named.pages) == (
        [("GET /named", "Api.Named")],
        [],
    )
    onward = queries.impact("Client.Get", "downstream")
    assert (refs(onward.affected), [each.route for each in onward.routes]) == (["Api.Map", "Db.Read"], ["GET /a"])


def test_routes_lists_each_with_its_own_callers(queries):
    answer = queries.routes()
    assert [(each.route, each.symbol.ref, each.line, refs(each.callers)) for each in answer.routes] == [
        ("GET /a", "Api.Map", 10, ["Client.Get"]),
        ("DELETE /b", "Api.Map", 20, ["Client.Delete"]),
        ("GET /named", "Api.Named", None, ["Client.Named"]),
        ("/", "Home", None, []),
    ]
    assert [site.name for site in answer.unmatched] == ["GET /nowhere"]
    assert [each.route for each in queries.routes("delete").routes] == ["DELETE /b"]


def test_flows_start_at_entry_points_and_not_at_registrations(queries):
    flows = {flow.entry: refs(flow.steps) for flow in queries.flows().flows}
    assert flows["GET /a"] == ["Api.Map", "Db.Read"]
    assert flows["DELETE /b"] == ["Api.Map", "Db.Delete"]
    reaching = [(flow.entry, refs(flow.steps)) for flow in queries.context("Db.Count").flows]
    assert reaching == [("GET /named", ["Api.Named", "Db.Count"])]


def test_the_lines_of_a_lambda_are_no_unbound_call(queries):
    assert [note for note in queries.context("Api.Map").incomplete if "unbound" in note] == []


def test_an_endpoint_owns_up_to_requests_whose_address_is_unknown(graph):
    graph.add("Api.Get", routes=("GET /a",))
    graph.unbound("Client.Fetch", "GET {}", 3, type="HTTP_CALLS")
    graph.unbound("Client.Fetch", "POST {}", 4, type="HTTP_CALLS")
    graph.unbound("Client.Fetch", "GET /elsewhere", 5, type="HTTP_CALLS")
    assert graph.save().get_callers("Api.Get").incomplete[0].startswith("1 request to an unknown address")


@pytest.mark.parametrize(
    ("route", "meant"),
    [("GET /named", "Api.Named"), ("/Named/", "Api.Named"), ("delete /b", "Api.Map"), ("/", "Home"), ("GET /", "Home")],
)
def test_a_route_names_what_serves_it(queries, route, meant):
    assert queries.context(route).symbol.ref == meant


def test_a_route_of_another_verb_names_nothing(queries):
    assert queries.context("POST /named").symbol is None


def test_a_match_that_leaves_no_route_says_so(queries):
    assert queries.routes("zzz").incomplete == ["There are routes, but none holds 'zzz'."]


def test_a_caller_of_two_lambdas_shows_no_rule_of_the_other(graph):
    graph.add("Api.Map", routes=("GET /a", "DELETE /b"))
    graph.unbound("Api.Map", "GET /a", 10, 12, type="SERVES")
    graph.unbound("Api.Map", "DELETE /b", 20, 22, type="SERVES")
    graph.edge(
        "Client.Both", "Api.Map", "HTTP_CALLS", "inferred", rule="route GET /a", target_lines=((10, 12), (20, 22))
    )
    shown = [(each.route, caller.site.rule) for each in graph.save().routes().routes for caller in each.callers]
    assert shown == [("GET /a", "route GET /a"), ("DELETE /b", None)]
