import io
import json
import subprocess
from xml.etree import ElementTree

import networkx
import pytest

from edgehop import EdgeHopError, Queries, export_graph
from tools import require_program

ODD_NAME = 'List<T> "Go"(a | b) & \\n `x` #1; end]'
ODD_GRAPH = {
    "nodes": [{"id": "a", "name": ODD_NAME, "assembly": ODD_NAME}, {"id": "b\x01\n"}],
    "edges": [{"source": "a", "target": "b\x01\n"}],
}


def test_node_link_is_sorted_and_has_the_promised_shape(export):
    document = json.loads(export())
    assert list(document) == ["version", "nodes", "edges"]
    assert [node["simpleName"] for node in document["nodes"]] == ["click", "list", "load", "read", "all"]
    ends = [(edge["source"], edge["target"]) for edge in document["edges"]]
    assert ends == sorted(ends)
    assert document["edges"][2] == {
        "source": "Method:load",
        "target": "Method:list",
        "type": "HTTP_CALLS",
        "trust": "inferred",
        "sourceDoc": "web/page.toy",
        "lines": [3],
    }


def test_networkx_reads_the_graphml(export):
    graph = networkx.read_graphml(io.BytesIO(export("graphml").encode()))
    assert graph.is_directed() and (len(graph), graph.number_of_edges()) == (5, 7)
    assert graph.nodes["Method:list"]["line"] == 1
    assert graph.nodes["Method:list"]["routes"] == '["/items"]'
    assert graph.edges["Method:load", "Method:list"]["type"] == "HTTP_CALLS"


def test_mermaid_draws_a_path_across_projects(export):
    assert export("mermaid", symbol="click", to="read").splitlines() == [
        "flowchart LR",
        '  subgraph p0["api"]',
        '    n1["list"]',
        '    n3["read"]',
        "  end",
        '  subgraph p1["web"]',
        '    n0["click"]',
        '    n2["load"]',
        "  end",
        '  n0 -->|"CALLS"| n2',
        '  n1 -->|"CALLS"| n3',
        '  n2 ==>|"HTTP_CALLS (inferred)"| n1',
    ]


def test_a_call_through_an_interface_is_drawn_as_two_steps(export, load):
    links = [("caller", "contract", "CALLS"), ("body", "contract", "METHOD_IMPLEMENTS")]
    nodes = [{"id": name, "kind": "Method"} for name in ("caller", "contract", "body")]
    load({"nodes": nodes, "edges": [dict(zip(("source", "target", "type"), link, strict=True)) for link in links]})
    edges = json.loads(export(branch="copy", symbol="caller", to="body"))["edges"]
    assert [(e["source"], e["target"], e["type"]) for e in edges] == [links[0], ("contract", "body", "DISPATCH")]


def test_a_neighbourhood_grows_with_depth_and_says_when_it_is_cut(repo, export):
    def names(**selection):
        return {node["name"] for node in json.loads(export(symbol="load", **selection))["nodes"]}

    assert names() == {"load", "click", "list", "all"}
    assert names(depth=2) == {"load", "click", "list", "all", "read"}
    assert export_graph(Queries(repo), "dot", symbol="load", limit=2).remark.startswith("Showing 2 of 4 symbols")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"format": "dot", "limit": 2}, "give --symbol"),
        ({"symbol": "read", "to": "click"}, "no path"),
        ({"symbol": "nowhere"}, "No symbol is named"),
        ({"to": "read"}, "needs its start"),
        ({"format": "svg"}, "use one of"),
    ],
)
def test_what_cannot_be_exported_is_refused(export, arguments, reason):
    with pytest.raises(EdgeHopError, match=reason):
        export(**arguments)


def test_names_stay_text_in_graphml_and_mermaid(export, load):
    load(ODD_GRAPH)
    assert networkx.read_graphml(io.BytesIO(export("graphml", "copy").encode())).nodes["a"]["name"] == ODD_NAME
    assert '    n0["List#60;T#62; #34;Go#34;(a #124; b) #38; #92;n #96;x#96; #35;1#59; end#93;"]\n' in export(
        "mermaid", "copy"
    )


def test_graphviz_shows_names_as_written(export, load):
    load({"nodes": [ODD_GRAPH["nodes"][0]], "edges": []})
    drawn = subprocess.run(
        [require_program("dot"), "-Tsvg"], input=export("dot", "copy").encode(), capture_output=True, check=True
    )
    assert [text.text for text in ElementTree.fromstring(drawn.stdout).findall(".//{*}text")] == [ODD_NAME] * 2


def test_a_long_name_is_shortened_in_a_diagram(export, load):
    name = "Task<Results<Ok<Item>, NotFound, BadRequest>> CatalogApi.GetItem(HttpContext context, int id)"
    load({"nodes": [{"id": "a", "name": name, "simpleName": "GetItem"}], "edges": []})
    assert 'n0["CatalogApi.GetItem(…)"]' in export("mermaid", "copy")
