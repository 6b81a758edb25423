"""What the queries need beyond the edges: receivers, accesses, entry points, literals and missing imports."""

import pytest

from edgehop import Unit
from edgehop.testing import graph_of
from edgehop_polyglot import edgehop_extractors


def short(key):
    return key.rpartition("#")[2].partition("(")[0]


def spelled(type_):
    arguments = f"<{','.join(map(spelled, type_.arguments))}>" if type_.arguments else ""
    return (f"${type_.parameter}" if type_.parameter is not None else short(type_.name) or "?") + arguments


def receivers(files, target):
    """For each caller of a member, what it calls it on."""
    found = {}
    for edge in graph_of(files)[1]:
        if edge.type == "CALLS" and short(edge.target) == target:
            marks = ["exact" if r.is_exact else "self" if r.is_self else spelled(r.type) for r in edge.receivers]
            found[short(edge.source).rpartition(".")[2]] = " ".join(marks)
    return found


RECEIVERS = {
    "A.java": (
        """class Pin {} class Map2 {}
        interface Store<T> { default void drop(T x) {} }
        interface Pins extends Store<Pin> {}
        class A implements Pins { public void drop(Pin x) { Pins.super.drop(x); } }
        class B implements Pins { void own() { drop(null); } }
        class Desk<T> {
          void derived(Pins s) { s.drop(null); }
          void constructed(Store<Map2> s) { s.drop(null); }
          void wildcard(Store<? super Pin> s) { s.drop(null); }
          void unchecked(Store<Object> s) { s.drop(null); }
          void passed(Store<T> s) { s.drop(null); }
          <T> void shadowed(Store<T> s) { s.drop(null); }
          <S extends Pins> void bounded(S s) { s.drop(null); }
          void either(boolean c, B b, A a) { (c ? b : a).drop(null); }
          void inferred(B b, A a) { java.util.List.of(b, a).get(1).drop(null); }
        }""",
        "Store.drop",
        {"drop": "exact", "own": "self", "derived": "Pins", "bounded": "Pins"}
        | {"constructed": "Store<Map2>", "passed": "Store<$0>"}
        | dict.fromkeys(("wildcard", "unchecked", "shadowed", "either", "inferred"), ""),
    ),
    "a.kt": (
        """class Pin
open class Store<T> {
  open fun drop(x: T) {}
}
open class Pins : Store<Pin>() {
  override fun drop(x: Pin) = super.drop(x)
}
class Maps : Store<String>()
fun derived(s: Maps) = s.drop("")
fun projected(s: Store<in Pin>) = s.drop(Pin())
fun either(c: Boolean, s: Maps) = (if (c) s else unknown()).drop("")
""",
        "Store.drop",
        {"drop": "exact", "derived": "Maps", "projected": "", "either": ""},
    ),
    "a.py": (
        """class Store:
    def drop(self): ...
class Pins(Store):
    def own(self): self.drop()
    def above(self): super().drop()
    def named(self): Store.drop(self)
def annotated(s: Pins): s.drop()
def made(): s = Pins(); s.drop()
def default(s=Pins()): s.drop()
def loop(items):
    s = Pins()
    for item in items:
        s.drop()
        s = item
""",
        "Store.drop",
        {"own": "self", "above": "exact", "named": "exact", "annotated": "Pins", "made": "Pins"}
        | {"default": "", "loop": ""},
    ),
    "a.go": (
        """package a
type Reader interface { Read() }
type Writer interface { Write() }
type Both interface { Reader; Writer }
func both(b Both) { b.Read() }
func plain(r Reader) { r.Read() }
""",
        "Reader.Read",
        {"both": "Both", "plain": ""},
    ),
    "wrapped.go": (
        """package a
type Reader interface { Read() }
type Both interface { Reader; Write() }
type wrapper struct { Reader }
func both(b Both) { b.Read() }
func promoted(w wrapper) { w.Read() }
""",
        "Reader.Read",
        {"both": "", "promoted": ""},
    ),
    "lib.rs": (
        """trait Store<T> { fn drop(&self, x: T) {} }
struct Pin; struct Pins;
impl Store<Pin> for Pins {}
fn concrete(s: Pins) { s.drop(Pin) }
fn object(s: &dyn Store<Pin>) { s.drop(Pin) }
fn qualified(s: Pins) { Store::drop(&s, Pin) }
""",
        "Store.drop",
        {"concrete": "Pins", "object": "Store<Pin>", "qualified": ""},
    ),
    "a.cc": (
        """struct Store { virtual void drop() {} };
struct Pins : Store { void named() { Store::drop(); } };
void derived(Pins* s) { s->drop(); }
""",
        "Store.drop",
        {"named": "exact", "derived": "Pins"},
    ),
    "a.php": (
        """<?php class Store { function drop() {} }
class Pins extends Store { function above() { parent::drop(); } function late() { static::drop(); } }
function derived(Pins $s) { $s->drop(); }
""",
        "Store.drop",
        {"above": "exact", "late": "", "derived": "Pins"},
    ),
    "a.swift": (
        """protocol Store { func drop() }
protocol Pins: Store {}
func derived(s: any Pins) { s.drop() }
func generic<S: Pins>(s: S) { s.drop() }
""",
        "Store.drop",
        {"derived": "Pins", "generic": "Pins"},
    ),
    "a.rb": (
        "class Store\n def drop; end\nend\nclass Pins < Store\n def drop; super; end\nend\n",
        "Store.drop",
        {"drop": "exact"},
    ),
}


