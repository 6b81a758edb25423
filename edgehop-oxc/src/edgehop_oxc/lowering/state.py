"""The state of one script's lowering: the rows so far, the names in scope, and the node that we are in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.lowering.outline import Outline
from edgehop_oxc.lowering.parsing import JAVASCRIPT
from edgehop_oxc.lowering.scripts import Script
from edgehop_oxc.project.paths import RAZOR, is_among_tests, is_named_as_test, is_typings
from edgehop_oxc.rows import Row

ExpressionRule = Callable[["Lowering", Node, int], int]  # takes the row of the expected type, and gives the value's
TypeRule = Callable[["Lowering", Node, int], int]  # takes the role of the names in it
StatementRule = Callable[["Lowering", Node], bool | None]  # True: control does not come out of its end

Rule = TypeVar("Rule")

EXPRESSIONS: dict[str, ExpressionRule] = {}
TYPES: dict[str, TypeRule] = {}
STATEMENTS: dict[str, StatementRule] = {}


def _registrar(rules: dict[str, Rule]) -> Callable[..., Callable[[Rule], Rule]]:
    def for_kinds(*kinds: str) -> Callable[[Rule], Rule]:
        def register(rule: Rule) -> Rule:
            rules.update(dict.fromkeys(kinds, rule))
            return rule

        return register

    return for_kinds


lowers_expression = _registrar(EXPRESSIONS)
lowers_type = _registrar(TYPES)
lowers_statement = _registrar(STATEMENTS)

_CONVERTIBLE = frozenset(("identifier", "member_expression", "new_expression", "call_expression", "this"))

VALUE, TYPE = 1, 2  # the meanings of a name


class Name:
    """A symbol while its declarations are being collected."""

    __slots__ = ("alias", "declarations", "is_container", "is_linked", "members", "row", "text", "values")

    def __init__(self, text: str, row: int) -> None:
        self.text, self.row = text, row
        self.declarations: list[int] = []
        self.is_linked = False  # it may stand for a node, so its mentions are sites
        self.is_container = False  # assigning to a property of it declares one
        self.members: dict[str, Name] | None = None
        self.alias: Name | None = None  # the object that it is another name for
        self.values: list[int] | None = None  # all that is assigned to a variable declared with no type or value


@dataclass(slots=True)
class Function:
    """The function whose body is being lowered."""

    expected: int = 0
    results: list[int] = field(default_factory=list)
    yields: list[int] = field(default_factory=list)
    scope: dict[str, Name] | None = None  # where `var` declares


@dataclass(slots=True)
class Receiver:
    """What `this` and `super` mean."""

    row: int = 0
    name: Name | None = None  # where `this.x = value` declares x
    base: int = 0


Scope = tuple[dict[str, Name], int]


class Lowering:
    def __init__(self, script: Script, outline: Outline, path: str, *, every_name: bool = False) -> None:
        self.script, self.outline = script, outline
        self.is_javascript = script.dialect == JAVASCRIPT
        self.is_typings = is_typings(path)
        self.is_razor = path.lower().endswith(RAZOR)
        self.is_test = is_named_as_test(path) or is_among_tests(path)
        self.has_require = b"require" in script.source
        self.has_var = b"var " in script.source
        self.has_jsdoc = self.is_javascript and b"/**" in script.source
        self.every_name = every_name  # also make sites of the names that only a rename cares about

        self.rows: list[Row] = [(r.NONE, None)]
        self.sites: list[tuple[int, str, int, int]] = []
        self.lambdas: dict[int, tuple[str, int, int]] = {}  # by row: the node that each is in, and its extent
        self.decorators: list[tuple[str, int, int]] = []  # the node, the call and its offset
        self.conversions: list[tuple[int, int]] = []  # a value, and the type that it is given as
        self.strings: dict[int, str] = {}  # the text of each literal, by its offset
        self.unparsed: list[tuple[int, int]] = []  # the extents of the statements that hold a syntax error
        self.hooks: list[tuple[str, str]] = []  # the nodes that a framework calls, and why
        self.published: dict[int, str] = {}  # rows that are entries of their own, once another entry needs them
        self.roots: list[tuple[str, int]] = []  # rows that are entries in any case
        self._interned: dict[Row, int] = {}

        self.names: dict[int, Name] = {}  # by row
        self.values: dict[str, Name] = {}
        self.types: dict[str, Name] = {}
        self.scope: dict[str, Name] = {}
        self.file_scope = self.scope
        self._shadowed: list[tuple[dict[str, Name], str, Name | None]] = []
        self.global_object = self.new_name("globalThis")
        self.global_object.is_container = True
        self.module_object = Name("exports", self.intern((r.IMPORT, ("", r.REQUIRED))))
        self.module_object.is_container = True
        self.exports: dict[str, int] = {}
        self.export_sources: list[int] = []
        self.is_module = script.is_module
        self.is_ambient = self.is_typings
        self.declares_globals = False
        self.global_scope: dict[str, Name] = {}  # that of the `declare global` that we are in

        self.owner = outline.module_id
        self.prefix = ""  # of the ids declared here
        self.at_top = True  # variables here are nodes
        self.statement_start = 0  # where the doc comment of what is being declared ends
        self.held = 0  # the syntax id of the function, class or object that the current declaration names
        self.held_as: Name | None = None  # the name that it gets
        self.held_receiver: tuple[int, Receiver | None] = (0, None)  # a function's syntax id, and its `this`
        self.option_literals: dict[int, tuple[int, str | None]] = {}  # by syntax id: Vue's instance, and the section
        self.component = 0  # the instance of the file's Vue component, if that is made of options
        self.implicit = 0  # in a template, the object whose members its free names are
        self.function = Function()
        self.receiver = Receiver()
        self.generics = self.intern((r.LIST, None))
        self.lowered_ahead: dict[int, int] = {}  # the rows of calls, by syntax id
        self.saved: set[int] = set()  # the sites that are all of a variable's value, as in `const old = a.f`

        self.narrowed: dict[int, int] = {}  # from a reference to what is known of it here; replaced, never changed
        self.origins: dict[int, int] = {}  # back from those
        self.assigned: list[int] = []  # the references assigned so far

    def expression(self, node: Node | None, expected: int = 0) -> int:
        if node is None:
            return 0
        kind = node.type
        value = EXPRESSIONS.get(kind, within)(self, node, expected)
        if expected and kind in _CONVERTIBLE:
            self.conversions.append((value, expected))
        return value

    def imply(self, member: str, value: int, node: Node) -> None:
        """Note that the language calls a member of the value here, without naming it."""
        if value:
            self.site(r.IMPLIED, self.intern((r.GET, member, value)), node)

    def type(self, node: Node | None, role: int) -> int:
        rule = TYPES.get(node.type) if node else None
        return rule(self, node, role) if rule and node else 0

    def statement(self, node: Node | None) -> bool:
        if node is None:
            return False
        rule = STATEMENTS.get(node.type)
        if rule:
            return bool(rule(self, node))
        self.expression(node)
        return False

    def decorate(self, decorator: Node) -> None:
        self.decorators.append((self.owner, self.expression(decorator), decorator.start_byte))

    def add(self, row: Row) -> int:
        self.rows.append(row)
        return len(self.rows) - 1

    def reserve(self) -> int:
        """A row to fill in once its children, which may refer to it, are known."""
        self.rows.append(self.rows[0])
        return len(self.rows) - 1

    def intern(self, row: Row) -> int:
        known = self._interned.get(row)
        if known is None:
            known = self._interned[row] = len(self.rows)
            self.rows.append(row)
        return known

    def listing(self, items: list[int]) -> int:
        return self.intern((r.LIST, None, *items))

    def either(self, alternatives: list[int]) -> int:
        distinct = list(dict.fromkeys(alternatives))
        return distinct[0] if len(distinct) == 1 else self.intern((r.EITHER, None, *distinct))

    def primitive(self, name: str) -> int:
        return self.intern((r.PRIMITIVE, name))

    def name_of(self, index: int) -> str:
        """The last name in a reference."""
        name, row = self.names.get(index), self.rows[index]
        return name.text if name else row[1] if row[0] in (r.GET, r.GLOBAL) else ""

    def members(self, members: dict[str, int]) -> int:
        return self.add((r.MEMBERS, {name: position for position, name in enumerate(members)}, *members.values()))

    def site(self, role: int, row: int, node: Node) -> None:
        self.sites.append((role, self.owner, row, node.start_byte + (node.type == "string")))

    def spelled(self, row: int, node: Node, role: int = r.SPELLED) -> None:
        if self.every_name:
            self.site(role, row, node)

    def declare_node(self, kind: str, flavor: str, name: Node, extent: Node, text: str) -> str:
        """Add a node to the graph, inside the current one, and give its id."""
        node_id = self.outline.add(
            kind, flavor, self.prefix + text, text, self.owner, name, extent, self.statement_start
        )
        self.spelled_declaration(node_id, name)
        return node_id

    def spelled_declaration(self, node_id: str, name: Node) -> None:
        if self.every_name:
            self.sites.append((r.DECLARED, node_id, 0, name.start_byte + (name.type == "string")))

    def linked(self, node_id: str | None) -> str | None:
        """The id for a row to carry: typings describe code, but are not in the graph."""
        return None if self.is_typings else node_id

    def new_name(self, text: str) -> Name:
        name = Name(text, len(self.rows))
        self.rows.append(self.rows[0])
        self.names[name.row] = name
        return name

    def member_of(self, container: Name, text: str) -> Name:
        if container.members is None:
            container.members = {}
        member = container.members.get(text)
        if member is None:
            member = container.members[text] = self.new_name(text)
            member.is_container = text == "prototype"
        return member

    def declare(self, text: str, meanings: int = VALUE, *, linked: bool = False) -> Name:
        """The name as the innermost scope declares it."""
        name = self.scope.get(text)
        if name is None:
            name = self.scope[text] = self.new_name(text)
        if linked:
            name.is_linked = True
        if meanings & VALUE:
            self._shadowed.append((self.values, text, self.values.get(text)))
            self.values[text] = name
        if meanings & TYPE:
            self._shadowed.append((self.types, text, self.types.get(text)))
            self.types[text] = name
        return name

    def open_scope(self) -> Scope:
        outer, self.scope = self.scope, {}
        return outer, len(self._shadowed)

    def close_scope(self, outer: Scope) -> None:
        self.scope, mark = outer
        while len(self._shadowed) > mark:
            visible, text, previous = self._shadowed.pop()
            if previous is None:
                del visible[text]
            else:
                visible[text] = previous

    def finish_names(self) -> None:
        """Write the row of each symbol, now that nothing more can be declared or assigned."""
        for row, name in self.names.items():
            if name.members:
                members = self.members({text: member.row for text, member in name.members.items()})
                name.declarations.append(self.add((r.NAMESPACE, (None, True), members)))
            if name.values:
                for at in (at for at in name.declarations if self.rows[at][0] == r.VARIABLE):
                    self.rows[at] = (*self.rows[at][:3], self.either(name.values))
            if len(name.declarations) > 1:
                self._merge_interfaces(name.declarations)
            self.rows[row] = (r.SYMBOL, name.text, *name.declarations)

    def _merge_interfaces(self, declarations: list[int]) -> None:
        """An interface adds its members to the class of the same name."""
        interfaces = [at for at in declarations if self.rows[at][0] == r.INTERFACE]
        for at in declarations if interfaces else ():
            if (row := self.rows[at])[0] == r.CLASS:
                self.rows[at] = (*row[:6], self.listing(interfaces), *row[7:])


def within(cx: Lowering, node: Node, expected: int) -> int:
    """For syntax with no rule of its own, such as a piece that did not parse: whatever is inside still counts."""
    for child in node.named_children:
        cx.statement(child)
    return 0
