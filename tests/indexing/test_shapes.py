"""Many namesakes cost work in proportion, and give the edges that a few would. `benchmarks/shapes.py` times them."""

import cProfile
import runpy
from pathlib import Path

import pytest

from edgehop import Repository
from edgehop.testing import graph_of
from toy import write

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/shapes.py"))
SHAPES = BENCHMARK["SHAPES"]
NUMBERS = range(20)  # enough to be indexed


@pytest.mark.parametrize(
    "name",
    [
        "C# extension methods, generic receivers",
        "C# overloads, overridden",
        "C# partial parts",
        "Java overloads, overridden",
        "Kotlin extension functions",
        "Go interfaces that share String()",
        "Python import *",
        "TypeScript overloads on string literals",
        "TypeScript barrel",
    ],
)
def test_no_function_is_called_for_every_pair(name, tmp_path):
    def calls(size):
        SHAPES[name].write(tmp_path / str(size), size)
        with Repository(tmp_path / str(size)) as repo:
            with cProfile.Profile() as profile:
                repo.index(jobs=1)
            assert BENCHMARK["is_bound"](repo, SHAPES[name], size)
        return {each.code: each.callcount for each in profile.getstats()}

    calls(1)
    few, many = calls(20), calls(40)
    assert [code for code, count in many.items() if count > 700 and count > 3.2 * few.get(code, 0)] == []


# Each has the crowd's filler, and code whose calls an index of the candidates could lose.
CROWDS = {
    "overloads.cs": (
        "class F# { } partial class Till { void Ring(F# f) { } void Sum(List<F#> f) { } void Tag(int n, F# f) { } }",
        """using System.Collections.Generic;
        interface IPaid { } class Order : IPaid { } class Rush : Order { } class Gift : IPaid { } struct Coin { }
        class Slip { public static implicit operator Order(Slip s) => null; }
        class Code { public static implicit operator Code(string s) => null; }
        class Stamp { } class Odd : Unseen { } class Cart : List<Rush> { } interface ITaker<in T> { }
        partial class Till {
            void Ring(Order o) { } void Ring(IPaid p) { } void Ring(Code c) { } void Ring(Coin? c) { }
            void Ring(Unseen u) { } void Ring(params Stamp[] stamps) { }
            void Sum(IEnumerable<Order> o) { } void Sum(ITaker<Rush> t) { } void Sum(Coin[] c) { }
            void Tag(int n, Order o) { } void Tag<T>(int n, T other) { }
            void Derived(Rush r) => Ring(r);
            void Implementing(Gift g) => Ring(g);
            void Converting(Slip s) => Ring(s);
            void Converted(string s) => Ring(s);
            void Lifted(Coin c) => Ring(c);
            void Unknown(Odd o) => Ring(o);
            void Expanded(Stamp s) => Ring(s, s);
            void Constrained<T>(T t) where T : Order => Ring(t);
            void Covariant(Cart c) => Sum(c);
            void Contravariant(ITaker<Order> t) => Sum(t);
            void Array(Rush[] r) => Sum(r);
            void Values(Coin[] c) => Sum(c);
            void Named(Order o) => Tag(o: o, n: 1);
            void Generic(Rush r) => Tag(1, r);
        }""",
    ),
    "extensions.cs": (
        "class F# { } static class M# { public static void Map(this F# f) { } }",
        """using System.Collections.Generic;
        interface IPaid { } class Order : IPaid { } class Gift { } class Odd : Order, IUnseen { }
        static class Maps {
            public static void Map(this IPaid p) { } public static void Map(this IEnumerable<IPaid> p) { }
            public static void Map(this string s) { } private static void Map(this Gift g) { }
            static void Private(Gift g) => g.Map();
            static void Implementing(Order o) => o.Map();
            static void Covariant(List<Order> o) => o.Map();
            static void Plain(string s) => s.Map();
            static void Unknown(Odd o) => o.Map();
        }""",
    ),
    "Till.java": (
        "void ring(F# f) { } static class F# { }",
        """interface Paid { } class Order implements Paid { } class Rush extends Order { }
        class Gift implements Paid { } class Stamp { } class Note { }
        class Till { FILLER
            void ring(Order o) { } void ring(Paid p) { } void ring(String s) { } void ring(Stamp... s) { }
            <T extends Note> void ring(T note) { }
            void derived(Rush r) { ring(r); }
            void implementing(Gift g) { ring(g); }
            void plain(String s) { ring(s); }
            void expanded(Stamp s) { ring(s, s); }
            void generic(Note n) { ring(n); }
        }""",
    ),
    "bus.ts": (
        'function get(name: "f#"): number;',
        """class A { run() {} } class B { run() {} } class C { run() {} } class D { run() {} }
        FILLER function get(name: "a" | "b"): A; function get(name: "c", again: number): B;
        function get(name: string): C; function get(name: "late"): D; function get(name: any, again?: any): any {}
        function either() { get("b").run(); }
        function counted() { get("c", 1).run(); }
        function miscounted() { get("c").run(); }
        function hidden() { get("late").run(); }""",
    ),
}


@pytest.mark.parametrize(("path", "callers"), list(zip(CROWDS, (14, 5, 5, 4), strict=True)))
def test_a_crowd_of_namesakes_changes_no_call(path, callers):
    filler, text = CROWDS[path]

    def calls(count):
        crowd = " ".join(filler.replace("#", str(number)) for number in range(count))
        edges = graph_of({path: text.replace("FILLER", crowd) if "FILLER" in text else f"{text} {crowd}"})[1]
        return {(edge.source, edge.target, edge.trust) for edge in edges if edge.type == "CALLS" and not edge.rule}

    alone = calls(0)
    assert len({source for source, _, _ in alone}) == callers
    assert calls(len(NUMBERS)) == alone


def test_a_wildcard_among_many_brings_what_it_imports_in_turn():
    files = {f"shop/part{number}.py": "" for number in NUMBERS}
    files["shop/__init__.py"] = "".join(f"from .part{number} import *\n" for number in NUMBERS)
    files |= {"shop/part3.py": "from .deep import *\nfrom .far import named", "shop/deep.py": "def deep(): pass"}
    files |= {"shop/far.py": "def named(): pass\ndef kept(): pass"}
    files |= {"page.py": "from shop import *\ndef use(): deep(), named(), kept()"}
    called = {edge.target.rpartition("#")[2] for edge in graph_of(files)[1] if edge.type == "CALLS"}
    assert called == {"deep", "named"}


def test_a_change_to_one_key_of_a_bundle_reaches_its_users(tmp_path):
    SHAPES["TypeScript barrel"].write(tmp_path / "shop", 110)
    with Repository(tmp_path / "shop") as repo:
        write(repo.path, {"late.ts": 'import { late } from "./lib"; late();', "other.ts": "export function late() {}"})
        repo.index(jobs=1)
        for source, is_reached in [("../other", True), ("./part8", False), ("../other", True)]:
            write(repo.path, {"lib/part7.ts": f'export * from "{source}";'})
            changes = repo.index(jobs=1).changes
            assert any(edge.type == "CALLS" and edge.source_doc == "late.ts" for edge in changes.edges) == is_reached
