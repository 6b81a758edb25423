import msgspec
import pytest

from edgehop import EdgeHopError, NotIndexedError, Problem, Queries
from hand_graph import refs


def wire(answer):
    return msgspec.to_builtins(answer)


def test_a_repository_that_was_never_indexed_names_the_command(graph):
    with pytest.raises(NotIndexedError, match="edgehop index"):
        Queries(graph.repo).find_symbol("x")


def test_find_symbol_puts_exact_names_first_and_pages(graph):
    for name in ("A.Greeting", "B.Greet", "C.LoudGreeter"):
        graph.add(name)
    queries = graph.save()
    first = queries.find_symbol("greet", limit=2)
    assert (refs(first.hits), first.truncated, first.total) == (["B.Greet", "A.Greeting"], True, 3)
    rest = queries.find_symbol("greet", limit=2, cursor=first.cursor)
    assert (refs(rest.hits), rest.truncated, rest.cursor, rest.incomplete) == (["C.LoudGreeter"], False, None, [])
    assert "changed" in graph.save().find_symbol("greet", cursor=first.cursor).incomplete[0]
    assert queries.find_symbol("greet", kind="namedtype").hits == []
    assert "wildcards" in queries.find_symbol("greet*").incomplete[0]


def test_limits_are_clamped(graph):
    for number in range(120):
        graph.edge(f"A.M{number}", "B.Hub")
    queries = graph.save()
    assert [len(queries.find_symbol("M", limit=limit).hits) for limit in (0, 25, 500)] == [1, 25, 99]
    assert [len(queries.graph_stats(top).god_nodes) for top in (-1, 500)] == [1, 50]
    assert len(queries.get_callers("B.Hub").callers) == 120
    related = queries.get_relationships("B.Hub", "in")
    assert (len(related.hits), related.truncated, related.total) == (99, True, 121)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("get_callers", {"symbolId": "A.Run", "depth": 11}, "between 1 and 10"),
        ("get_callers", {"symbolId": "A.Run", "depth": "deep"}, "whole number"),
        ("get_callers", {"symbolId": " "}, "must not be empty"),
        ("get_callers", {}, "symbolId is required"),
        ("get_callers", {"name": "A.Run"}, "the arguments are: symbolId"),
        ("get_callers", {"symbolId": "A.Run", "cursor": "next"}, "no cursor"),
        ("get_path", {"fromId": "A", "toId": "A", "maxLength": 16}, "between 1 and 15"),
        ("get_relationships", {"symbolId": "A", "depth": 2}, "single edge type"),
        ("get_relationships", {"symbolId": "A", "edgeType": "LIKES"}, "one of CONTAINS, CALLS"),
        ("find_symbol", {"query": "A", "kind": "Class"}, "one of Namespace, NamedType"),
        ("reading", {}, "no query"),
    ],
)
def test_bad_arguments_are_refused_by_name(graph, name, arguments, message):
    graph.add("A.Run")
    with pytest.raises(EdgeHopError, match=message):
        graph.save().ask(name, arguments)


def test_the_original_json_shapes_hold(graph):
    graph.edge("A.Run", "B.Go", lines=(7,))
    graph.add("Home", "NamedType", is_component=True, routes=("/",))
    queries = graph.save()
    assert wire(queries.find_symbol("home"))["hits"][0].items() >= {"isComponent": True, "routes": ("/",)}.items()
    hit = wire(queries.find_symbol("go"))["hits"][0]
    assert (
        hit.items()
        >= {"id": "Method:void N.B.Go()", "kind": "Method", "sourceDoc": "B.cs", "isComponent": False}.items()
    )
    assert "routes" not in hit
    assert wire(queries.find_symbol("nothing")).items() >= {"hits": [], "truncated": False, "branch": "main"}.items()
    assert wire(queries.get_callers("B.Go")).keys() >= {"targetId", "depth", "callers"}
    related = wire(queries.get_relationships("A.Run"))
    assert related.items() >= {"direction": "out", "edgeType": None, "depth": 1, "truncated": False}.items()
    assert related["hits"][0].items() >= {"symbol": hit, "edgeType": "CALLS", "direction": "out"}.items()
    assert [node["edgeTypeFromPrev"] for node in wire(queries.get_path("A.Run", "B.Go"))["nodes"]] == [None, "CALLS"]
    assert wire(queries.get_path("B.Go", "A.Run")).items() >= {"found": False, "nodes": []}.items()
    stats = wire(queries.graph_stats())
    assert (stats["totalNodes"], stats["totalEdges"]) == (5, 3)
    assert stats["nodesByKind"][0] == {"kind": "NamedType", "count": 3}
    assert stats["edgesByType"][0] == {"type": "CONTAINS", "count": 2}
    assert [hub["degree"] for hub in stats["godNodes"]] == [1, 1]


