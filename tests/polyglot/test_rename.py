"""In the sources here, «X» marks each place that must be renamed; every other byte must stay."""

import re

import pytest

from edgehop import EdgeHopError, Queries, Repository

GO_MOD = {"go.mod": "module shop\n"}
RENAMED = {
    "a Python class, its re-exports and annotations": ("shop/cart.py#Cart", {
        "shop/__init__.py": 'from .cart import «Cart» as «Cart»\n__all__ = ["«Cart»"]\n',
        "shop/cart.py": 'class «Cart»:\n    def twin(self) -> "list[«Cart»]":\n        return [«Cart»()]  # Cart\n',
        "use.py": "import shop\nfrom shop import «Cart», «Cart» as C\nclass Big(shop.«Cart»): pass\n"
        "def f(é: «Cart», b: C): return isinstance(é, «Cart»)\ndef g(Cart): return Cart(isinstance(1, Cart))\n",
    }),
    "a dataclass's field": ("Box.size", {
        "a.py": "import dataclasses\n@dataclasses.dataclass\nclass Box:\n    «size»: int = 0\n    twice = «size» * 2\n"
        "class Crate(Box):\n    def grow(self, size):\n        self.«size» = size\n"
        "def f(box: Box, size):\n    Crate(«size»=size).grow(size=box.«size»)\n"
        "    dataclasses.replace(box, «size»=1)\n",
    }),
    "a property and its setter": ("Box.size", {
        "a.py": "class Box:\n    @property\n    def «size»(self): return 1\n    @«size».setter\n"
        "    def «size»(self, size): pass\ndef f(box: Box):\n    box.«size» += 1\n",
    }),
    "a global": ("a.py#count", {
        "a.py": "«count» = 0\ndef f():\n    global «count»\n    «count» = 1\n    return f'{«count»}'\n"
        "def g():\n    count = 2\n    return count\n",
    }),
    "a Go type and the fields that embed it": ("NamedType:go|a.go#Cart", GO_MOD | {
        "a.go": "package shop\ntype «Cart» struct{ n int }\ntype Big struct{ *«Cart» }\n"
        "func (c *«Cart») N() int { return c.n }\nvar hidden struct{ «Cart» }\n"
        "func f() int { return Big{«Cart»: new(«Cart»)}.«Cart».n + hidden.«Cart».n }\n",
        "b/b.go": 'package b\nimport "shop"\nvar carts = []shop.«Cart»{}\n',
    }),
    "a Go method and the interface that it satisfies": ("Job.Run", GO_MOD | {
        "a.go": "package shop\ntype Runner interface{ «Run»() }\ntype Job struct{}\nfunc (Job) «Run»() {}\n"
        "type Other struct{}\nfunc (Other) Run(n int) {}\n"
        "func f(r Runner, o Other) { r.«Run»(); o.Run(1); _ = Job.«Run» }\n",
    }),
    "a Go constant": ("a.go:2", GO_MOD | {
        "a.go": "package shop\nconst «Size» = 2\ntype T struct{ Size [«Size»]int }\n"
        "var m = map[int]T{«Size»: {Size: x}}\n",
    }),
    "a Java method": ("p/A.java:3", {
        "p/A.java": "package p;\npublic class A {\n  static void «run»() {}\n"
        "  void f(int run) { Runnable r = A::«run»; }\n}",
        "q/B.java": "package q;\nimport static p.A.«run»;\nclass B { void g() { «run»(); } }",
    }),
    "the base of an anonymous class, named in prose": ("A.java:1", {
        "A.java": "class «Job» {}\nclass A { Object job = new «Job»() {}; }", "README.md": "Use `Job`.\n",
    }),
    "a method that no interface of the JDK's asks for": ("A.run", {
        "A.java": "abstract class A implements Iterable<A> { void «run»() {} }",
    }),
    "one overload": ("A.java:2", {
        "A.java": "class A {\n  void «run»() {}\n  void run(int n) { «run»(); run(1); }\n}\n"
        "class B extends A { void «run»() {} }",
    }),
    "a record's component": ("A.java:3", {
        "A.java": "interface Sized { int «size»(); }\nrecord Box(\n  int «size») implements Sized {\n"
        "  Box { if («size» < 0) «size» = 0; }\n  int f(Box b) { return b.«size»() + «size»; }\n}",
    }),
    "an annotation's element": ("A.java:2", {
        "A.java": "@interface Tag {\n  int «size»();\n}\n@Tag(«size» = 1) class A { @Tag(«size» = 2) int size; }",
    }),
}  # fmt: skip
STOPPED = {
    "a protocol": ("Job.run", "go", "may stand in", {
        "a.py": "from typing import Protocol\nclass Runs(Protocol):\n    def run(self): ...\n"
        "class Job:\n    def run(self): ...\n",
    }),
    "a duck": ("Job.run", "go", "a.py:3", {"a.py": "class Job:\n    def run(self): ...\ndef f(job): job.run()\n"}),
    "an inferred type": ("B.run", "go", "several types", {
        "a.py": "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\ndef f(x):\n    (x or A()).run()\n",
    }),
    "a fixture": ("a.py#db", "store", "@fixture", {"a.py": "import pytest\n@pytest.fixture\ndef db(): ...\n"}),
    "a built-in": ("a.py#f", "len", "len|come to mean", {"a.py": "def f(): ...\ndef g(x): return len(x)\n"}),
    "an unnamed interface": ("Job.Run", "Go", "may have to match", GO_MOD | {
        "a.go": "package shop\ntype Job struct{}\nfunc (Job) Run() {}\nfunc f(x any) { _ = x.(interface{ Run() }) }\n",
    }),
    "a standard interface": ("Job.String", "Text", "its library", GO_MOD | {
        "a.go": 'package shop\ntype Job struct{}\nfunc (Job) String() string { return "" }\n',
    }),
    "another file's import": ("a.go#show", "fmt", "an import in b.go", GO_MOD | {
        "a.go": "package shop\nfunc show() {}\n", "b.go": 'package shop\nimport "fmt"\nvar _ = fmt.Sprint()\n',
    }),
    "a name that the grammar keeps": ("a.go#show", "iota", "keyword", GO_MOD | {"a.go": "package p\nfunc show() {}"}),
    "a type called init": ("a.go#box", "init", "keyword", GO_MOD | {"a.go": "package p\ntype box int\n"}),
    "a caller in Kotlin": ("A.run", "go", "B.kt", {
        "A.java": "class A { void run() {} }", "B.kt": "fun f(a: A) {\n  a.run()\n}\n",
    }),
    "Lombok's getter": ("A.size", "area", "A.java:3", {
        "A.java": "@lombok.Getter class A {\n  int size;\n  int f() { return getSize(); } }",
    }),
}  # fmt: skip


