"""No text makes the extractor raise, and none makes it slow."""

import random
import re
from pathlib import Path

import pytest

from edgehop.testing import graph_of, read_case

SOURCES = sorted(
    (path, text)
    for page in (Path(__file__).parent / "cases").glob("*/*.md")
    for path, text in read_case(page).files.items()
)


def damaged(text, dice):
    """The text with some of its tokens dropped, doubled, or replaced by others of its own."""
    tokens = re.findall(r"\w+|\s+|.", text)
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(tokens))
        tokens[at : at + dice.randint(0, 3)] = dice.choices(tokens, k=dice.randint(1, 2))
    return "".join(tokens[: dice.choice((None, None, dice.randrange(len(tokens))))])


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files_give_a_graph(seed):
    dice = random.Random(seed)
    files = {f"{copy}/{path}": damaged(text, dice) for copy in range(4) for path, text in SOURCES}
    nodes, _, _ = graph_of(files, ["oxc"])
    scripts = {path for path in files if path.endswith((".js", ".ts", ".tsx")) and not path.endswith(".d.ts")}
    assert {node.source_doc for node in nodes} >= scripts


ENDLESS = {
    "an expanding alias": "type Deep<T> = T extends never ? T : Deep<[T, T]>; declare const x: Deep<1>; x.a();",
    "a branching alias": "type B<T> = T extends never ? T : B<{ a: T }> | B<T[]> | B<Set<T>>;"
    "declare const x: B<1>; x.a();",
    "an expanding base": "interface I<T> extends I<T[]> {} declare const x: I<1>; x.a();",
    "circular aliases": "type A = B; type B = A & A[]; declare const x: A; x.a();",
    "circular values": "const a = b.x, b = { ...a, ...b }; a.y(); b.z();",
    "a circular constraint": "function f<T extends U, U extends T>(x: T) { x.a(); }",
    "a callable cycle": "interface F { (): F } declare const f: F; f()()().a();",
    "doubling": "const v0 = [1];" + "".join(f"const v{n + 1} = pair(v{n});" for n in range(60)) + "v60.a();"
    "function pair<T>(x: T): [T, T] { return [x, x]; }",
    "a recursive url": "const u = (n) => u(n) + u(n); fetch(u(1));"
    "const get = (url) => get(url) || fetch(url); get('/a');",
    "many branches": "function f(x) { let y;"
    + "".join(f"if (x.k === {n} || g(x)) y = x;" for n in range(800))
    + "y.a(); }",
}


@pytest.mark.parametrize("code", ENDLESS.values(), ids=ENDLESS)
def test_code_with_no_end_still_binds(code):
    _, edges, _ = graph_of({"a.ts": f"{code} function leaf() {{}} export function run() {{ leaf(); }}"}, ["oxc"])
    assert ("Method:js|a.ts#run", "Method:js|a.ts#leaf") in {(edge.source, edge.target) for edge in edges}


def calls_in(files):
    edges = graph_of(files, ["oxc"])[1]
    return {(edge.source.partition("#")[2], edge.target.partition("#")[2]) for edge in edges if edge.type == "CALLS"}


@pytest.mark.parametrize("end", ["new Toy()", "f0() || new Toy()"], ids=["a chain", "a cycle"])
def test_a_long_chain_of_results_loses_nothing(end):
    chain = "".join(f"export function f{n}() {{ return f{n + 1}(); }}" for n in range(800))
    user, toy = "function NAME() { f0().play(); }", "class Toy { play() {} }"
    files = {
        "a.ts": f"{user.replace('NAME', 'near')} {chain} function f800() {{ return {end}; }} {toy}",
        "b.ts": f'import {{ f0 }} from "./a"; {user.replace("NAME", "far")}',
    }
    assert calls_in(files) >= {("near", "Toy.play"), ("far", "Toy.play"), ("f799", "f800")}


@pytest.mark.parametrize(
    "deep",
    ["[" * 3000 + "]" * 3000, "a" + ".b" * 4000, "if (a) {} else\n" * 2000 + "{}", "() => " * 2000 + "1"],
    ids=["arrays", "members", "branches", "functions"],
)
def test_syntax_that_is_too_deep_costs_only_itself(deep):
    assert calls_in({"a.js": f"function leaf() {{}} {deep}; function run() {{ leaf(); }}"}) == {("run", "leaf")}


def test_a_page_without_a_script_gives_no_node():
    files = {"a.razor": "<h1>@Title</h1>", "b.html": '<script src="b.js"></script>', "c.ts": ""}
    assert [node.id for node in graph_of(files, ["oxc"])[0]] == ["Namespace:js|c.ts"]


def test_signature_and_doc():
    code = """/**
         * Adds {@link Item}s
         * to the cart.
         * @param count how many
         */
        export const add = async (item: Item,
            count = 1): Promise<void> => {};"""
    node = next(node for node in graph_of({"a.test.ts": code}, ["oxc"])[0] if node.name == "add")
    assert (node.signature, node.doc) == (
        "add = async (item: Item, count = 1): Promise<void>",
        "Adds Items to the cart.",
    )


def test_test_files():
    files = {"a.test.ts": "", "test/b.js": "it('works', () => {});", "test/helper.js": "", "latest.js": "it();"}
    assert {node.name for node in graph_of(files, ["oxc"])[0] if node.is_test} == {"a.test.ts", "b.js"}