def test_every_answer_says_what_it_may_lack(graph):
    graph.add("A.Run")
    answer = graph.save("dev", target="a.sln", problems=(Problem("B.cs", "too large", True),)).graph_stats()
    assert (answer.branch, answer.target) == ("dev", "a.sln")
    assert answer.incomplete == ["1 file skipped (see 'edgehop status')."]


def test_callers_cross_tiers_by_depth_and_survive_cycles(graph):
    graph.edge("Page.Click", "Api.Get", "HTTP_CALLS")
    graph.chain("Api.Get", "Db.Read", "Db.Retry", "Db.Read")
    graph.edge("Other.Names", "Db.Read", "REFERENCES")
    queries = graph.save()
    assert refs(queries.get_callers("Db.Read").callers) == ["Api.Get", "Db.Retry"]
    last = queries.get_callers("Db.Read", depth=10).callers[2:]
    assert [(c.ref, c.depth, c.edge_type, c.through) for c in last] == [("Page.Click", 2, "HTTP_CALLS", "Api.Get")]


def test_a_recursive_method_is_its_own_caller(graph):
    graph.edge("Tree.Visit", "Tree.Visit")
    assert refs(graph.save().get_callers("Tree.Visit").callers) == ["Tree.Visit"]


@pytest.fixture
def shapes(graph):
    graph.edge("Shape.Draw", "IShape.Draw", "METHOD_IMPLEMENTS")
    for shape in ("Circle", "Square", "Group"):
        graph.edge(f"{shape}.Draw", "Shape.Draw", "OVERRIDES")
    graph.edge("Canvas.Paint", "IShape.Draw")
    graph.edge("Square.Draw", "Shape.Draw", lines=(1,), extra={"receivers": [{"isExact": True, "lines": [1]}]})
    graph.edge("Group.Draw", "Shape.Draw", lines=(1,))
    graph.edge("Circle.Draw", "Pen.Arc")
    return graph.save()


def test_callers_come_by_dispatch_but_not_by_a_base_call(shapes):
    found = {caller.ref: caller.via for caller in shapes.get_callers("Circle.Draw").callers}
    assert found == {"Canvas.Paint": "IShape.Draw", "Group.Draw": "Shape.Draw"}
    assert shapes.get_callers("Circle.Draw", dispatch=False).callers == []
    assert "Square.Draw" in refs(shapes.get_callers("Shape.Draw").callers)


def test_a_path_goes_by_dispatch_but_not_by_a_base_call(shapes):
    steps = [(node.symbol.ref, node.via) for node in shapes.get_path("Canvas.Paint", "Pen.Arc").nodes]
    assert steps == [("Canvas.Paint", None), ("Circle.Draw", "IShape.Draw"), ("Pen.Arc", None)]
    assert refs(shapes.get_path("IShape.Draw", "Pen.Arc").nodes) == ["IShape.Draw", "Circle.Draw", "Pen.Arc"]
    assert not shapes.get_path("Canvas.Paint", "Pen.Arc", dispatch=False).found
    assert not shapes.get_path("Square.Draw", "Pen.Arc").found


def test_ambiguous_edges_are_listed_apart_unless_asked_for(graph):
    graph.edge("Sure.Run", "Db.Save")
    graph.edge("Unsure.Run", "Db.Save", trust="ambiguous")
    graph.edge("Behind.Run", "Unsure.Run")
    queries = graph.save()
    answer = queries.get_callers("Db.Save", depth=2)
    assert (refs(answer.callers), refs(answer.ambiguous)) == (["Sure.Run"], ["Unsure.Run"])
    assert refs(queries.get_callers("Db.Save", 2, ambiguous=True).callers) == ["Sure.Run", "Unsure.Run", "Behind.Run"]
    related = queries.get_relationships("Db.Save", "in", "calls")
    assert (refs(related.hits), refs(related.ambiguous)) == (["Sure.Run"], ["Unsure.Run"])
    assert "through an ambiguous edge" in queries.get_path("Behind.Run", "Db.Save").incomplete[0]
    assert queries.get_path("Behind.Run", "Db.Save", ambiguous=True).found


def test_unbound_calls_are_owned_up_to(graph):
    graph.add("Db.Save")
    graph.unbound("Job.Run", "Save", 3, 9)
    graph.unbound("Job.Run", "Load", 4)
    answer = graph.save().get_callers("Db.Save")
    assert answer.incomplete[0] == "2 unbound calls named `Save` may also reach this."
    assert [(site.source.ref, site.lines) for site in answer.unbound] == [("Job.Run", (3, 9))]


