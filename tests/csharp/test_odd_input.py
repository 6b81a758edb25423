"""Long, deep, cyclic and broken code."""

import random
from pathlib import Path

import pytest

from edgehop import Repository, Unit
from edgehop.testing import graph_of, read_case
from edgehop_roslyn.extractor import RoslynExtractor
from toy import write

MEMBERS = "public C Next() => this; public string Text() => null; bool Is(int n) => true; void Done() { }"
LONG = {
    "concatenation": "var s = " + " + ".join(["Text()"] * 5000) + ";",
    "chain": "this" + ".Next()" * 2000 + ".Text();",
    "conditional chain": "this" + "?.Next()" * 1000 + ".Text();",
    "else if": " else ".join(f"if (Is({n})) Text();" for n in range(2000)),
    "conditionals": "var s = " + "".join(f"Is({n}) ? null : " for n in range(1000)) + "Text();",
    "alternatives": "var b = Text().Length is " + " or ".join(map(str, range(3000))) + ";",
}


def calls(text):
    _, edges, _ = graph_of({"A.cs": text}, ["roslyn"])
    return {(e.source.split(".")[-1], e.target.split(".")[-1]) for e in edges if e.type == "CALLS"}


@pytest.mark.parametrize("statement", LONG.values(), ids=LONG)
def test_long_code_is_bound(statement):
    assert ("Run()", "Text()") in calls(f"class C {{ {MEMBERS} void Run() {{ {statement} }} }}")


def test_thirty_nested_lambdas_over_overloads_finish():
    overloads = "int F(Func<int, int> f) => 0; int F(Func<string, int> f) => 0; T F<T>(Func<long, T> f) => default;"
    nested = "".join(f"F(x{depth} => " for depth in range(30)) + "Text().Length" + ")" * 30
    assert ("Run()", "Text()") in calls(f"class C {{ {MEMBERS} {overloads} void Run() => {nested}; }}")


def test_cycles_of_inheritance_end():
    text = """
        class A : B { public void Go() { } }
        class B : A, A.Missing { void Run(I<int> i) { Go(); i.Other(); } }
        interface I<T> : I<I<T>> { }
        class G<T, U> : G<U, T>.Inner where T : U where U : T { void Run(T t) => t.Go(); }
        class Loop { public static implicit operator Loop(Loop other) => null; void Run(Loop l) => Run(1); }"""
    assert {target for _, target in calls(text)} == {"Go()"}


BROKEN = {
    "unfinished call": "void Broken() { Done(1, ",
    "unfinished member access": "void Broken() { this. }",
    "unclosed body": "void Broken()\n    {\n        if (true)\n        {\n    }",
    "extra brace": "void Broken()\n    {\n        }\n    }",
    "unclosed string": 'void Broken()\n    {\n        var s = "text;\n    }',
    "unfinished signature": "public void Broken(int a,",
    "lone modifier": "public",
}


@pytest.mark.parametrize("member", BROKEN.values(), ids=BROKEN)
def test_the_other_members_of_a_file_in_mid_edit_survive(member):
    before, after = "void Before()\n    {\n        Done();\n    }", "void After()\n    {\n        Done();\n    }"
    text = f"namespace N;\n\nclass C\n{{\n    {before}\n\n    {member}\n\n    {after}\n\n    void Done() {{ }}\n}}\n"
    assert {("Before()", "Done()"), ("After()", "Done()")} <= calls(text)


def test_async_may_be_a_name():
    text = "class C { void Go(bool async) { if (async) Go(async: false); } void Go(int other) { } }"
    assert calls(text) == {("Go(bool)", "Go(bool)")}


def test_names_outside_ascii_keep_their_lines():
    nodes, edges, _ = graph_of(
        {"A.cs": '// é\nclass Größe {\n string s = "😀";\n void Öffne() => @Öffne(); }'}, ["roslyn"]
    )
    assert [node.line for node in nodes if node.id == "Method:void Größe.Öffne()"] == [4]
    assert [edge.lines for edge in edges if edge.type == "CALLS"] == [(4,)]


def test_mangled_cases_never_break_the_binder(tmp_path):
    pages = sorted((Path(__file__).parent / "cases").rglob("*.md"))
    texts = [text for page in pages for path, text in read_case(page).files.items() if path.endswith(".cs")]
    chance, files = random.Random(3), {}
    for number in range(250):
        text = chance.choice(texts)
        for _ in range(3):
            start, donor = chance.randrange(len(text)), chance.randrange(len(text))
            text = text[:start] + text[donor : donor + chance.randrange(12)] + text[start + chance.randrange(12) :]
        files[f"F{number}.cs"] = f"namespace N{number};\n{text}"
    write(tmp_path, files)
    repo = Repository.locate(tmp_path)
    reasons = [problem.reason for problem in repo.index(jobs=1).branch.problems]
    repo.close()
    assert len(reasons) > 100
    assert [reason for reason in reasons if "bound in part" in reason] == []


DEEP = {
    "parentheses": "var x = " + "(" * 5000 + "1" + ")" * 5000 + ";",
    "calls": "Is(" * 3000 + "1" + ")" * 3000 + ";",
    "lambdas": "Task.Run(() => " * 1000 + "1" + ")" * 1000 + ";",
    "blocks": "{" * 5000 + "}" * 5000,
    "initialisers": "var x = " + "new C { Inner = " * 2000 + "null" + "}" * 2000 + ";",
    "types": "List<" * 1000 + "int" + ">" * 1000 + " x;",
    "patterns": "var x = this is " + "{ Inner: " * 2000 + "null" + "}" * 2000 + ";",
}


@pytest.mark.parametrize("statement", DEEP.values(), ids=DEEP)
def test_what_nests_too_deep_is_left_out_and_the_rest_is_bound(statement):
    text = f"using System.Threading.Tasks; class C {{ {MEMBERS} C Inner; void Run() {{\n{statement}\nDone(); }} }}"
    assert ("Run()", "Done()") in calls(text)
    summary = RoslynExtractor().summarize(Unit("A.cs"), text)
    assert (summary.problem, summary.unparsed) == ("its code at line 2 nests more than 400 deep", [(2, 2)])


def test_types_that_grow_with_each_statement_end():
    steps = "".join(f"var v{n + 1} = new {{ v{n} }};" for n in range(3000))
    wrap = "T[] Wrap<T>(T item) => null;"
    assert ("Run()", "Done()") in calls(
        f"class C {{ {MEMBERS} {wrap} void Run() {{ var v0 = this; {steps} Wrap(v3000); Done(); }} }}"
    )


def test_a_primary_constructor_may_hand_its_base_a_parameter_named_async():
    nodes, *_ = graph_of({"a.cs": "class B(bool b); class C(bool async) : B(async) { }"})
    assert "Method:C.C(bool)" in {node.id for node in nodes}
