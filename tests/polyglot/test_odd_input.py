"""Broken, cyclic and very large code is indexed like any other."""

import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from edgehop.testing import graph_of, read_case

PAGES = sorted(Path(__file__).with_name("cases").glob("*.md"))
# A file whose `run` calls `go` within an expression; and the language's ways to add and to call a method.
PROGRAMS = {
    "a.py": ("def go(): ...\ndef run():\n    x = {}\n", " + x", ".m()"),
    "a.go": ("package a\nfunc go_() {{}}\nfunc run() {{ x := {} }}\n", " + x", ".m()"),
    "A.java": ("class A {{ void go() {{}} void run() {{ var x = {}; }} }}", " + x", ".m()"),
    "a.rs": ("fn go() {{}}\nfn run() {{ let x = {}; }}\n", " + x", ".m()"),
    "a.c": ("void go() {{}}\nvoid run() {{ int x = {}; }}\n", " + x", "->m()"),
    "a.cc": ("void go() {{}}\nvoid run() {{ auto x = {}; }}\n", " + x", "->m()"),
    "a.rb": ("def go; end\ndef run\n  x = {}\nend\n", " + x", ".m()"),
    "a.php": ("<?php function go() {{}}\nfunction run() {{ $x = {}; }}\n", " . $x", "->m()"),
    "a.kt": ("fun go() {{}}\nfun run() {{\n  val x = {}\n}}\n", " + x", ".m()"),
    "a.swift": ("func go() {{}}\nfunc run() {{ let x = {} }}\n", " + x", ".m()"),
}
CYCLES = {
    "a.py": """
from b import *
from b import x, B
class A(B):
    def f(self): return self.g()
def run(): A().m(x.y(), A().f().z())
""",
    "b.py": """
from a import *
from a import x, A
class B(A):
    def g(self): return A().f()
    def m(self): ...
""",
    "a.go": """
package a
type A struct{ *B }
type B struct{ A }
type C = C
func (B) m() {}
func run(a A, c C) { a.m(); c.m() }
""",
    "A.java": """
class A extends B { <T extends U, U extends T> void run(T t) { m(t); t.n(); } }
class B extends A { void m(Object o) {} }
""",
    "lib.rs": """
mod a { pub use super::b::*; pub fn m() {} }
mod b { pub use super::a::*; }
type T = T;
fn run(t: T) { b::m(); b::n(); t.m(); }
""",
    "a.h": '#include "b.h"\ntypedef U T;\nvoid run(T t) { m(t.x); }\n',
    "b.h": '#include "a.h"\ntypedef T U;\nvoid m(int x) {}\n',
}


def calls(files):
    edges = graph_of(files)[1]
    return {
        tuple(re.findall(r"(\w+)(?:\(.*\))?$", end)[0] for end in (e.source, e.target))
        for e in edges
        if e.type == "CALLS"
    }


@pytest.mark.parametrize("path", PROGRAMS)
def test_long_concatenations_and_chains_are_bound(path):
    program, addition, step = PROGRAMS[path]
    name = "go_" if path == "a.go" else "go"
    for tail in (addition * 5000, step * 2000):
        assert calls({path: program.format(f"{name}(){tail}")}) == {("run", name)}


def test_a_result_is_inferred_through_thousands_of_functions():
    functions = "".join(f"def f{number}(): return f{number + 1}()\n" for number in range(3000))
    text = f"class Cart:\n    def go(self): ...\ndef run(): f0().go()\n{functions}def f3000(): return Cart()\n"
    assert {("run", "go"), ("f2999", "f3000")} <= calls({"a.py": text})


def test_a_long_cycle_has_the_same_answers_wherever_it_is_entered():
    functions = "".join(f"def f{n}(x): return f{(n + 1) % 50}(x) if x else Cart()\n" for n in range(50))
    library = f"class Cart:\n    def go(self): ...\n{functions}"
    for first, second in ((0, 33), (33, 0), (17, 49)):
        user = f"from z import *\ndef run(): f{first}(1).go(), f{second}(1).go()"
        assert ("run", "go") not in calls({"a.py": user, "z.py": library})


def test_syntax_that_is_nested_too_deep_loses_only_itself():
    text = f"def go(): ...\ndef deep(): {'[' * 3000}{']' * 3000}\ndef run(): go()\n"
    assert calls({"a.py": text}) == {("run", "go")}


def test_lambdas_nested_over_overloads_are_bound_once_each():
    body = "go()"
    for depth in range(30):
        body = f"with(x{depth} -> {body})"
    overloads = "void with(Function<A, A> f) {} void with(Consumer<A> f) {}"
    assert ("run", "go") in calls({"A.java": f"class A {{ {overloads} void go() {{}} void run() {{ {body}; }} }}"})


@pytest.mark.parametrize("suffix", [".py", ".go", ".java", ".rs", ".h"])
def test_cycles_hide_nothing_else(suffix):
    assert ("run", "m") in calls({path: text for path, text in CYCLES.items() if path.endswith(suffix)})


def test_names_and_lines_survive_text_that_is_not_ascii():
    nodes, edges, _ = graph_of({"a b/é#1.py": '"☕"\ndef größe(): ...\ndef run(): "☕", größe()\n'})
    assert {(node.simple_name, node.line) for node in nodes} == {("é#1.py", 1), ("größe", 2), ("run", 3)}
    assert [(edge.target, edge.lines) for edge in edges if edge.type == "CALLS"] == [
        ("Method:py|a b/é#1.py#größe", (3,))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_mangled_file_is_still_a_node(page):
    chance = random.Random(page.stem)
    files = {}
    for path, text in read_case(page).files.items():
        for copy in range(12):
            tokens = re.findall(r"\w+|\s+|.", text)
            for _ in range(3):
                place = chance.randrange(len(tokens))
                tokens[place : place + chance.randint(0, 3)] = chance.choices(tokens, k=chance.randint(0, 1))
            files[f"{copy}/{path}"] = "".join(tokens)
    sources = {path for path in files if not path.endswith((".mod", ".toml", ".html"))}
    assert sources <= {node.source_doc for node in graph_of(files)[0]}


def test_only_the_grammars_in_use_are_loaded():
    script = (
        "import sys; from edgehop.testing import graph_of; graph_of({'a.go': 'package a'}, ['go', 'python', 'swift']);"
        "print(*sorted({name.split('.')[0] for name in sys.modules if name.startswith('tree_sitter_')}))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["tree_sitter_go"]
