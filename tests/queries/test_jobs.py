import itertools
import random

import pytest

from edgehop import EdgeHopError, Plugins, Queries
from hand_graph import refs


def test_context_gives_one_symbol_in_full(graph, tmp_path):
    (tmp_path / "Cart.cs").write_text("class Cart {\nvoid Add() {\n}\n}\n", encoding="utf-8")
    graph.add("Cart.Add", line=2, end_line=3, signature="void Add()", doc="Adds one.")
    graph.add("Cart.count", "Field")
    graph.edge("Cart.Add", "ICart.Add", "METHOD_IMPLEMENTS")
    graph.edge("Cart.Add", "Cart.count", "USES")
    graph.edge("Cart.Add", "Log.Write", lines=(3,))
    for number in range(3):
        graph.edge(f"Page.Click{number}", "ICart.Add", lines=(10 + number,))
    queries = graph.save()
    answer = queries.context("Cart.Add", source=True, limit=2)
    assert (answer.signature, answer.doc, answer.source) == ("void Add()", "Adds one.", ["void Add() {", "}"])
    assert [(hit.ref, hit.via, hit.site.lines) for hit in answer.callers] == [
        ("Page.Click0", "ICart.Add", (10,)),
        ("Page.Click1", "ICart.Add", (11,)),
    ]
    assert answer.totals == {"callers": 3}
    assert (refs(answer.callees), refs(answer.uses), refs(answer.bases)) == (
        ["Log.Write"],
        ["Cart.count"],
        ["ICart.Add"],
    )
    assert "Cart.cs" in queries.community(answer.community.id).files
    assert queries.context("Cart.Add").source == []
    assert refs(queries.context("ICart.Add").derived) == ["Cart.Add"]
    assert sorted(refs(queries.context("Cart").members)) == ["Cart.Add", "Cart.count"]


def test_impact_of_a_type_goes_through_its_members_and_lists_tests_apart(graph):
    graph.add("Cart.Total", "Property")
    graph.add("Tests.Totals", is_test=True)
    graph.edge("Cart.Add", "Cart.Total", "USES")
    graph.edge("View.Show", "Cart.Total", "USES")
    graph.edge("BigCart", "Cart", "INHERITS")
    graph.chain("Far.Away", "Tests.Totals", "View.Show")
    answer = graph.save().impact("Cart", depth=2)
    assert (refs(answer.affected), refs(answer.tests)) == (["BigCart", "View.Show"], ["Tests.Totals"])
    assert (answer.risk.level, answer.risk.reasons) == (
        "low",
        ["2 direct dependents, 2 within depth 2", "reached by 1 test"],
    )
    assert "Stopped at depth 2" in answer.incomplete[0]


def test_impact_of_a_contract_includes_its_implementations_but_not_those_of_a_caller(graph):
    graph.edge("Db.Save", "IDb.Save", "METHOD_IMPLEMENTS")
    graph.edge("Job.Run", "IDb.Save")
    graph.edge("NightJob.Run", "Job.Run", "OVERRIDES")
    assert refs(graph.save().impact("IDb.Save").affected) == ["Db.Save", "Job.Run"]


def test_impact_both_ways_and_its_risk(graph):
    for number in range(15):
        graph.edge(f"User.Use{number}", "Hub.Run")
    graph.edge("Hub.Run", "Leaf.Run")
    graph.edge("Client.Get", "Api.Get", "HTTP_CALLS")
    queries = graph.save()
    both = queries.impact("Hub.Run", "both")
    assert (both.risk.level, both.total, both.incomplete) == ("high", 16, [])
    assert [hit.ref for hit in both.affected if hit.direction == "downstream"] == ["Leaf.Run"]
    crossing = queries.impact("Api.Get").risk
    assert crossing.level == "medium"
    assert "crosses HTTP_CALLS, which no compiler checks" in crossing.reasons


