"""pytest's fixtures, which tests and other fixtures ask for by name."""

import re
from collections.abc import Iterable
from typing import Final

from edgehop.model import Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.suites.conventions import attributes_named
from edgehop.queries.suites.suite import Suite, folder_of, is_below

_REQUESTS: Final = r"(?:usefixtures|getfixturevalue|lazy_fixture|\blf)\([^()]*"


def is_fixture(node: Node) -> bool:
    return node.language == "python" and bool(attributes_named(node, "fixture"))


def is_conftest(node: Node) -> bool:
    return f"/{node.source_doc}".endswith("/conftest.py")


def requesters(reading: Reading, suite: Suite, fixture: Node) -> list[Node]:
    """The tests and fixtures that ask for a fixture, and the classes and modules that do so for all their tests."""
    options = attributes_named(fixture, "fixture")[0].named
    if options.get("autouse", False) is not False:  # None stands for a value that is not constant
        return [
            node
            for node in _able_to_see(reading, suite, fixture, by_name=False)
            if node.kind == "Method" and node.is_test
        ]
    name = re.escape(str(options.get("name") or fixture.simple_name))
    as_parameter = re.compile(rf"[(,]\s*{name}\s*[,:)]")
    as_string = re.compile(rf"""{_REQUESTS}["']{name}["']""")
    visible = _able_to_see(reading, suite, fixture, by_name=True)
    found = [
        node
        for node in visible
        if (node.is_test or is_fixture(node)) and as_parameter.search(_header(reading, node)) and node.kind == "Method"
    ]
    for path in dict.fromkeys(node.source_doc for node in visible):
        text = "\n".join(reading.source_lines(path))
        for match in as_string.finditer(text):
            line = text.count("\n", 0, match.start()) + 1
            found += _asking_at(suite.declared_in(path), line, reading.source_lines(path)[line - 1])
    return found


def _able_to_see(reading: Reading, suite: Suite, fixture: Node, *, by_name: bool) -> list[Node]:
    """A fixture from further out can be given one from further in, so by name those count too."""
    nodes = [node for node in reading.snapshot.all_nodes() if node.language == "python"]
    outer = [node for node in nodes if by_name and is_conftest(node) and is_below(fixture, folder_of(node))]
    if owner := suite.owner(fixture):
        members = [member for type_ in suite.family(owner).values() for member in suite.members(type_)]
        neighbours = [node for node in suite.declared_in(fixture.source_doc) if by_name and is_fixture(node)]
        return [*members, *neighbours, *outer]
    if is_conftest(fixture):
        near = [node for node in nodes if is_below(node, folder_of(fixture))]
        return [*near, *suite.inherited(near), *outer]
    module = reading.snapshot.owners([fixture.id]).get(fixture.id)
    if module and module.is_test:
        importers = reading.snapshot.neighbours(module.id, "in", "IMPORTS")
        if not any(map(is_conftest, importers)):
            paths = {each.source_doc for each in (module, *importers)}
            near = [node for node in nodes if node.source_doc in paths]
            return [*near, *suite.inherited(near), *outer]
    return nodes  # a plugin's, or imported by a conftest


def _header(reading: Reading, function: Node) -> str:
    """Its source up to the body. A signature is cut when it is long."""
    if not function.line or (function.signature or "").endswith(")"):
        return function.signature or ""
    source = "\n".join(reading.source_lines(function.source_doc)[function.line - 1 : function.end_line])
    return re.split(r":\s*(?:#.*)?\n", source, maxsplit=1)[0]


def _asking_at(nodes: Iterable[Node], line: int, code: str) -> list[Node]:
    """What a line belongs to: for a decorator the declaration below, else the innermost one around it."""
    holders = [node for node in nodes if node.kind != "Field"]
    if code.lstrip().startswith("@"):
        return [node for node in holders if (node.line or 0) > line][:1]
    around = [node for node in holders if node.kind != "Namespace" and (node.line or 0) <= line <= (node.end_line or 0)]
    return around[-1:] or [node for node in holders if node.kind == "Namespace"]