def filled(files, name):
    return {path: re.sub("«(.*?)»", name, text) for path, text in files.items()}


def renamed(root, files, symbol, new_name):
    for path, text in filled(files, r"\1").items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text, "utf-8")
    with Repository(root) as repo:
        repo.index()
        Queries(repo).rename(symbol, new_name, apply=True)
    return {path.relative_to(root).as_posix(): path.read_text("utf-8") for path in root.rglob("*.*")}


@pytest.mark.parametrize("case", RENAMED)
def test_what_is_renamed(tmp_path, case):
    symbol, files = RENAMED[case]
    assert renamed(tmp_path, files, symbol, "New") == filled(files, "New")


@pytest.mark.parametrize("case", STOPPED)
def test_what_stops_a_rename(tmp_path, case):
    symbol, new_name, reason, files = STOPPED[case]
    with pytest.raises(EdgeHopError, match=f"Nothing was renamed.*(?:{reason})"):
        renamed(tmp_path, files, symbol, new_name)


def test_a_field_that_embeds_a_foreign_type_keeps_its_name(tmp_path):
    files = GO_MOD | {"a.go": 'package shop\nimport "time"\ntype Day struct{ time.Time }\n'}
    with pytest.raises(EdgeHopError, match="cannot be renamed"):
        renamed(tmp_path, files, "Day.Time", "When")


def test_a_java_class_takes_its_file_along(tmp_path):
    own = "package p;\npublic class «Cart» extends Exception {\n  public «Cart»() {}\n  public static class In {}\n}"
    user = (
        "package q;\nimport p.«Cart»;\nclass Use<T extends «Cart»> {\n"
        "  «Cart».In f(p.«Cart»[] Cart) throws «Cart» { Object o = «Cart».class; throw new «Cart»(); }\n}"
    )
    after = renamed(tmp_path, {"p/Cart.java": own, "q/Use.java": user}, "p/Cart.java:2", "Bag")
    assert after == filled({"p/Bag.java": own, "q/Use.java": user}, "Bag")