@pytest.fixture
def catalog(graph):
    graph.add("Stock.RemoveItems", language="csharp", source_doc="src/shop/Stock.cs")
    graph.add("Api.Get", language="csharp", routes=("GET /invoices/{id}",))
    graph.add("Mailer.Run", language="csharp", doc="Sends the reminder. Twice.")
    graph.add("Ui.removeHTTPItem", language="typescript", source_doc="web/ui.ts")
    graph.add("StockTests.RemoveItems", language="csharp", is_test=True)
    graph.edge("Ui.removeHTTPItem", "Api.Get", "HTTP_CALLS", "inferred")
    return graph


@pytest.mark.parametrize(
    ("question", "best"),
    [
        ("where are items removed from the stock?", "Stock.RemoveItems"),
        ("invoice", "Api.Get"),
        ("sending reminders", "Mailer.Run"),
        ("http", "Ui.removeHTTPItem"),
        ("RemoveItems", "Stock.RemoveItems"),
        ("tests that remove items", "StockTests.RemoveItems"),
    ],
)
def test_query_finds_by_names_routes_and_docs(catalog, question, best):
    assert catalog.save().query(question).hits[0].ref == best


def test_query_filters_and_pages(catalog):
    queries = catalog.save()
    for narrowed in ({"language": "TypeScript"}, {"path": "web/"}, {"path": "**/*.ts"}, {"trust": "inferred"}):
        assert refs(queries.query("remove", kind="Method", **narrowed).hits) == ["Ui.removeHTTPItem"]
    community = queries.context("Stock.RemoveItems").community.id
    assert refs(queries.query("remove", kind="Method", community=community).hits) == ["Stock.RemoveItems"]
    first = queries.query("remove", limit=1)
    assert first.hits + queries.query("remove", cursor=first.cursor).hits == queries.query("remove").hits
    assert queries.query("zebra ???").hits == []
    with pytest.raises(EdgeHopError, match="csharp, typescript"):
        queries.query("remove", language="cobol")


def test_query_fuses_a_ranker_and_does_without_one_that_fails(catalog, monkeypatch):
    def knows_synonyms(texts, question):
        return [float("reminder" in text) for text in texts]

    def lacks_its_model(texts, question):
        raise EdgeHopError("no model")

    queries = catalog.save()
    monkeypatch.setattr(catalog.repo.plugins, "rankers", {"near": knows_synonyms, "broken": lacks_its_model})
    answer = queries.query("nudge")
    assert (answer.hits[0].ref, answer.hits[0].summary) == ("Mailer.Run", "Sends the reminder")
    assert (answer.ranked_by, answer.incomplete) == (["bm25", "near"], ["Ranked without 'broken': no model"])


def two_towns(graph, seed):
    pairs = [
        (f"{town}{first}.Run", f"{town}{second}.Run")
        for town in ("Mail", "Shop")
        for first, second in [
            *itertools.combinations(range(5), 2),
            (5, 0),
            (5, 1),
            (6, 0),
            (6, 1),
            (7, 0),
            (2, 6),
            (3, 6),
        ]
    ]
    random.Random(seed).shuffle(pairs)
    for pair in pairs:
        for name in {*pair} - graph.ids.keys():
            graph.add(name[:-4], "NamedType", source_doc=f"{name[:4].lower()}/{name[:-4]}.cs")
            graph.add(name, source_doc=f"{name[:4].lower()}/{name[:-4]}.cs")
        graph.edge(*pair)
    graph.edge("Shop5.Run", "Mail6.Run")


def test_overview_finds_communities_and_what_joins_them(graph):
    two_towns(graph, 1)
    queries = graph.save()
    answer = queries.overview(limit=2)
    assert [(each.label.partition(":")[0], each.files) for each in answer.communities] == [("mail", 8), ("shop", 8)]
    assert refs(answer.hubs) == ["Mail0.Run", "Shop0.Run"]
    assert refs(answer.bridges) == ["Mail6.Run", "Shop5.Run"]
    assert [(each.source.ref, each.target.ref) for each in answer.surprises] == [("Shop5.Run", "Mail6.Run")]
    assert [(link.id, link.edges) for link in queries.community("shop").depends_on] == [(answer.communities[0].id, 1)]
    with pytest.raises(EdgeHopError, match="no community"):
        queries.community("harbour")


