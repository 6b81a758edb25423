"""The tests that name a class or a member for their framework to use: as a fixture, an extension or a data source."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Final

from edgehop.model import Node
from edgehop.queries.engine.reading import Reading
from edgehop.queries.suites.conventions import DATA_SOURCES, attributes_named, words_in
from edgehop.queries.suites.suite import Suite, is_case

# The interfaces by which xUnit hands a test class an object that it has made, and the attribute that does so for all.
_FIXTURE: Final = re.compile(r"\bI(?:Class|Collection)Fixture<(?:\w+\.)*(\w+)")
_ASSEMBLY_FIXTURE: Final = re.compile(r"\bAssemblyFixture\W+(?:typeof\()?(?:\w+\.)*(\w+)")
_NAME: Final = re.compile(r"\w+")


def given_an_instance(reading: Reading, suite: Suite, type_: Node) -> Iterator[Node]:
    """What has the framework make one: `IClassFixture<T>`, a collection, `[ClassData(typeof(T))]`, `@ExtendWith`."""
    names = {heir.simple_name for heir in suite.heirs(type_)}
    for node in _naming(reading, names, type_):
        if node.kind != "NamedType":
            yield node
        elif definitions := attributes_named(node, "CollectionDefinition"):
            yield from _in_collection(reading, node, words_in(definitions[0]))
        else:
            yield from suite.in_class(node)
    # An assembly's attribute belongs to no node, so only the fixture's own file is searched for it.
    if names & _assembly_fixtures(reading, type_.source_doc):
        yield from suite.in_assembly(type_)


def _assembly_fixtures(reading: Reading, path: str | None) -> set[str]:
    def find() -> set[str]:
        if "AssemblyFixture" not in reading.source_text(path):  # far sooner told than by the pattern
            return set()
        return {*_ASSEMBLY_FIXTURE.findall("\n".join(reading.source_lines(path)))}

    return reading.remembered(("assembly fixtures", path), find)


def given_its_data(reading: Reading, suite: Suite, member: Node, owner: Node) -> Iterator[Node]:
    """The tests and classes whose data-source attribute names the member."""
    aliases = [word for provider in attributes_named(member, "DataProvider") for word in words_in(provider)]
    names = {member.simple_name, *_names_in(aliases)}
    takers = [(node, sources) for node in _naming(reading, names, member) if names & (sources := _data_sources(node))]
    if not takers:
        return
    family = suite.family(owner)
    type_names = {each.simple_name for each in family.values()}
    owners = reading.snapshot.owners([node.id for node, _ in takers])
    for node, sources in takers:
        holder = node if node.kind == "NamedType" else owners.get(node.id)
        if (holder and holder.id in family) or sources & type_names:
            yield node


def _in_collection(reading: Reading, definition: Node, names: list[str]) -> Iterator[Node]:
    """The classes of an xUnit collection. Where its name is not known, those of any."""
    for node in _naming(reading, ["Collection"], definition):
        for collection in attributes_named(node, "Collection"):
            if not (words := words_in(collection)) or {definition.simple_name, *names} & {*words}:
                yield node


def _naming(reading: Reading, names: Iterable[str], like: Node) -> list[Node]:
    """The tests and types whose attributes or fixture interfaces hold one of the names."""

    def index() -> dict[str, list[Node]]:
        by_name = defaultdict(list)
        for node in reading.snapshot.all_nodes():
            if node.kind == "NamedType" or is_case(node):
                for name in _names_on(node):
                    by_name[name].append(node)
        return dict(by_name)

    by_name = reading.cached("named for a test framework", index)
    return [node for name in sorted(names) for node in by_name.get(name, ()) if node.language == like.language]


def _names_on(node: Node) -> set[str]:
    names = {*_FIXTURE.findall(node.signature or ""), *_data_sources(node)}
    for attribute in node.attributes:
        names |= {attribute.name, f"{attribute.name}Attribute", *_names_in(words_in(attribute))}
    return names


def _data_sources(node: Node) -> set[str]:
    """The names of the members, and of their types, that give it its data."""
    words = [word for source in attributes_named(node, *DATA_SOURCES) for word in words_in(source)]
    if not words and attributes_named(node, "MethodSource", "FieldSource"):
        return {node.simple_name}  # JUnit then looks for the test's namesake
    return _names_in(words)


def _names_in(words: Iterable[str]) -> set[str]:
    return {name for word in words for name in _NAME.findall(word)}
