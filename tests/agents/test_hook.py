import io
import json
import sys
import threading

import pytest

from edgehop import Repository
from edgehop_cli.agents import hints
from edgehop_cli.agents.searches import search_in
from edgehop_cli.main import main
from toy import write

FILES = {
    "Cart.cs": "class Cart\n{\n    public void Add() { }\n    void Sweep() { }\n    void Save() { }\n}\n",
    "Page.cs": "class Page\n{\n    void Save(Cart cart) => cart.Add();\n}\n",
}


@pytest.mark.parametrize(
    ("tool", "command", "name"),
    [
        ("Bash", "grep -rn Cart .", "Cart"),
        ("Bash", "cd src && rg -t cs -A 3 'Cart\\.Add\\(' | head", "Cart.Add"),
        ("Bash", 'git grep -n -e "class Cart" -- src 2>&1', "Cart"),
        ("Bash", 'ls\ngrep --include "*.cs" -rw "\\bCart\\b" .', "Cart"),
        ("Bash", 'rg "Cart|Page"', None),
        ("Bash", "find . -name Cart", None),
        ("PowerShell", "Select-String -Path src\\*.cs -Pattern 'Cart'", "Cart"),
        ("PowerShell", "Get-ChildItem -Recurse -Filter *.cs | sls Cart | select -First 5", "Cart"),
        ("PowerShell", "(gci src) | select-string -CaseSensitive Cart", "Cart"),
        ("PowerShell", 'cd C:\\src\\; findstr.exe /s /n /c:"Cart" *.cs', "Cart"),
        ("PowerShell", "findstr /s Cart *.cs", "Cart"),
        ("PowerShell", "rg Cart", "Cart"),
        ("PowerShell", "dir -Recurse *.cs", None),
    ],
)
def test_a_search_in_a_shell_is_known_with_its_name(tool, command, name):
    assert search_in({"tool_name": tool, "tool_input": {"command": command}}).name == name


@pytest.mark.parametrize(
    ("tool", "command"),
    [
        ("Bash", "make | grep error"),
        ("Bash", "rgb x"),
        ("Bash", 'git commit -m "fix; grep it"'),
        ("Bash", "echo it's"),
        ("PowerShell", "dotnet build | Select-String error"),
        ("PowerShell", "Get-ChildItem"),
    ],
)
def test_other_commands_are_no_search(tool, command):
    assert search_in({"tool_name": tool, "tool_input": {"command": command}}) is None


@pytest.mark.parametrize("event", [b"", b"\xff{", b"[]", b"{}", b'{"tool_name": "Read"}', b'{"tool_name": {}}'])
def test_the_hook_is_silent_and_exits_0_on_anything_else(event, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(event), "utf-8"))
    assert main(["hook", "graph-first"]) == 0
    assert capsys.readouterr() == ("", "")


@pytest.fixture
def told(tmp_path, monkeypatch, capsys):
    """The lines that the hook adds to its reminder, in an indexed folder."""
    monkeypatch.setenv("EDGEHOP_EXTRACTORS", "roslyn")
    monkeypatch.setattr(hints, "BUDGET", 60)
    write(tmp_path, {f"shop/{name}": text for name, text in FILES.items()})
    with Repository(tmp_path / "shop") as repo:
        repo.index(jobs=1)

    def ask(pattern, folder="shop"):
        event = {"tool_name": "Grep", "tool_input": {"pattern": pattern}, "cwd": str(tmp_path / folder)}
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(event).encode()), "utf-8"))
        assert main(["hook", "graph-first"]) == 0
        reminder, *lines = json.loads(capsys.readouterr().out)["hookSpecificOutput"]["additionalContext"].splitlines()
        assert "code graph" in reminder
        return lines

    return ask


def test_a_symbol_gets_a_few_lines_and_never_the_claim_that_nothing_uses_it(told):
    assert told(r"\.Add\(") == [
        "In the graph: Method Cart.Add  Cart.cs:3",
        "Called or used by:",
        "  Page.Save  Page.cs:3",
    ]
    assert told("Sweep")[1:] == ["It may have uses that are not listed here; ask context before you change it."]
    assert told("Save")[1:] == ["  Method Cart.Save  Cart.cs:5", "  Method Page.Save  Page.cs:3"]
    assert told("cart") == told("Absent") == told("Page.Add") == told("two words") == []


def test_a_graph_that_is_behind_or_missing_adds_nothing_and_stays_so(told, tmp_path):
    write(tmp_path, {"shop/New.cs": "class New { void Run(Cart cart) => cart.Add(); }", "other/A.cs": "class Cart { }"})
    assert told("Add") == told("Cart", "other") == []
    with Repository(tmp_path / "shop") as shop, Repository(tmp_path / "other") as other:
        assert (shop.is_up_to_date(), other.store.branches()) == (False, [])
        shop.refresh()
    assert "  New.Run  New.cs:1" in told("Add")


def test_a_look_up_that_takes_too_long_is_not_waited_for(told, monkeypatch):
    answered = threading.Event()
    monkeypatch.setattr(hints, "BUDGET", 0.01)
    monkeypatch.setattr(hints, "_look_up", lambda *_: [str(answered.wait(10))])
    assert told("Add") == []
    answered.set()
