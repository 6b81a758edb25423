"""The edges that a site makes: one rule for each role.

For `cart.add(item)`, the site "invoked" finds the method `Cart.add`, and links CALLS to it. If `add` is a field, it
links USES, and asks whether the field's type is that of some one function. If nothing is known of `cart`, it owns up by
name.
"""

import typing
from collections.abc import Callable, Sequence
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from edgehop import Receiver
from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.binding import dispatch, handed
from edgehop_oxc.body import Role
from edgehop_oxc.checker import generics, hierarchy, members, signatures, symbols, targets
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.targets import Target
from edgehop_oxc.checker.types import (
    ANY,
    GLOBAL_OBJECT,
    OBJECT,
    PACKAGE,
    Anonymous,
    ArrayOf,
    Assumed,
    Instance,
    Intersection,
    Literal,
    Primitive,
    Table,
    Type,
    alternatives,
    conjuncts,
)
from edgehop_oxc.project.resolution import is_missing

Access = typing.Literal["read", "write", "both"]

_FALLBACKS = {r.ASYNC_ITERATOR: r.ITERATOR, "[Symbol.asyncDispose]": "[Symbol.dispose]"}
_FUNCTION_METHODS = ("call", "apply", "bind")
_COMPUTED_KEYS = 200  # members that one `a[key]` may mean


class Link(Struct, frozen=True, gc=False):
    """An edge from whichever node a site is in. The target of an unbound one is its name."""

    type: str
    target: str
    trust: str = "extracted"
    rule: str | None = None
    receiver: Receiver | None = None
    is_bound: bool = True