def test_no_callers_is_never_silent(graph):
    graph.add("Api.Get", routes=("GET /a",))
    graph.add("Cart.Total", "Property")
    graph.edge("Cart.Show", "Cart.Total", "USES")
    queries = graph.save()
    answer = queries.get_callers("Api.Get")
    assert answer.callers == []
    assert "GET /a" in answer.incomplete[0]
    assert refs(queries.get_callers("Cart.Total").callers) == ["Cart.Show"]


def test_relationships_show_each_edge_and_follow_one_type(graph):
    graph.chain("C", "B", "A", type="INHERITS")
    graph.edge("C", "B", "REFERENCES")
    queries = graph.save()
    both = [(hit.direction, hit.edge_type, hit.symbol.ref) for hit in queries.get_relationships("B", "both").hits]
    assert both == [("out", "INHERITS", "A"), ("in", "INHERITS", "C"), ("in", "REFERENCES", "C")]
    assert refs(queries.get_relationships("C", "out", "INHERITS", 2).hits) == ["B", "A"]


def test_a_path_is_shortest_and_then_best_trusted(graph):
    graph.edge("S.Go", "A.Guess", trust="inferred")
    graph.edge("A.Guess", "T.End")
    graph.chain("S.Go", "Z.Sure", "T.End")
    graph.chain("S.Go", "B.Long", "B.Way", "T.End")
    queries = graph.save()
    assert refs(queries.get_path("S.Go", "T.End").nodes) == ["S.Go", "Z.Sure", "T.End"]
    assert refs(queries.get_path("S.Go", "S.Go").nodes) == ["S.Go"]
    short = queries.get_path("S.Go", "T.End", max_length=1)
    assert not short.found
    assert "longer path" in short.incomplete[0]
    assert not queries.get_path("S.Go", "T.End", "HTTP_CALLS").found


def test_a_chain_of_calls_is_preferred_to_a_shorter_one_of_structure(graph):
    graph.edge("S.Go", "T", "REFERENCES")
    graph.add("T.Unused")
    graph.chain("S.Go", "A.One", "A.Two", "T.End")
    queries = graph.save()
    assert refs(queries.get_path("S.Go", "T.End").nodes) == ["S.Go", "A.One", "A.Two", "T.End"]
    structural = queries.get_path("S.Go", "T.Unused")
    assert refs(structural.nodes) == ["S.Go", "T", "T.Unused"]
    assert "No chain of calls" in structural.incomplete[0]


def test_cycles_of_inheritance_and_containment_end(graph):
    graph.chain("A.Run", "B.Run", "A.Run", type="OVERRIDES")
    graph.chain("A", "B", "A", type="CONTAINS")
    graph.edge("C.Go", "B.Run")
    queries = graph.save()
    assert refs(queries.get_callers("A.Run", 10).callers) == refs(queries.impact("A").affected) == ["C.Go"]


def test_a_type_s_users_are_listed_though_nothing_calls_it(graph):
    graph.edge("Till.Sell", "Cart", "USES")
    graph.edge("Till.Open", "Cart", "REFERENCES")
    assert refs(graph.save().get_callers("Cart").callers) == ["Till.Sell", "Till.Open"]


def test_a_member_that_a_framework_may_call_says_how(graph):
    graph.add("Step", "NamedType", extra={"bases": [{"name": "Behavior"}]})
    for name in ("Step.Handle", "Guard.Invoke", "Cart.Clear"):
        graph.add(name, signature="public void M()")
    graph.edge("Program.Main", "Guard", "USES", lines=(7,))
    graph.edge("Till.Sell", "Cart", "USES", lines=(3,))
    graph.edge("Till.Sell", "Cart.Add", lines=(4,))
    queries = graph.save()
    assert "derives from Behavior" in queries.get_callers("Step.Handle").incomplete[0]
    assert [lead.source_doc for lead in queries.get_callers("Guard.Invoke").leads] == ["Program.cs"]
    assert (queries.get_callers("Cart.Clear").certain, queries.get_callers("Cart.Clear").incomplete) == (True, [])


def test_a_path_asked_for_backwards_says_so(graph):
    graph.chain("Api.Get", "Db.Read")
    graph.add("Job.Run")
    queries = graph.save()
    assert "the other way" in queries.get_path("Db.Read", "Api.Get").incomplete[0]
    assert queries.get_path("Db.Read", "Job.Run").incomplete == []
