"""The state of one script's lowering: the rows so far, the names in scope, and the node that we are in."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.body import Conversion, Decorator, Lambda, Role, Site
from edgehop_oxc.lowering.nodes import Nodes
from edgehop_oxc.lowering.parsing import JAVASCRIPT
from edgehop_oxc.lowering.scripts import Code
from edgehop_oxc.project.paths import RAZOR, is_among_tests, is_in_package, is_named_as_test, is_typings

ExpressionRule = Callable[["Lowering", Node, int], int]  # takes the row of the expected type, and gives the value's
TypeRule = Callable[["Lowering", Node, Role], int]  # takes the role of the names in it
StatementRule = Callable[["Lowering", Node], bool | None]  # True: control does not come out of its end

VALUE, TYPE = 1, 2  # the meanings of a name
DEEPEST: Final = 900  # of syntax within syntax; the stack holds no more
_CONVERTIBLE = frozenset(("identifier", "member_expression", "new_expression", "call_expression", "this"))


class Rules(NamedTuple):
    """By the kind of a syntax node. Rules reach each other through these, and not by importing each other."""

    expressions: Mapping[str, ExpressionRule]
    types: Mapping[str, TypeRule]
    statements: Mapping[str, StatementRule]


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
class Returns:
    """What the function whose body is being lowered gives back."""

    expected: int = 0
    results: list[int] = field(default_factory=list)
    yields: list[int] = field(default_factory=list)
    scope: dict[str, Name] | None = None  # where `var` declares


@dataclass(slots=True)
class This:
    """What `this` and `super` mean."""

    row: int = 0
    name: Name | None = None  # where `this.x = value` declares x
    base: int = 0


Scope = tuple[dict[str, Name], int]


class Lowering:
    def __init__(self, code: Code, nodes: Nodes, path: str, rules: Rules, *, every_name: bool = False) -> None:
        self.code, self.nodes = code, nodes
        self._expressions, self._types, self._statements = rules
        self.is_javascript = code.dialect == JAVASCRIPT
        self.is_typings = is_typings(path)
        self.is_installed = is_in_package(path)
        self.is_razor = path.lower().endswith(RAZOR)
        self.is_test = is_named_as_test(path) or is_among_tests(path)
        self.has_require = b"require" in code.source
        self.has_store = b"zustand" in code.source
        self.has_var = b"var " in code.source
        self.has_jsdoc = self.is_javascript and b"/**" in code.source
        self.every_name = every_name  # also make sites of the names that only a rename cares about

        self.rows: list[r.Stored] = [r.NOTHING]
        self.sites: list[Site] = []
        self.lambdas: dict[int, Lambda] = {}  # by row
        self.decorators: list[Decorator] = []
        self.conversions: list[Conversion] = []
        self.strings: dict[int, str] = {}  # the text of each literal, by its offset
        self.unparsed: list[tuple[int, int]] = []  # the extents of the statements that hold a syntax error
        self.too_deep: list[tuple[int, int]] = []  # the extents of what was left unread
        self.hooks: dict[str, str] = {}  # the nodes that a framework calls, and why
        self.published: dict[int, str] = {}  # rows that are entries of their own, once another entry needs them
        self.roots: list[tuple[str, int]] = []  # rows that are entries in any case
        self._interned: dict[r.Stored, int] = {}

        self.names: dict[int, Name] = {}  # by row
        self.values: dict[str, Name] = {}
        self.types: dict[str, Name] = {}
        self.scope: dict[str, Name] = {}
        self.file_scope = self.scope
        self._shadowed: list[tuple[dict[str, Name], str, Name | None]] = []
        self.global_object = self.new_name("globalThis")
        self.global_object.is_container = True
        self.module_object = Name("exports", self.intern(r.Import("", r.REQUIRED)))
        self.module_object.is_container = True
        self.exports: dict[str, int] = {}
        self.export_sources: list[str] = []
        self.is_module = code.is_module
        self.is_ambient = self.is_typings
        self.declares_globals = False
        self.global_scope: dict[str, Name] = {}  # that of the `declare global` that we are in

        self.depth = 0
        self.owner = nodes.module_id
        self.prefix = ""  # of the ids declared here
        self.at_top = True  # variables here are nodes
        self.statement_start = 0  # where the doc comment of what is being declared ends
        self.held = 0  # the syntax id of the function, class or object that the current declaration names
        self.held_as: Name | None = None  # the name that it gets
        self.held_receiver: tuple[int, This | None] = (0, None)  # a function's syntax id, and its `this`
        self.option_literals: dict[int, tuple[int, str | None]] = {}  # by syntax id: Vue's instance, and the section
        self.component = 0  # the instance of the file's Vue component, if that is made of options
        self.exposed = 0  # what it gives to `defineExpose`
        self.store_literals: dict[int, int] = {}  # by syntax id: the type of a store's state, if that is written
        self.implicit = 0  # in a template, the object whose members its free names are
        self.returns = Returns()
        self.this = This()
        self.generics: tuple[int, ...] = ()  # the type parameters in scope
        self.lowered_ahead: dict[int, int] = {}  # the rows of calls, by syntax id
        self.saved: set[int] = set()  # the sites that are all of a variable's value, as in `const old = a.f`

        self.narrowed: dict[int, int] = {}  # from a reference to what is known of it here; replaced, never changed
        self.origins: dict[int, int] = {}  # back from those
        self.assigned: list[int] = []  # the references assigned so far

    def expression(self, node: Node | None, expected: int = 0) -> int:
        if node is None:
            return 0
        kind, depth = node.type, self.depth
        if depth > DEEPEST:
            return self.give_up(node)
        self.depth = depth + 1
        value = self._expressions.get(kind, within)(self, node, expected)
        self.depth = depth
        if expected and kind in _CONVERTIBLE:
            self.conversions.append(Conversion(value, expected))
        return value

    def type(self, node: Node | None, role: Role) -> int:
        rule = self._types.get(node.type) if node else None
        if node is None or rule is None:
            return 0
        if self.depth > DEEPEST:
            return self.give_up(node)
        self.depth += 1
        row = rule(self, node, role)
        self.depth -= 1
        return row

    def statement(self, node: Node | None) -> bool:
        """Gives whether control does not come out of its end."""
        if node is None:
            return False
        rule, depth = self._statements.get(node.type), self.depth
        if rule is None or depth > DEEPEST:
            self.expression(node)
            return False
        self.depth = depth + 1
        exits = rule(self, node)
        self.depth = depth
        return bool(exits)

    def give_up(self, node: Node) -> int:
        self.too_deep.append((node.start_byte, node.end_byte))
        return 0

    def imply(self, member: str, value: int, node: Node) -> None:
        """Note that the language calls a member of the value here, without naming it."""
        if value:
            self.site("implied", self.intern(r.Get(member, value)), node)

    def decorate(self, decorator: Node) -> None:
        self.decorators.append(Decorator(self.owner, self.expression(decorator)))

    def add(self, row: r.Stored) -> int:
        self.rows.append(row)
        return len(self.rows) - 1

    def reserve(self) -> int:
        """A row to fill in once its children, which may refer to it, are known."""
        self.rows.append(r.NOTHING)
        return len(self.rows) - 1

    def intern(self, row: r.Stored) -> int:
        rows = self.rows
        index = self._interned.setdefault(row, len(rows))
        if index == len(rows):
            rows.append(row)
        return index

    def either(self, alternatives: list[int]) -> int:
        distinct = tuple(dict.fromkeys(alternatives))
        return distinct[0] if len(distinct) == 1 else self.intern(r.Either(distinct))

    def primitive(self, name: str) -> int:
        return self.intern(r.Primitive(name))

    def name_of(self, index: int) -> str:
        """The last name in a reference."""
        if name := self.names.get(index):
            return name.text
        row = self.rows[index]
        return row.name if isinstance(row, (r.Get, r.Global)) else ""

    def node_of(self, declaration: int) -> str | None:
        row = self.rows[declaration]
        return row.node if isinstance(row, r.Declaration) else None

    def members(self, members: dict[str, int]) -> int:
        return self.add(r.Members(dict(members)))

    def site(self, role: Role, row: int, node: Node) -> None:
        self.sites.append(Site(role, self.owner, row, node.start_byte + (node.type == "string")))

    def spelled(self, row: int, node: Node, role: Role = "spelled") -> None:
        if self.every_name:
            self.site(role, row, node)

    def declare_node(self, kind: str, flavor: str, name: Node, extent: Node, text: str) -> str:
        """Add a node to the graph, inside the current one, and give its id."""
        node_id = self.nodes.add(kind, flavor, self.prefix + text, text, self.owner, name, extent, self.statement_start)
        self.spelled_declaration(node_id, name)
        return node_id

    def spelled_declaration(self, node_id: str, name: Node) -> None:
        if self.every_name:
            self.sites.append(Site("declared", node_id, 0, name.start_byte + (name.type == "string")))

    def linked(self, node_id: str | None) -> str | None:
        """The id for a row to carry: typings describe code, but are not in the graph. A package's ids name it."""
        return None if self.is_typings and not self.is_installed else node_id

    def new_name(self, text: str) -> Name:
        name = Name(text, len(self.rows))
        self.rows.append(r.NOTHING)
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
                name.declarations.append(self.add(r.Namespace(members, is_assigned=True)))
            for at in name.declarations if name.values else ():
                if isinstance(variable := self.rows[at], r.Variable):
                    self.rows[at] = replace(variable, value=self.either(name.values or []))
            if len(name.declarations) > 1:
                self._merge_interfaces(name.declarations)
            self.rows[row] = r.Symbol(name.text, tuple(name.declarations))

    def _merge_interfaces(self, declarations: list[int]) -> None:
        """An interface adds its members to the class of the same name."""
        interfaces = tuple(at for at in declarations if isinstance(self.rows[at], r.Interface))
        for at in declarations if interfaces else ():
            if isinstance(row := self.rows[at], r.Class):
                self.rows[at] = replace(row, merged=interfaces)


def within(cx: Lowering, node: Node, expected: int) -> int:
    """For syntax with no rule of its own, such as a piece that did not parse: whatever is inside still counts."""
    for child in node.named_children:
        cx.statement(child)
    return 0