class Linker:
    """Serves one script."""

    def __init__(self, checker: Checker, table: Table) -> None:
        self._ch, self._table = checker, table
        self.functions: dict[int, str | None] = {}  # for each callee that was linked, the function that it names
        self._known: dict[tuple[Role, int], list[Link]] = {}
        self._fitting: dict[tuple[int, int], Sequence[Type] | Assumed[Sequence[Type]]] = {}  # for all keys of a literal

    def release(self) -> None:
        """Let go of any table of its own."""

    def links(self, role: Role, index: int) -> Sequence[Link]:
        """The row of a call is its callee."""
        rule = RULES[role]
        if rule is None:
            return ()
        links = self._known.get((role, index))
        if links is None:
            found = self._ch.weigh(rule, self, index)
            links = self._known[role, index] = self._assumed(index, found.value) if type(found) is Assumed else found
        return links

    def _assumed(self, index: int, links: list[Link]) -> list[Link]:
        """Mark what rests on a package's shape. A name may be certain though its type is not, as a signal's is."""
        named = self._ch.weigh(targets.named, self._ch, self._table, index) if links else []
        certain = () if isinstance(named, Assumed) else {target.id for target in named}
        return [
            link
            if link.rule or not link.is_bound or link.target in certain
            else replace(link, trust="inferred", rule="package-shape")
            for link in links
        ]

    def _values(self, index: int) -> list[Target]:
        found = targets.named(self._ch, self._table, index)
        return found and [target for target in found if target.is_value]

    def _to(self, type: str, index: int, found: list[Target]) -> list[Link]:
        """Several scripts may each declare a global. Then this file's own wins, and else any may be meant."""
        if not found:
            return []
        row = self._table.rows[index]
        if isinstance(row, r.Get) and self._may_be_hidden(index, row):
            return [Link(type, target.id, "ambiguous", "unknown-mixin") for target in found]
        if len(found) > 1 and len({target.path for target in found if target.is_value}) > 1 and self._is_global(row):
            own = [target for target in found if target.path == self._table.path]
            if not own:
                return [Link(type, target.id, "ambiguous", "global-name") for target in found]
            found = own
        if isinstance(row, r.Global) and keys.is_selected(row.name):
            return [Link(type, target.id, "inferred", "selector") for target in found]
        if not isinstance(row, r.Get):
            return [Link(type, target.id) for target in found]
        return [Link(type, each.id, receiver=dispatch.receiver(self._ch, self._table, row, each)) for each in found]

    def _may_be_hidden(self, index: int, access: r.Get) -> bool:
        """`Object.assign(unknown, { a: f }).a` is f, unless the part that we cannot see has a say."""
        receiver = self._ch.type_at(self._table, access.owner)
        if not isinstance(receiver, Intersection) or ANY not in receiver.parts:
            return False
        declared = (ref.row for ref in symbols.declarations(self._ch, self._table, index))
        return any(isinstance(row, r.Variable) and row.sort == "held" for row in declared)

    def _is_global(self, row: r.Row) -> bool:
        while isinstance(row, r.Get):
            row = self._table.rows[row.owner]
        return isinstance(row, r.Global)

    def _uses(self, index: int, found: list[Target]) -> list[Link]:
        return self._to("USES", index, [target for target in found if not target.is_method])

    def read(self, index: int) -> list[Link]:
        found = self._values(index)
        if not found:
            return self._unbound_access(index)
        return self._to("CALLS", index, found) if found[0].sort == "computed" else self._uses(index, found)

    def _unbound_access(self, index: int) -> list[Link]:
        row = self._table.rows[index]
        if not isinstance(row, r.Get) or row.name in _FUNCTION_METHODS or row.name == "prototype":
            return []
        owner = generics.apparent(self._ch, self._ch.type_at(self._table, row.owner))
        is_open = any(each is ANY or each is OBJECT for part in alternatives(owner) for each in conjuncts(part))
        if is_open and not members.declarations_of(self._ch, owner, row.name):
            return [Link("USES", row.name, is_bound=False)]
        return []

    def filled(self, index: int) -> list[Link]:
        """Of a union, only the alternatives count that the literal's tags allow."""
        ch, table, key = self._ch, self._table, self._table.at(index, r.Key)
        expected = ch.type_at(table, key.expected)
        if isinstance(expected, Primitive) and expected is not GLOBAL_OBJECT:
            return []
        if (key.expected, key.literal) not in self._fitting:
            self._fitting[key.expected, key.literal] = ch.weigh(dispatch.fitting, ch, table, expected, key.literal)
        fitting = ch.accept(self._fitting[key.expected, key.literal])
        found = (target.id for part in fitting for target in targets.member(ch, part, key.name) if not target.is_method)
        return [Link("USES", node_id) for node_id in dict.fromkeys(found)]

    def implied(self, index: int) -> list[Link]:
        ch, table, access = self._ch, self._table, self._table.at(index, r.Get)
        type, name = ch.type_at(table, access.owner), access.name
        if isinstance(type, (Primitive, Literal, ArrayOf)):
            return []
        if name == "toString" and targets.member(ch, type, "[Symbol.toPrimitive]"):
            name = "[Symbol.toPrimitive]"
        if name in _FALLBACKS and not targets.member(ch, type, name):
            name = _FALLBACKS[name]
        found = targets.member(ch, type, name)
        links = [
            Link("CALLS", each.id, rule="implicit", receiver=dispatch.receiver(ch, table, access, each))
            for each in found
        ]
        if found and name in (r.ITERATOR, r.ASYNC_ITERATOR):
            for signature in signatures.of(ch, members.property_type(ch, type, name) or ANY):
                steps = (targets.member(ch, signatures.result(ch, signature), step) for step in ("next", "return"))
                links += [Link("CALLS", each.id, rule="implicit") for step in steps for each in step]
        return links

    def computed_key(self, index: int) -> list[Link]:
        """`a[key]` may be any member that the key's type allows."""
        ch, table, access = self._ch, self._table, self._table.at(index, r.Index)
        type = ch.type_at(table, access.owner)
        if isinstance(type, (Primitive, Literal, ArrayOf)) or symbols.constant_key(ch, table, access):
            return []
        allowed = alternatives(generics.apparent(ch, ch.type_at(table, access.key)))
        names = [str(each.value) for each in allowed if isinstance(each, Literal)]
        return self._any_of(type, names if len(names) == len(allowed) else members.names(ch, type))

    def _any_of(self, type: Type, names: Sequence[str]) -> list[Link]:
        plain = (name for name in names[:_COMPUTED_KEYS] if name not in r.SIGNATURES)
        found = (target for name in plain for target in targets.member(self._ch, type, name))
        return [Link("USES", target.id, "ambiguous", "computed-key") for target in found]

    def passed(self, index: int) -> list[Link]:
        found = self._values(index)
        if not found:
            return self._unbound_access(index)
        links = self._to("CALLS", index, [target for target in found if target.is_method]) + self._uses(index, found)
        if isinstance(found[0].declaration, r.Enum):  # as in `Object.values(Stage)`
            enum = self._ch.type_at(self._table, index)
            links += self._any_of(enum, members.names(self._ch, enum))
        return links

    def invoked(self, index: int) -> list[Link]:
        found = self._values(index)
        self.functions[index] = next((target.id for target in found if target.is_method), None)
        called = [target for target in found if target.is_method or target.is_variable]
        used = self._to("USES", index, [target for target in found if target not in called])
        return used + (self._to("CALLS", index, called) or self._indirect("CALLS", index))

    def constructed(self, index: int) -> list[Link]:
        type, found = self._ch.type_at(self._table, index), self._values(index)
        links = self._uses(index, found)
        called = [target for target in found if target.is_method] + targets.member(self._ch, type, r.CONSTRUCTOR)
        if not called and not hierarchy.class_of(type):
            return links + self._indirect("CALLS", index)
        return links + self._to("CALLS", index, called)

    def rendered(self, index: int) -> list[Link]:
        links = self._to("RENDERS", index, self._values(index)) or self._indirect("RENDERS", index)
        wrapped = dict.fromkeys(target.id for target in handed.wrapped_components(self._ch, self._table, index))
        links = [link for link in links if link.trust != "ambiguous" or link.target not in wrapped]
        known = {link.target for link in links}
        return links + [Link("RENDERS", each, "inferred", "wrapped-component") for each in wrapped if each not in known]

    def _indirect(self, type: str, index: int) -> list[Link]:
        """A call through a variable or a property, whose type may still tell which function it holds."""
        ch, table, row = self._ch, self._table, self._table.rows[index]
        if not isinstance(row, (r.Symbol, r.Get, r.Global, r.Narrowed, r.Either)):
            return []
        declarations = symbols.declarations(ch, table, index)
        if declarations and not declarations[0].table.path:  # built in
            return []
        held = ch.type_at(table, index)
        found = targets.by_signature(ch, held)
        if type == "CALLS" and isinstance(ch.weigh(ch.type_at, table, index), Assumed):
            provided = handed.provided_functions(ch, table, index)
            if provided:
                return [
                    Link(type, each.id, "ambiguous" if len(provided) > 1 else "inferred", "provided")
                    for each in provided
                ]
        if not found:
            is_foreign = isinstance(held, Instance) and held.table.is_shape  # such as a signal
            return self._unbound_call(row, held) if type == "CALLS" and not is_foreign else []
        is_sure = len(found) == 1 and all(_is_typed_slot(ref.row) for ref in declarations)
        is_sure = is_sure and isinstance(row, (r.Symbol, r.Get, r.Global)) and found[0].is_named(row.name)
        return [Link(type, target.id, "inferred" if is_sure else "ambiguous", "function-type") for target in found]

    def _unbound_call(self, callee: r.Row, type: Type) -> list[Link]:
        """Own up to a call, unless it cannot be of anything in the repository by that name."""
        ch, table = self._ch, self._table
        if isinstance(callee, r.Get):
            receivers = alternatives(generics.apparent(ch, ch.type_at(table, callee.owner)))
            is_open = callee.name not in _FUNCTION_METHODS and any(map(_may_be_ours, receivers))
        elif isinstance(callee, r.Symbol):  # whoever passes a function to a parameter has the edge to it
            declared = (table.rows[each] for each in callee.declarations)
            is_parameter = all(isinstance(row, r.Variable) and row.sort == "parameter" for row in declared)
            is_open = type is not PACKAGE and not is_parameter
        else:
            return []
        return [Link("CALLS", callee.name, is_bound=False)] if is_open else []

    def types(self, type: str, index: int) -> list[Link]:
        named = targets.named(self._ch, self._table, index)
        return self._to(type, index, [target for target in named if target.is_type or target.sort == "enum member"])

    def supertype(self, type: str, index: int) -> list[Link]:
        named = targets.named(self._ch, self._table, index)
        found = sorted((target for target in named if target.is_type), key=lambda target: not target.is_value)
        if not found:
            return self.read(index)
        return [Link(type, found[0].id)]  # merged declarations count once

    def imported(self, index: int) -> list[Link]:
        ch, path, row = self._ch, self._table.path, self._table.at(index, r.Import)
        module = symbols.module_of(ch, path, row.specifier, row.name)
        if module is None:
            return [Link("IMPORTS", row.specifier, is_bound=False)] if is_missing(ch.index, path, row.specifier) else []
        node_id = symbols.implementation(ch, module).at(1, r.Module).node
        return [Link("IMPORTS", node_id)] if node_id else []