@pytest.mark.parametrize("path", RECEIVERS)
def test_a_receiver_is_given_only_where_it_is_sure(path):
    text, member, expected = RECEIVERS[path]
    assert receivers({path: text}, member) == expected


def test_supertypes_keep_their_arguments_and_variance():
    nodes, edges, _ = graph_of(
        {
            "a.kt": "interface Sink<in T, U>\nclass Pin\nclass Pins<V> : Sink<Pin, V>\n",
            "lib.rs": "trait On<T> { fn on(&self, x: T); }\nstruct A; struct Bus;\n"
            "impl On<A> for Bus { fn on(&self, x: A) {} }",
        }
    )
    by_name = {node.simple_name: node for node in nodes}
    assert [parameter.variance for parameter in by_name["Sink"].type_parameters] == ["in", "none"]
    assert [spelled(base) for name in ("Pins", "Bus") for base in by_name[name].bases] == ["Sink<Pin,$0>", "On<A>"]
    assert [spelled(r.type) for edge in edges if edge.type == "METHOD_IMPLEMENTS" for r in edge.receivers] == ["On<A>"]


# A type with a field `level`; then a line that reads it, one that writes it, and one that does both.
ACCESSES = {
    "a.py": "class T: level = 0\ndef f(t: T):\n  print(t.level)\n  t.level = 1\n  t.level += 1\n  unknown().depth",
    "a.go": "package a; type T struct{ level int }\nfunc f(t T) {\n_ = t.level\nt.level = 1\nt.level++\ng(x().depth)}",
    "A.java": "class T { int level; }\nclass A { void f(T t) {\ng(t.level);\nt.level = 1;\nt.level++;\n"
    "g(x().depth); } }",
    "a.kt": "class T(var level: Int)\nfun f(t: T) {\ng(t.level)\nt.level = 1\nt.level += 1\ng(x().depth)\n}\n",
    "a.rs": "struct T { level: i32 }\nfn f(t: T) {\ng(t.level);\nt.level = 1;\nt.level += 1;\ng(x().depth); }",
    "a.c": "struct T { int level; };\nvoid f(struct T *t) {\ng(t->level);\nt->level = 1;\nt->level++;\n"
    "g(x()->depth); }",
    "a.php": "<?php class T { public $level; }\nfunction f(T $t) {\ng($t->level);\n$t->level = 1;\n$t->level++;\n"
    "x()->depth; }",
    "a.swift": "class T { var level = 0 }\nfunc f(t: T) {\ng(t.level)\nt.level = 1\nt.level += 1\ng(x().depth) }",
    "a.rb": "class T; attr_accessor :level; end\ndef f; t = T.new\ng(t.level)\nt.level = 1\nt.level += 1\nx.depth; end",
}


@pytest.mark.parametrize("path", ACCESSES)
def test_reads_writes_and_unknown_members(path):
    _, edges, unbound = graph_of({path: ACCESSES[path]})
    (edge,) = [edge for edge in edges if edge.type == "USES" and edge.target.endswith("level")]
    assert (edge.extra["readLines"], edge.extra["writeLines"]) == ([3, 5], [4, 5])
    assert [row.type for row in unbound if row.name.endswith("depth")] == ["CALLS" if path == "a.rb" else "USES"]


