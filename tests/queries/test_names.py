import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edgehop import EdgeHopError, Node, Queries, Repository
from edgehop.spelling import parse
from toy import write


def node(id_, simple, doc=None, line=None, end=None, **fields):
    return Node(id_, simple, simple, id_.partition(":")[0], source_doc=doc, line=line, end_line=end or line, **fields)


NODES = {
    "namespace": node("Namespace:Shop.Cart", "Cart"),
    "cart": node("NamedType:Shop.Cart.Cart", "Cart", "src/Cart.cs", 3, 40),
    "constructor": node("Method:Shop.Cart.Cart.Cart(int)", "Cart", "src/Cart.cs", 5, 8),
    "add int": node("Method:void Shop.Cart.Cart.Add(int)", "Add", "src/Cart.cs", 10, 14),
    "add list": node(
        "Method:(int, string) Shop.Cart.Cart.Add(System.Collections.Generic.Dictionary<int, string>, "
        "System.Nullable<int>)",
        "Add",
        "src/Cart.cs",
        16,
        20,
    ),
    "generic": node(
        "Method:T[] Shop.Cart.Cart.Map<T>(System.Func<T>) where T : class, new()", "Map", "src/Cart.cs", 22
    ),
    "less": node(
        "Method:bool Shop.Cart.Cart.operator <(Shop.Cart.Cart, Shop.Cart.Cart)", "op_LessThan", "src/Cart.cs", 24
    ),
    "cast": node("Method:Shop.Cart.Cart.implicit operator int(Shop.Cart.Cart)", "op_Implicit", "src/Cart.cs", 25),
    "indexer": node("Property:int Shop.Cart.Cart.this[int]", "this[]", "src/Cart.cs", 26),
    "field": node("Field:int Shop.Cart.Cart.count", "count", "src/Cart.cs", 28),
    "property": node("Property:int Shop.Cart.Cart.Count", "Count", "src/Cart.cs", 29),
    "contract": node("Method:void Shop.ICart.Add(int)", "Add", "src/ICart.cs", 4),
    "result": node("NamedType:Shop.Result", "Result", "src/Result.cs", 1),
    "result of": node("NamedType:Shop.Result<T>", "Result", "src/Result.cs", 9),
    "api main": node("Method:<top-level-statements-entry-point> @Api", "<Main>$", "Api/Program.cs", 1, assembly="Api"),
    "web main": node("Method:<top-level-statements-entry-point> @Web", "<Main>$", "Web/Program.cs", 1, assembly="Web"),
    "module": node("Namespace:js|app/[id] @x/cart.ts", "cart.ts", "app/[id] @x/cart.ts", 1, 30),
    "other module": node("Namespace:js|lib/cart.ts", "cart.ts", "lib/cart.ts", 1, 30),
    "function": node("Method:js|app/[id] @x/cart.ts#load", "load", "app/[id] @x/cart.ts", 2, 5),
    "other function": node("Method:js|lib/cart.ts#load", "load", "lib/cart.ts", 2, 5),
    "private": node("Field:js|lib/cart.ts#Store.#items", "#items", "lib/cart.ts", 8),
    "script": node("Namespace:js|index.html#0", "index.html#0", "index.html", 4, 9),
    "foreign": Node("n17", "größe", "größe", "Field"),
}


@pytest.fixture
def reading(graph):
    graph.put(*NODES.values())
    with graph.save().reading() as opened:
        yield opened


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Cart.Add(int)", "add int"),
        ("void Cart.Add(int amount)", "add int"),
        ("Cart.Add(Dictionary<int,string>, int?)", "add list"),
        ("Cart.Add:16", "add list"),
        ("ICart.Add", "contract"),
        ("icart.add", "contract"),
        ("Cart.Map", "generic"),
        ("Cart.Map<T>", "generic"),
        ("Cart.op_LessThan", "less"),
        ("Cart.Cart.Cart", "constructor"),
        ("Cart(int)", "constructor"),
        ("NamedType:Cart", "cart"),
        ("Cart.count", "field"),
        ("Cart.Count", "property"),
        ("Program.Main@Web", "web main"),
        ("src/Cart.cs:12", "add int"),
        ("src\\Cart.cs:12:7", "add int"),
        ("./src/Cart.cs:9", "cart"),
        ("Cart.cs:18", "add list"),
        ("lib/cart.ts#load", "other function"),
        ("lib/cart.ts", "other module"),
        ("lib/cart.ts:3", "other function"),
        ("lib/cart.ts:20", "other module"),
        ("Store.#items", "private"),
        ("index.html#0", "script"),
    ],
)
def test_a_name_means_its_symbol(reading, text, meant):
    assert reading.require(text) == NODES[meant]


def test_an_absolute_path_means_its_file(reading, tmp_path):
    assert reading.require(f"{tmp_path / 'src' / 'Cart.cs'}:11") == NODES["add int"]


def test_every_id_and_short_name_can_be_passed_back(reading):
    for each in NODES.values():
        assert reading.require(each.id) == each
        assert reading.require(reading.ref(each)) == each
    assert reading.ref(NODES["add int"]) == "Cart.Add(int)"
    assert reading.ref(NODES["other function"]) == "lib/cart.ts#load"


def test_several_matches_give_the_candidates_and_no_guess(graph):
    graph.put(*NODES.values())
    answer = graph.save().get_callers("Cart.Add")
    assert [hit.id for hit in answer.unresolved[0].candidates] == [NODES["add int"].id, NODES["add list"].id]
    assert answer.callers == []
    assert "nothing was looked up" in answer.incomplete[0]


def test_no_match_gives_suggestions_and_no_guess(graph):
    graph.chain("Checkout.Submit", "Basket.Calculate")
    answer = graph.save().get_callers("Basket.Calculat")
    assert [hit.ref for hit in answer.unresolved[0].suggestions] == ["Basket.Calculate"]
    assert answer.callers == []
    assert [hit.ref for hit in graph.save().context("Bsket").unresolved[0].suggestions] == ["Basket"]


def test_require_names_the_way_out(reading):
    with pytest.raises(EdgeHopError, match=r"matches 2 symbols; use one of: Cart\.Add\(int\)"):
        reading.require("Cart.Add")


@pytest.mark.parametrize(
    "text", ["(", "a.", "...", "@", "#", "x|", ":1", "a\0.cs:3", "<>" * 3000, "x" * 5000 + ".cs:1"]
)
def test_odd_text_means_nothing(reading, text):
    assert reading.find(text) is None


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("aB.:|#@ <>()[],", max_size=20))
def test_any_text_parses(text):
    assert parse(text).segments


def test_a_package_tells_java_and_kotlin_namesakes_apart(tmp_path):
    cart = "package com.acme.{}; class Cart {{ Cart() {{ }} void add(int n) {{ }} class Line {{ }} }}"
    files = {f"src/com/acme/{each}/Cart.java": cart.format(each) for each in ("shop", "old")}
    write(tmp_path, files | {"src/com/acme/tax/Rates.kt": "package com.acme.tax\nfun rate() = 1\n"})
    with Repository(tmp_path) as repo, Queries(repo, build=True).open() as graph:
        for name in ("Cart", "Cart.add", "Cart.add(int)", "Cart.Line"):
            assert graph.require(f"com.acme.shop.{name}").id.partition("shop/Cart.java#")[2].startswith(name)
        assert graph.require("com.acme.tax.rate").simple_name == "rate"
        assert graph.find("org.other.shop.Cart") is graph.find("com.acme.shop.add") is None