RULES: Final[dict[Role, Callable[[Linker, int], list[Link]] | None]] = {
    "invoked": Linker.invoked,
    "constructed": Linker.constructed,
    "rendered": Linker.rendered,
    "passed": Linker.passed,
    "read": Linker.read,
    "written": Linker.read,
    "updated": Linker.read,
    "filled": Linker.filled,
    "implied": Linker.implied,
    "computed key": Linker.computed_key,
    "body type": lambda linker, index: linker.types("USES", index),
    "signature type": lambda linker, index: linker.types("REFERENCES", index),
    "extended": lambda linker, index: linker.supertype("INHERITS", index),
    "implemented": lambda linker, index: linker.supertype("IMPLEMENTS", index),
    "imported": Linker.imported,
    # These are for the hierarchy, for frameworks and for renaming.
    "derived": None,
    "conformed": None,
    "stored": None,
    "shown": None,
    "spelled": None,
    "exported": None,
    "shorthand key": None,
    "shorthand value": None,
    "declared": None,
    "shorthand declared": None,
}


def _is_typed_slot(declaration: r.Row) -> bool:
    if not isinstance(declaration, r.Variable):
        return False
    if declaration.sort == "field":
        return bool(declaration.annotation or declaration.node)
    return declaration.sort in ("picked", "optional", "forward")


def _may_be_ours(receiver: Type) -> bool:
    if isinstance(receiver, (Primitive, Literal)):
        return receiver in (ANY, OBJECT, GLOBAL_OBJECT)
    if isinstance(receiver, (Instance, Anonymous)):
        return bool(receiver.table.path)
    return not isinstance(receiver, ArrayOf)
