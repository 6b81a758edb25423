"""The front ends get all that they know of the graph through the public API."""

import ast
import re
from importlib import import_module
from pathlib import Path

import pytest

from edgehop.edge_types import BUILT_IN
from edgehop.queries import QueryContext

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", ["cli", "tools", "web"])
def test_only_public_names_are_used(name):
    """import-linter sees modules, and not the names in them."""
    private = []
    for file in (ROOT / f"edgehop-{name}/src").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module in ("edgehop", "edgehop.queries"):
                private += {alias.name for alias in node.names} - set(import_module(node.module).__all__)
            elif isinstance(node, ast.Attribute) and node.attr in ("reading", "_reading"):
                private.append(f"{file.name}:{node.lineno}")
    assert private == []


def test_the_viewer_lists_no_edge_types():
    files = [*(ROOT / "edgehop-web/src").rglob("*.py"), *(ROOT / "edgehop-web/src").glob("*/viewer/js/*.js")]
    words = set(re.findall(r"(?<![:\w])[A-Z_]+\b", "".join(file.read_text("utf-8") for file in files)))
    assert words & {each.name for each in BUILT_IN} == {"CONTAINS", "CALLS"}  # ownership, and the type of a lost call


def test_each_member_of_the_context_is_documented():
    page = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in vars(QueryContext) if name[0] != "_" and f"`{name}" not in page] == []
