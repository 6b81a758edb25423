"""Edges that end at another extractor's symbol, typed records, and the details of rows."""

import random
from types import SimpleNamespace

import pytest
from msgspec import Struct

import edgehop_roslyn
import edgehop_sqlite
from edgehop import (
    EXACT,
    Attribute,
    Extractor,
    Node,
    Plugins,
    Receiver,
    Reference,
    Repository,
    Summary,
    TypeRef,
    hookimpl,
)
from edgehop.testing import graph_of


class Line(Struct, frozen=True):
    number: int
    name: str


class Jobs(Extractor):
    """Each line of a `.jobs` file names a C# method; one that starts with `~` is prose."""

    name = "jobs"
    suffixes = (".jobs",)

    def body_type(self):
        return list[Line]

    def summarize(self, unit, text):
        return Summary(body=[Line(number, name) for number, name in enumerate(text.split(), 1)])

    def bind(self, unit, body, index, out):
        key = f"Namespace:jobs|{unit.path}"
        out.node(Node(key, unit.path, unit.path, "Namespace", source_doc=unit.path))
        for line in body:
            out.edge("CALLS", key, Reference("csharp", line.name.lstrip("~"), partial=line.name[0] == "~"), line.number)


class Detailed(Extractor):
    name = "detailed"
    suffixes = (".txt",)

    def bind(self, unit, body, index, out):
        for name in "ab":
            out.node(Node(name, name, name, "Method"))
        out.attribute("a", Attribute("Route", ("x", [1]), {"Order": 2}))
        out.edge("CALLS", "a", "b", 1, receiver=Receiver(TypeRef("IRepo", (TypeRef("User"),))))
        out.edge("CALLS", "a", "b", 2, receiver=EXACT)
        out.edge("CALLS", "a", "b", 2)
        for line, access in enumerate(("read", "write", "both"), 1):
            out.edge("USES", "a", "b", line, access=access)


def plugins():
    own = SimpleNamespace(edgehop_extractors=hookimpl(lambda: [Jobs(), Detailed()]))
    return Plugins({"roslyn": edgehop_roslyn, "sqlite": edgehop_sqlite, "own": own})


def of_jobs(edges, unbound):
    found = {(edge.target, edge.trust, edge.lines) for edge in edges if "jobs|" in edge.source}
    return found | {(row.name, "unbound", row.lines) for row in unbound if "jobs|" in row.source}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Shop.Cart.Save", {("Method:void Shop.Cart.Save()", "extracted")}),
        ("Shop.Cart.Add", {(f"Method:void Shop.Cart.Add({type})", "ambiguous") for type in ("int", "string")}),
        ("Shop.Cart.Add(int)", {("Method:void Shop.Cart.Add(int)", "extracted")}),
        ("Cart.Save", {("Cart.Save", "unbound")}),
        ("~Cart.Save", {("Method:void Shop.Cart.Save()", "extracted")}),
        ("~Cart", {("NamedType:Shop.Cart", "extracted")}),
        ("~Nothing", set()),
    ],
)
def test_a_reference_is_an_edge_several_or_an_unbound_row(name, expected):
    source = "namespace Shop; class Cart { Cart() {} void Save() {} void Add(int n) {} void Add(string s) {} }"
    _, edges, unbound = graph_of({"A.cs": source, "a.jobs": name}, plugins=plugins())
    assert of_jobs(edges, unbound) == {(*each, (1,)) for each in expected}


def test_updates_keep_references_current(tmp_path):
    chance, root, files = random.Random(7), tmp_path / "repo", {"Z.cs": "class Z {}"}
    root.mkdir()
    (root / "Z.cs").write_text(files["Z.cs"])
    with Repository(root, plugins()) as repo:
        for _ in range(40):
            path = chance.choice(("A.cs", "B.cs", "a.jobs", "b.jobs"))
            if path.endswith(".cs"):
                members = chance.sample(("void F() {}", "void F(int n) {}", "void G() {}"), chance.randrange(3))
                files[path] = f"class {chance.choice('CD')} {{ {' '.join(members)} }}"
            else:
                files[path] = "\n".join(chance.sample(("C.F", "C.G", "D.F", "~G", "D"), chance.randrange(4)))
            (root / path).write_text(files[path])
            if chance.random() < 0.2:
                del files[path]
                (root / path).unlink()
            repo.index(root)
            with repo.view() as view:
                updated = of_jobs(view.graph.all_edges(), view.graph.unbound())
            assert updated == of_jobs(*graph_of(files, plugins=plugins())[1:])


def test_details_come_back_typed_and_cause_no_rewrite(tmp_path):
    (root := tmp_path / "repo").mkdir()
    (root / "a.txt").write_text("")
    with Repository(root, plugins()) as repo:
        repo.index(root)
        again = repo.index(root, full=True).changes
        with repo.view() as view:
            node = view.graph.nodes(["a"])["a"]
            calls, uses = sorted(set(view.graph.all_edges()), key=lambda edge: edge.type)
    assert (again.nodes, again.edges) == ([], [])
    assert node.attributes == (Attribute("Route", ("x", [1]), {"Order": 2}),)
    assert calls.receivers == (
        Receiver(TypeRef("IRepo", (TypeRef("User"),)), lines=(1,)),
        Receiver(is_exact=True, lines=(2,)),
        Receiver(lines=(2,)),
    )
    assert (uses.read_lines, uses.write_lines) == ((1, 3), (2, 3))
