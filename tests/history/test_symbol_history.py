"""`history` lists the commits that changed a symbol itself."""

import pytest

from edgehop import EdgeHopError, Queries, Repository
from edgehop.queries.history import outlines
from edgehop_cli.main import main
from toy import git, write

CART = """namespace Shop;

class Cart
{
    int Add(int count)
    {
        var doubled = count * 2;
        return doubled + count;
    }

    int Total()
    {
        return 1;
    }
}
"""


def save(root, subject, files=None):
    write(root, files or {})
    git(root, "add", "-A")
    git(root, "commit", "-qm", subject)


def edit(root, subject, path, old, new):
    text = (root / path).read_text("utf-8")
    assert old in text
    save(root, subject, {path: text.replace(old, new)})


def told(queries, symbol, **options):
    return [(each.subject, each.change) for each in queries.history(symbol, **options).commits]


def test_only_commits_that_change_the_symbol_are_listed(start):
    root, queries = start({"Cart.cs": CART})
    edit(root, "body", "Cart.cs", "* 2", "* 3")
    edit(root, "neighbour", "Cart.cs", "return 1", "return 2")
    edit(root, "lines shift", "Cart.cs", "class Cart\n{\n", "class Cart\n{\n    void First() { }\n")
    edit(root, "overload", "Cart.cs", "    int Total", "    int Add() { return 0; }\n\n    int Total")
    edit(root, "attribute", "Cart.cs", "    int Add(int", "    [Obsolete]\n    int Add(int")
    edit(root, "no attribute", "Cart.cs", "    [Obsolete]\n", "")
    edit(root, "parameter", "Cart.cs", "(int count)", "(long count)")
    text = (root / "Cart.cs").read_text("utf-8")
    indented = "".join(f"    {line}\r\n" for line in text.splitlines()[1:])
    save(root, "indented, in UTF-16", {"Cart.cs": f"namespace Store {{\r\n{indented}}}\r\n".encode("utf-16")})
    edits = ["parameter", "no attribute", "attribute", "body"]
    assert told(queries, "Cart.Add(long)") == [*((each, "edited") for each in edits), ("Change", "added")]
    assert told(queries, "Cart.Add()") == [("overload", "added")]
    assert len(told(queries, "Cart")) == 8
    assert queries.history("Cart.Add(long)", limit=4).truncated
    assert not queries.history("Cart.Add(long)", limit=5).truncated


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("cart.ts", "export function add(n: number) {\n  return n * 2;\n}\n"),
        ("cart.py", "def add(n):\n    print(n)\n    return n * 2\n"),
        ("Cart.razor", "<p>Cart</p>\n@code {\n    int add(int n) => n * 2;\n}\n"),
    ],
)
def test_it_is_followed_through_a_move_of_its_file(start, path, text):
    root, queries = start({path: text, "Web.csproj": '<Project Sdk="Microsoft.NET.Sdk.Razor" />'})
    edit(root, "before", path, "* 2", "* 3")
    save(root, "move", {path: None, f"-new place/{path}": text.replace("* 2", "* 3")})
    edit(root, "after", f"-new place/{path}", "* 3", "* 4")
    commits = queries.history("add").commits
    assert [(each.subject, each.source_doc) for each in commits] == [
        ("after", f"-new place/{path}"),
        ("before", path),
        ("Change", path),
    ]


def test_it_is_followed_to_another_file_and_name(start):
    root, queries = start({"Cart.cs": CART, "Other.cs": "class Other { int Add(int count) { return 0; } }\n"})
    method = CART[CART.index("    int Add") : CART.index("    int Total")]
    save(root, "extract", {"Cart.cs": CART.replace(method, ""), "Sums.cs": f"class Sums\n{{\n{method}}}\n"})
    edit(root, "rename", "Sums.cs", "Add(", "Plus(")
    commits = queries.history("Sums.Plus").commits
    assert [(each.subject, each.was, each.source_doc) for each in commits] == [
        ("rename", "Sums.Add", "Sums.cs"),
        ("Change", None, "Cart.cs"),
    ]


def test_a_merge_counts_only_if_it_differs_from_both_sides(start):
    root, queries = start({"Cart.cs": CART})
    git(root, "switch", "-qc", "side")
    edit(root, "side add", "Cart.cs", "* 2", "* 3")
    git(root, "switch", "-q", "main")
    edit(root, "main total", "Cart.cs", "return 1", "return 2")
    git(root, "mv", "Cart.cs", "Basket.cs")
    save(root, "move")
    git(root, "merge", "-q", "side", "-m", "clean merge")
    assert told(queries, "Cart.Add") == [("side add", "edited"), ("Change", "added")]

    git(root, "switch", "-qc", "other")
    edit(root, "discarded", "Basket.cs", "return 2", "return 3")
    git(root, "switch", "-q", "main")
    git(root, "merge", "-q", "--no-commit", "--no-ff", "-s", "ours", "other")
    edit(root, "evil merge", "Basket.cs", "* 3", "* 4")
    assert [(each.subject, each.is_merge) for each in queries.history("Cart.Add").commits][:2] == [
        ("evil merge", True),
        ("side add", False),
    ]
    assert told(queries, "Cart.Total") == [("main total", "edited"), ("Change", "added")]


