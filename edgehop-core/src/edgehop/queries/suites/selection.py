"""From the symbols that a change reaches to the tests that run them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from edgehop.model import Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.suites import attributes, fixtures
from edgehop.queries.suites.conventions import Scope, attributes_named, scope_of
from edgehop.queries.suites.loading import Loading, tests_of_module
from edgehop.queries.suites.suite import Suite, is_case
from edgehop.spelling import spelling_of

_TEST_CODE: Final = re.compile(r"test|spec|e2e|fixture|setup|mock", re.IGNORECASE)  # in a path or an assembly's name


def tests_among(reading: Reading, nodes: Sequence[Node]) -> list[Node]:
    """The tests among the nodes, and then those for which a framework runs one of them."""
    suite = Suite(reading)
    loading = Loading(reading, suite)
    seen = dict.fromkeys(nodes)
    pending = [node for node in _in_test_code(reading, nodes) if not _is_test_method(node)]
    reading.snapshot.owners([node.id for node in pending])  # at once, rather than one by one below
    given: set[str] = set()
    for node in pending:
        for dependent in (*_run_for(reading, suite, node, given), *loading.tests_running(node)):
            if dependent not in seen:
                seen[dependent] = None
                if not _is_test_method(dependent):
                    pending.append(dependent)
    # A class or a module stands for its tests only where the graph has none of them.
    with_cases = {node.source_doc for node in seen if is_case(node)}
    stand_ins = {node for node in seen if node.is_test and node.kind != "Method" and node.source_doc not in with_cases}
    return [node for node in seen if is_case(node) or node in stand_ins]


def tests_loading(reading: Reading, nodes: Iterable[Node]) -> list[Node]:
    """The tests that cannot start without running one of the nodes, since their imports load its module."""
    loading = Loading(reading, Suite(reading))
    return list(dict.fromkeys(test for node in nodes for test in loading.tests_running(node)))


def is_test_support(reading: Reading, node: Node) -> bool:
    """Whether it is a hook, a fixture or a data source of tests that are known."""
    return bool(_in_test_code(reading, [node]) and any(_run_for(reading, Suite(reading), node, set())))


def _is_test_method(node: Node) -> bool:
    return is_case(node) and node.kind == "Method"


def _in_test_code(reading: Reading, nodes: Sequence[Node]) -> list[Node]:
    """Spares the application's own symbols the search, some of which reads every node."""

    def looks_so(node: Node) -> bool:
        if node.is_test or _TEST_CODE.search(f"{node.source_doc} {node.assembly}") or fixtures.is_fixture(node):
            return True
        return bool(node.attributes and scope_of(node, in_type=True))

    unsure = {node.source_doc for node in nodes if node.source_doc and not looks_so(node)}
    with_tests = {node.source_doc for node in reading.graph.declared_in(unsure) if node.is_test}
    return [node for node in nodes if node.source_doc in with_tests or looks_so(node)]


def _run_for(reading: Reading, suite: Suite, node: Node, given: set[str]) -> Iterator[Node]:
    """The tests, fixtures and classes for which a framework runs the node, less those of a type already `given`."""
    if fixtures.is_fixture(node):
        yield from fixtures.requesters(reading, suite, node)
        return
    owner = node if node.kind == "NamedType" else suite.owner(node)
    scope = scope_of(node, in_type=owner is not None)
    if scope:
        yield from _in_scope(suite, scope, node, owner)
    if owner is None:
        return
    if node is not owner:
        yield from attributes.given_its_data(reading, suite, node, owner)
    if owner.id in given:
        return
    if tests := suite.in_class(owner):
        if _runs_on_construction(node):
            given.add(owner.id)
            yield from tests
    elif scope or _runs_on_construction(node) or not reading.snapshot.neighbours(node.id, "in", "CALLS"):
        # The last is for `ConfigureWebHost`, `GetEnumerator` and `beforeEach`, which no source calls.
        given.add(owner.id)
        yield from attributes.given_an_instance(reading, suite, owner)


def _in_scope(suite: Suite, scope: Scope, node: Node, owner: Node | None) -> list[Node]:
    if scope == "assembly":
        return suite.in_assembly(node)
    if scope == "folder":
        return suite.in_folder(node)
    if owner is None:
        return tests_of_module(suite, node)
    if any(attributes_named(heir, "SetUpFixture") for heir in suite.heirs(owner)):  # NUnit's, for a namespace
        namespace = spelling_of(owner).segments[:-1]
        return [test for test in suite.in_assembly(node) if spelling_of(test).segments[: len(namespace)] == namespace]
    return suite.in_class(owner)


def _runs_on_construction(member: Node) -> bool:
    """A type stands for its initialiser blocks and its attributes, a field or a property for its initialiser."""
    if member.kind == "Field":
        return "const " not in (member.signature or "")
    is_stored = member.kind == "Property" and member.language in ("csharp", "kotlin")
    return is_stored or member.kind == "NamedType" or (member.flavor or "").endswith("constructor")
