"""Circumstantial leads: how a symbol that no code uses may be needed all the same.

Each holds of many symbols, so it is raised only where the answer would otherwise read "nothing uses this".
"""

import re
from collections.abc import Iterable, Iterator
from typing import Final

from edgehop.indexing.file_kinds import is_markup
from edgehop.model import Node
from edgehop.patterns import lazy_pattern
from edgehop.queries.answers import Lead
from edgehop.queries.engine.hierarchy import INTERFACE_FLAVORS, Hierarchy, closure
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import Step, walk
from edgehop.queries.leads.reach import Reach, family_of, modifiers_of
from edgehop.queries.leads.ways_in import marking, telling_attributes, way_in
from edgehop.spelling import spelling_of

_CONTAINS: Final = frozenset(["CONTAINS"])
_MAX_HANDLERS: Final = 60  # a type that more code handles is taken to reach a framework
# Words of code that goes through an object's members, or an enum's values, without naming them.
_REFLECTIVE: Final = lazy_pattern(
    r"[Ss]eriali[sz]|Json|JSON|json|Xml|xml|[Yy]aml|Bson|Csv|[Mm]arshal|[Pp]ickle|[Rr]eflect|Mapper|DbSet|DbContext|Dapper"
    r"|Repository"
    r"|Sql|sql|Bind|Configure<|Options<|[Tt]emplate|DataContext|ItemsSource|GetPropert|GetField|GetMethod|GetMember"
    r"|Activator|Enum\.|valueOf\(|\.values\(\)|getattr|asdict|__dict__|vars\(|Object\.(?:keys|values|entries)"
)
_SET_FROM_OUTSIDE: Final = lazy_pattern(
    r"get;\s*(?:set|init);\s*\}(?!\s*=)"
)  # an automatic property with no initialiser
# Where frameworks and tools look for modules.
_LOADED_BY_PLACE: Final = lazy_pattern(
    r"(?:^|/)(?:pages|app|routes|api|functions|migrations|versions|commands|plugins|templatetags|settings|public|static"
    r"|wwwroot|\.[\w-]+)/|(?:^|[/.])(?:config|conf|conftest|settings|urls|[aw]sgi|apps|middleware|stories|d)\.\w+$"
)
_SHAPE_IS_ENOUGH: Final = ("go", "python", "javascript", "ruby")  # a package can call a method that it never declared
_AUGMENTATION: Final = lazy_pattern(r"\bdeclare\s+(?:global|module)\b")
# The signatures `load: ()` and `Slider.prototype.load = ()`, but not a variable's `load: Loader = ()`.
_PROPERTY_FUNCTION: Final = lazy_pattern(r"[^\s(=]+(?::(?![^(]* = )|\.[\w$]+ =)")
_GLOBAL_OBJECTS: Final = ("window", "globalThis", "self", "global")

_Sign = tuple[str, Node]  # a reason, and the symbol at which to look


def users_of(reading: Reading, node: Node, *, tests: bool = False) -> list[Step]:
    """Each way in which code, by default other than tests, depends directly on a symbol or on what it contains."""
    inside = _inside(reading, node)
    return _users(reading, inside, inside, tests=tests)


def some_users(reading: Reading, node: Node) -> list[Step]:
    """Some of `users_of`, if there are any. Most types have users of their own, which spares reading their members'."""
    return _users(reading, {node.id}, _inside(reading, node), tests=False) or users_of(reading, node)


def _inside(reading: Reading, node: Node) -> set[str]:
    return {node.id, *closure(reading.snapshot, [node.id], "out", _CONTAINS)[node.id]}


def _users(reading: Reading, used: set[str], inside: set[str], *, tests: bool) -> list[Step]:
    found = walk(reading, used, "in", reading.roles.dependencies, 1)
    users = reading.nodes(id_ for id_ in found.steps if id_ not in inside and id_ not in reading.disregarded)
    return [step for step in found.arrivals if step.id in users and (tests or not users[step.id].is_test)]


def unseen_users(reading: Reading, reach: Reach, node: Node) -> Iterator[Lead]:
    for reason, at in _Circumstances(reading, reach, node).signs():
        yield Lead("circumstantial", reason, at.source_doc, at.line, reading.ref(node))