# A file, and the names in it that may be used unseen.
ENTRY_POINTS = {
    "a.py": (
        "import pkg\nclass A(pkg.View):\n  def get(s): ...\nclass B:\n def __len__(s): 1\n def n(s): 1",
        "get __len__",
    ),
    "a.go": (
        'package a\nimport "x.io/p"\ntype A int\ntype B int\nvar _ p.I = B(0)\nfunc init() {}\nfunc (A) String() {}\n'
        "func (A) N() {}\nfunc (B) Go() {}",
        "init String Go",
    ),
    "A.java": (
        "class A extends Thread { @Override public void run() {} private void n() {} }\n"
        "class B { public String toString() {} void m() {} public static void main(String[] a) {} }",
        "run toString main",
    ),
    "a.kt": (
        "class A : View() {\n override fun draw() {}\n fun n() {}\n operator fun plus(a: A) = a\n}\n",
        "draw plus",
    ),
    "a.rs": ("struct A; impl Drop for A { fn drop(&mut self) {} } impl A { fn n(&self) {} }", "drop"),
    "a.cc": ("struct A { ~A() {} explicit A(int a) {} void n() {} };\nint main() {}", "~A main"),
    "a.rb": ("class A\n def to_s; end\n def n; end\nend\nclass B < Job\n def perform; end\nend", "to_s perform"),
    "a.php": (
        "<?php class A { function __get($n) {} function n() {} }\n"
        "class B implements \\Countable { function count() {} }",
        "__get count",
    ),
    "a.swift": ("class A { deinit {}\n func n() {} }\nstruct B: View { var body: Int { 1 } }", "deinit body"),
}


@pytest.mark.parametrize("path", ENTRY_POINTS)
def test_what_may_be_called_unseen_is_an_entry_point(path):
    text, names = ENTRY_POINTS[path]
    assert {node.simple_name for node in graph_of({path: text})[0] if node.entry_points} == set(names.split())


def test_imports_that_should_be_in_the_repository():
    files = {
        "p/__init__.py": "",
        "p/a.py": "import os, requests\nimport p.gone\nfrom . import lost\nfrom .b import here, absent\n",
        "p/b.py": "here = 1",
        "go.mod": "module x.io/m",
        "a.go": 'package a\nimport ("fmt"; "x.io/other"; "x.io/m/gone")',
        "A.java": "package shop;\nimport java.util.List;\nimport shop.Gone;\nclass A {}",
        "src/lib.rs": "use std::fmt;\nmod gone;",
        "a.c": '#include <stdio.h>\n#include "gtest/gtest.h"\n#include "gone.h"\n',
        "a.rb": "require 'json'\nrequire_relative 'gone'",
        "a.php": "<?php namespace App;\nuse Psr\\Log;\nuse App\\Gone;\nclass A {}",
    }
    assert {row.name for row in graph_of(files)[2] if row.type == "IMPORTS"} == {
        *("p.gone", ".lost", ".b.absent", "x.io/m/gone", "shop.Gone", "src/gone", "gone.h", "./gone", "App\\Gone")
    }


LITERALS = {
    "a.py": '"""Prose."""\nx = f"sweep{y}"',
    "a.go": 'package a\nvar x = "sweep"',
    "A.java": 'class A {\n@B("sweep") int x; }',
    "a.kt": '// "prose"\nval x = "sweep$y"\n',
    "a.rs": 'fn f() {\nprintln!("sweep"); }',
    "a.c": '// "prose"\n#define X "sweep"\n',
    "a.rb": "# 'prose'\nsend(:sweep)",
    "a.php": "<?php\nf('sweep');",
    "a.swift": '// "prose"\nlet x = "sweep"',
}


@pytest.mark.parametrize("path", LITERALS)
def test_literals_and_unparsed_lines(path):
    (extractor,) = [each for each in edgehop_extractors() if path.endswith(each.suffixes)]
    unit = Unit(path, options="")
    summary = extractor.summarize(unit, LITERALS[path] + "\n")
    assert [(line, text.removesuffix("{}")) for line, text in summary.literals] == [(2, "sweep")]
    assert summary.unparsed == []
    broken = extractor.summarize(unit, LITERALS[path] + "\n\n) ] )\n")
    assert any(first <= 5 and last >= 4 for first, last in broken.unparsed)