def test_a_deleted_symbol_and_uncommitted_work(start):
    root, queries = start({"Cart.cs": CART})
    edit(root, "body", "Cart.cs", "return 1", "return 2")
    write(root, {"Cart.cs": CART[: CART.index("    int Total")].replace("* 2", "* 3") + "    void New() { }\n}\n"})
    answers = [queries.history(f"Cart.{name}") for name in ("Total", "Add", "New")]
    assert [(each.uncommitted, len(each.commits)) for each in answers] == [("deleted", 2), ("edited", 1), ("added", 0)]
    save(root, "drop")
    save(root, "mention", {"Notes.cs": "// Total is gone\n"})
    assert told(queries, "Cart.Total") == [("drop", "deleted"), ("body", "edited"), ("Change", "added")]
    assert [each.subject for each in Queries(queries.repo, "HEAD~2").history("Cart.Total").commits] == [
        "body",
        "Change",
    ]
    assert queries.history("Cart.Ad").unresolved[0].suggestions[0].ref == "Cart.Add"


def test_every_part_of_a_partial_type_counts(start):
    root, queries = start({"A.cs": "partial class Cart\n{\n    int a = 1;\n}\n"})
    save(root, "second part", {"B.cs": "partial class Cart\n{\n    int b = 1;\n}\n"})
    edit(root, "in it", "B.cs", "= 1", "= 2")
    assert told(queries, "Cart") == [("in it", "edited"), ("second part", "edited"), ("Change", "added")]


def test_what_changes_with_it(start, capsys):
    tests = "class Tests\n{\n    int Adds() => 0;\n\n    int Totals() => 0;\n}\n"
    root, queries = start({"Cart.cs": CART, "Tests.cs": tests, "notes.txt": ""})
    for number in range(1, 4):
        files = {
            "Cart.cs": CART.replace("* 2", f"* 1{number}"),
            "Tests.cs": tests.replace("Adds() => 0", f"Adds() => {number}"),
            "notes.txt": str(min(number, 2)),
            f"once{number}.txt": "",
        }
        save(root, f"step {number}", files)
    for sweep in "ab":
        save(root, "sweep", {"Cart.cs": CART.replace("* 2", sweep), **{f"{n}.txt": sweep for n in range(40)}})
    queries.repo.index()
    assert main(["history", "Cart.Add", "--repo", str(root)]) == 0
    expected = "Usually changes with (in how many of 3 commits):\n  3  Tests.Adds  Tests.cs:3\n  2  notes.txt\n(branch"
    assert expected in capsys.readouterr().out


def test_versions_that_hold_the_symbol_word_for_word_are_not_parsed(start, monkeypatch):
    root, queries = start({"Cart.cs": CART})
    for number in range(1, 12):
        edit(root, "total", "Cart.cs", f"return {number};", f"return {number + 1};")
    parsed, declared = [], outlines._declared
    monkeypatch.setattr(outlines, "_declared", lambda *arguments: parsed.append(1) or declared(*arguments))
    assert told(queries, "Cart.Add") == [("Change", "added")]
    assert len(parsed) == 1
    assert [branch.name for branch in queries.repo.store.branches()] == ["main"]


def test_a_shallow_clone_does_not_pass_its_oldest_commit_off_as_the_first(start, tmp_path):
    root, _ = start({"Cart.cs": CART})
    edit(root, "older", "Cart.cs", "* 2", "* 3")
    edit(root, "newer", "Cart.cs", "* 3", "* 4")
    git(tmp_path, "clone", "-q", "--depth=2", root.as_uri(), "shallow")
    answer = Queries(Repository(tmp_path / "shallow"), build=True).history("Cart.Add")
    assert [each.subject for each in answer.commits] == ["newer"]
    assert "git fetch --unshallow" in answer.incomplete[0]


def test_without_git_and_without_a_commit(tmp_path):
    write(tmp_path, {"cart.py": "def add(): pass\n"})
    with pytest.raises(EdgeHopError, match="no git checkout"):
        Queries(Repository(tmp_path), build=True).history("add")
    git(tmp_path, "init", "-qb", "main")
    answer = Queries(Repository(tmp_path), build=True).history("add")
    assert (answer.uncommitted, answer.commits) == ("added", [])
