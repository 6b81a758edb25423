import pytest

from edgehop import StoreError
from edgehop.queries import raw
from hand_graph import HandGraph

ODD = "a \"b\", [c]\n\\ 'd'"


@pytest.fixture
def graph(tmp_path):
    graph = HandGraph(tmp_path)
    graph.add("Api.Get", routes=("GET /a/{id:regex([a,b])}",), doc=ODD)
    graph.chain("Api.Get", "Cart.Load", "Db.Read", lines=(3, 7))
    graph.unbound("Db.Read", "Open", 9)
    return graph


def test_it_has_the_schema_of_the_neo4j_store(graph):
    cypher = graph.save().cypher
    calls = "MATCH (a:Symbol {repo: $repo, branch: $branch})-[c:CALLS]->(b) RETURN a.name, c.lines ORDER BY a.name"
    assert cypher(calls).rows == [["Api.Get", [3, 7]], ["Cart.Load", [3, 7]]]
    assert cypher(calls, limit=1).truncated
    assert cypher("MATCH (a:Symbol {simpleName: 'Get'}) RETURN a.doc, a.routes").rows == [
        [ODD, ["GET /a/{id:regex([a,b])}"]]
    ]
    assert cypher("MATCH (a)-[:CALLS*2..2]->(b:Symbol) WHERE a.name <> 'Load' RETURN b.name").rows == [["Db.Read"]]
    assert cypher("MATCH ()-[c:CALLS]->() RETURN c LIMIT 1").rows[0][0]["type"] == "CALLS"
    assert cypher("MATCH (u:Unbound) RETURN u.name, u.lines").rows == [["Open", [9]]]
    graph.edge("Db.Read", "Api.Get")
    assert len(graph.save().cypher(calls).rows) == 3


def test_it_only_reads_the_graph_and_not_for_long(graph, tmp_path, monkeypatch):
    cypher, file = graph.save().cypher, (tmp_path / "own.csv").as_posix()
    (tmp_path / "own.csv").write_text("1\n")
    for query in (
        "MATCH (s:Symbol) DETACH DELETE s",
        f"LOAD FROM '{file}' RETURN *",
        f"WITH 1 AS n LOAD FROM '{file}' RETURN *",
        f"RETURN 1; COPY (RETURN 2) TO '{file}'",
        "WITH 1 AS n /* ' */ CALL show_tables() RETURN *",
    ):
        with pytest.raises(StoreError, match="Only one query that reads"):
            cypher(query)
    with pytest.raises(StoreError, match="The query failed"):
        cypher("MATCH (")
    monkeypatch.setattr(raw, "_SECONDS", 0.05)
    with pytest.raises(StoreError, match="was stopped"):
        cypher("UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a * b)")