def test_community_ids_outlast_the_order_of_rows_and_a_small_edit(graph):
    two_towns(graph, 1)
    before = graph.save().communities().communities
    for rows in (graph.nodes, graph.edges, graph.ids):
        rows.clear()
    two_towns(graph, 2)
    assert graph.save().communities().communities == before
    graph.add("Extra.Run", source_doc="Extra.cs")
    assert {each.id for each in before} < {each.id for each in graph.save().communities().communities}


def test_an_empty_graph_answers_everything(graph):
    queries = graph.save()
    assert (queries.overview().communities, queries.query("a").hits, queries.routes().routes) == ([], [], [])


def test_diff_gives_what_came_and_went(graph):
    graph.chain("A.Run", "A.Old")
    graph.save("main")
    for rows in (graph.nodes, graph.edges, graph.ids):
        rows.clear()
    graph.chain("A.Run", "A.New")
    answer = graph.save("dev").diff("main", "dev")
    assert [(each.change, each.symbol.ref, each.target and each.target.ref) for each in answer.changes] == [
        ("added", "A.New", None),
        ("removed", "A.Old", None),
        ("added", "A.Run", "A.New"),
        ("removed", "A.Run", "A.Old"),
    ]
    assert Queries(graph.repo, refresh=False).diff("dev", "dev").changes == []


def test_sql_is_bounded_and_read_only(graph):
    graph.chain("A.Run", "A.Go")
    queries = graph.save()
    answer = queries.sql("SELECT name FROM nodes ORDER BY name", limit=2)
    assert (answer.columns, answer.rows, answer.truncated) == (["name"], [["A"], ["A.Go"]], True)
    with pytest.raises(EdgeHopError):
        queries.sql("DELETE FROM nodes")
    queries.repo.plugins = Plugins({})
    with pytest.raises(EdgeHopError, match="use 'sql', or install"):
        queries.cypher("MATCH (n) RETURN n")


def test_no_answer_depends_on_the_order_of_a_stores_rows(graph, monkeypatch):
    two_towns(graph, 1)
    graph.add("Api.Get", routes=("GET /a",))
    for name in ("Mail1.Run", "Shop1.Run"):
        graph.edge("Api.Get", name)
        graph.edge(name, "Shop0.Run", "OVERRIDES")
        graph.unbound(name, "Run", 3)

    def answers():
        queries = graph.save()
        found = [queries.overview(), queries.query("run", limit=99), queries.routes(), queries.context("Run")]
        found += [queries.get_callers("Shop4.Run", 5), queries.impact("Shop1", "both", limit=99)]
        return [*found, queries.get_path("Api.Get", "Mail4.Run"), queries.get_relationships("Shop1.Run", "both")]

    def reversing(method):
        return lambda *arguments, **options: list(method(*arguments, **options))[::-1]

    before = answers()
    with graph.repo.store.read("main") as stored:
        for name in ("named", "declared_in", "edges", "unbound", "all_nodes", "all_edges"):
            monkeypatch.setattr(type(stored), name, reversing(getattr(type(stored), name)))
    assert answers() == before


def test_a_handler_is_an_entry_only_if_no_flow_leads_to_its_sender(graph):
    graph.add("Api.Post", routes=("POST /a",))
    graph.edge("Api.Post", "Create.Handle", "MESSAGE_CALLS")
    graph.edge("Job.Run", "Sweep.Handle", "MESSAGE_CALLS")
    graph.edge("Create.Handle", "Db.Save")
    graph.edge("Sweep.Handle", "Db.Save")
    assert [flow.entry for flow in graph.save().context("Db.Save").flows] == ["handler Sweep", "POST /a"]


def test_filters_that_leave_no_match_say_so(graph):
    graph.add("Cart.Clear")
    answer = graph.save().query("clear", path="nowhere")
    assert (answer.hits, answer.incomplete) == ([], ["The filters leave out the 1 symbol with these words."])