def _is_offered(node: Node) -> bool:
    return bool(way_in(node) or marking(node))


class _Circumstances:
    def __init__(self, reading: Reading, reach: Reach, node: Node) -> None:
        self._reading, self._reach, self._node = reading, reach, node
        self._graph, self._types = reading.snapshot, Hierarchy(reading.snapshot)
        self._owner = self._types.type_of(node.id)

    def signs(self) -> Iterator[_Sign]:
        node = self._node
        if node.kind == "Namespace":
            if node.source_doc and not self._graph.neighbours(node.id, "in", "IMPORTS", "RENDERS"):
                yield "Nothing imports this module, so it may be run or loaded by its path.", node
            return
        if users := some_users(self._reading, node):
            if self._is_used_one_way(users) and self._is_used_one_way(users_of(self._reading, node)):
                yield from self._as_data()
            return
        yield from self._as_type() if node.kind == "NamedType" else self._as_member()
        if family_of(node) == "javascript":
            yield from self._in_script()
        yield from self._through_module()
        yield from self._from_elsewhere()

    def _is_used_one_way(self, users: list[Step]) -> bool:
        return self._is_only_written(users) or self._is_never_written(users)

    def _is_only_written(self, users: list[Step]) -> bool:
        return all(step.edge and step.edge.write_lines and not step.edge.read_lines for step in users)

    def _is_never_written(self, users: list[Step]) -> bool:
        """Whether code reads a value that only something unseen can have put there."""
        node = self._node
        if node.kind != "Property" or any(step.edge and step.edge.write_lines for step in users):
            return False
        declaration = self._reading.source_lines(node.source_doc)[(node.line or 1) - 1 : node.end_line]
        return bool(_SET_FROM_OUTSIDE.search("\n".join(declaration)))

    def _as_type(self) -> Iterator[_Sign]:
        node = self._node
        if outside := self._types.outside_bases(node.id):
            yield f"It derives from {outside[0]} of a package, which may look for such types.", node
        for base in list(self._graph.nodes(self._types.supertypes(node.id)).values())[1:]:
            if _is_offered(base):
                yield f"A framework may find it as it does its base {base.simple_name}.", base
            elif users := self._graph.neighbours(base.id, "in", "USES"):
                yield f"Code names its base {base.simple_name}, and may look for all that derive from it.", users[0]
        if node.is_component or is_markup(node.source_doc or ""):
            yield "A framework may use this component or view by its name or place.", node

    def _as_member(self) -> Iterator[_Sign]:
        node, owner = self._node, self._owner
        for contract in self._graph.nodes(self._types.contracts(node.id)).values():
            declarer = self._types.type_of(contract.id)
            if contract.is_abstract or (declarer and declarer.flavor in INTERFACE_FLAVORS):
                yield f"It implements {self._reading.ref(contract)}, which its type must have.", contract
                break
        is_element = (node.source_doc or "").endswith("xaml")  # a named one, which is there whether or not code uses it
        if is_element or (owner and is_markup(node.source_doc or "") and node.line == owner.line):
            yield "It is made from the markup, for the framework to run.", node
        elif node.flavor == "constructor":
            yield "A constructor may be called by dependency injection or a serialiser, which does not show.", node
        elif node.flavor in ("operator", "destructor", "indexer") or re.fullmatch(r"__\w+__", node.simple_name):
            yield "The language calls it without naming it, which may not show.", node
        elif node.kind in ("Property", "Field", "Event"):
            yield from self._as_data()
        elif owner and self._reach.access(node) != "private":
            yield from self._as_method(owner)
        if owner and self._reach.access(node) != "private" and "const" not in modifiers_of(node):
            if owner.is_component:
                yield "The framework calls a component's lifecycle members and sets its parameters.", node
            elif attributes := telling_attributes(owner):
                yield f"Its type is marked {attributes[0]}, so a framework may go through its members.", owner

    def _as_data(self) -> Iterator[_Sign]:
        node, owner = self._node, self._owner
        if reason := marking(node):
            yield reason, node
        if owner is None:
            return
        if owner.flavor == "enum":
            if handler := self._reflective_handler(owner):
                yield f"A value of {owner.simple_name} may be parsed, cast or stored, and this member with it.", handler
            return
        if family_of(node) == "javascript" and owner.flavor != "class":
            for user in self._graph.neighbours(owner.id, "in", "USES")[:1]:
                yield f"{owner.simple_name} is named in code, where a package's types may go through its members.", user
        elif self._reach.access(node) != "private" and (outside := self._types.outside_bases(owner.id)):
            yield f"Its type derives from {outside[0]} of a package, which may use it.", owner
        is_laid_out = node.kind == "Field" and owner.flavor == "struct" and family_of(node) in ("csharp", "c")
        is_hidden = self._reach.access(node) == "private" and family_of(node) != "java" and not is_laid_out
        if not is_hidden and (handler := self._reflective_handler(owner)):
            yield f"A serialiser, mapper or binder may go through the members of {owner.simple_name}.", handler

    def _as_method(self, owner: Node) -> Iterator[_Sign]:
        if outside := self._types.outside_bases(owner.id):
            yield f"Its type derives from {outside[0]} of a package, which may call it.", owner
        members = [
            each.id for each in self._graph.neighbours(owner.id, "out", "CONTAINS") if each.flavor != "constructor"
        ]
        is_driven = walk(self._reading, members, "in", self._reading.roles.dependencies, 1).steps
        if not is_driven and (
            users := [each for each in users_of(self._reading, owner) if each.edge and each.edge.type == "USES"]
        ):
            yield (
                "Its type is named here, and may be handed to a framework that calls it.",
                self._graph.node(users[0].id),
            )
        elif self._may_be_called_by_shape() and (handler := self._reflective_handler(owner)):
            yield f"A package that is handed a {owner.simple_name} may call it by its name.", handler

    def _may_be_called_by_shape(self) -> bool:
        family = family_of(self._node)
        is_accessor = family == "java" and re.match(r"(?:get|set|is)[A-Z]", self._node.simple_name)
        is_convention = family == "csharp" and self._node.simple_name.startswith("ShouldSerialize")
        return family in _SHAPE_IS_ENOUGH or bool(is_accessor) or is_convention

    def _in_script(self) -> Iterator[_Sign]:
        """In JavaScript, whoever has an object has its functions, and anyone may add to another's object or type."""
        node, segments = self._node, spelling_of(self._node).segments
        if segments[0] in _GLOBAL_OBJECTS:
            yield f"It is put on `{segments[0]}`, where any script or the page may use it.", node
            return
        type_ = self._owner or node
        if type_.flavor == "interface":
            above = self._reading.source_lines(type_.source_doc)[: type_.line]
            if any(map(_AUGMENTATION.search, above)):
                yield f"{type_.simple_name} may add to a type of a package or of the runtime.", type_
        if node.kind not in ("Method", "Property") or len(segments) < 2:
            return
        container = self._graph.owners([node.id]).get(node.id)
        if container is None or container.kind == "NamedType":
            return
        if container.kind == "Field":
            if taker := self._taker_of_whole(container):
                yield f"{container.simple_name} is handed on whole, and what gets it may call this.", taker
            yield from _Circumstances(self._reading, self._reach, container).signs()
        elif node.flavor != "function" or _PROPERTY_FUNCTION.match(node.signature or ""):
            yield "It is a property of an object, and whatever gets that object may call it.", node

    def _taker_of_whole(self, variable: Node) -> Node | None:
        """Code that names a variable other than to call a member: `boot([api])`, and not `api.load()`."""
        name = re.escape(variable.simple_name)
        for edge in self._graph.edges([variable.id], "in", frozenset(["USES"]))[variable.id]:
            source = self._reading.source_lines(edge.source_doc)
            for line in edge.lines:
                calls = re.findall(rf"(?<![\w$]){name}(?![\w$])(\??\.\w+\()?", "".join(source[line - 1 : line]))
                if not calls or not all(calls):  # with none, it goes by another name there
                    return self._graph.node(edge.source)
        return None

    def _through_module(self) -> Iterator[_Sign]:
        """Whoever has a module has all that it exports."""
        node = self._node
        module = self._graph.owners([node.id]).get(node.id)
        if module is None or module.kind != "Namespace" or family_of(node) not in ("javascript", "python"):
            return
        text, name = self._reading.source_text(node.source_doc), re.escape(node.simple_name)
        if holders := self._graph.neighbours(module.id, "in", "USES"):
            yield "Its module is used as a value, so it may be looked up there.", holders[0]
        elif "globals()" in text:
            yield "Its module looks up its own names at run time.", node
        elif not self._graph.neighbours(module.id, "in", "IMPORTS"):
            is_default = node.simple_name == "default" or re.search(rf"\bexport default (?:\w+\*? )*{name}\b", text)
            if is_default or _LOADED_BY_PLACE.search(node.source_doc or ""):
                yield "Nothing imports its module, which a framework or tool may load by its place.", node

    def _from_elsewhere(self) -> Iterator[_Sign]:
        node = self._node
        if any(self._reach.access(each) not in ("public", "protected") for each in self._reach.containers(node)):
            return
        project, target = self._reach.project_of(node), self._reading.graph.branch.target
        if project and project.is_published:
            yield f"It is public in the library {project.name}, which other repositories may use.", node
        elif target != ".":
            yield f"Only {target} is indexed, and it is public.", node

    def _reflective_handler(self, type_: Node) -> Node | None:
        """Code near the type's objects that may go through their members: it is reflective, or a framework's way in."""
        key = "reflective handlers", bool(self._reading.disregarded)
        known: dict[str, Node | None] = self._reading.remembered(key, dict)
        if type_.id not in known:
            known[type_.id] = self._first_reflective_handler(type_)
        return known[type_.id]

    def _first_reflective_handler(self, type_: Node) -> Node | None:
        name = re.escape(type_.simple_name)
        cast = re.compile(rf"\({name}\??\)|<{name}>\(|\(int\)|\b{name}[(\[]")  # or its being handed over as a type
        for count, handler in enumerate(self._handlers(type_)):
            if (
                count == _MAX_HANDLERS
                or (_is_offered(handler) and not handler.is_test)
                or self._types.outside_bases(handler.id)
            ):
                return handler
            text = self._reading.source_text(handler.source_doc)
            if _REFLECTIVE.search(text) or (type_.flavor == "enum" and cast.search(text)):
                return handler
            if handler.kind != "NamedType" and self._leaves_the_source(handler):
                return handler
        return None

    def _leaves_the_source(self, member: Node) -> bool:
        """Whether it makes a call that we cannot follow, to which it may pass anything."""
        crossing = self._graph.edges([member.id], "out", self._reading.roles.crossing)[member.id]
        unbound = self._reading.graph.unbound(sources=[member.id])
        return bool(crossing) or any(row.type in self._reading.roles.calls for row in unbound)

    def _handlers(self, type_: Node) -> Iterator[Node]:
        """The type, its relatives and those that hold one; their users; and whom those call or are called by."""
        seen: set[str] = set()

        def fresh(nodes: Iterable[Node]) -> list[Node]:
            found = [node for node in nodes if node.id not in seen]
            seen.update(node.id for node in found)
            return found

        types, users = fresh([type_]), list[Node]()
        for each in types:
            yield each
            yield from (member for member in self._graph.neighbours(each.id, "out", "CONTAINS") if _is_offered(member))
            types += fresh(
                self._graph.nodes([*self._types.subtypes(each.id), *self._types.supertypes(each.id)]).values()
            )
            for user in fresh(
                self._graph.nodes(step.id for step in users_of(self._reading, each, tests=True)).values()
            ):
                yield user
                users.append(user)
                if user.kind in ("Property", "Field") and (holder := self._types.type_of(user.id)):
                    types += fresh([holder])
        for user in users:
            for direction in ("out", "in"):
                reached = walk(self._reading, [user.id], direction, self._reading.roles.calls, 2).steps
                yield from fresh(self._graph.nodes(reached).values())
