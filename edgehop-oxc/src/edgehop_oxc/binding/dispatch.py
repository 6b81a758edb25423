"""Which members stand in for which, and what a site knows of the object that it calls.

Queries narrow dispatch by a type's bases. TypeScript is structural, so the written ones are not enough:

    class Disk { save() {} }
    function keep(store: Store) { store.save(); }
    keep(new Disk());

The last line converts a Disk to a Store. That makes Store a base of Disk, and `Disk.save` an implementation.
"""

from collections.abc import Sequence

from edgehop import EXACT, SELF, Fragment, Receiver, TypeParameter, TypeRef
from edgehop_oxc import rows as r
from edgehop_oxc.checker import calls, generics, hierarchy, members, relations, symbols, targets
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.targets import Target
from edgehop_oxc.checker.types import (
    ANY,
    Anonymous,
    ArrayOf,
    Instance,
    Literal,
    Primitive,
    Ref,
    Table,
    Type,
    TypeVariable,
    alternatives,
    conjuncts,
    is_unknown,
    is_written_as,
)

_DEPTH = 3  # of type arguments
_MAY_BE_INSTANCE = frozenset((r.Symbol, r.Get, r.New, r.Call, r.Narrowed, r.TypeParameter, r.Await, r.Either))


def node_of(type: Type) -> str | None:
    """The node of the class or interface that a type is an instance of."""
    return type.main.node if isinstance(type, Instance) else None


def type_ref(type: Type, parameters: Sequence[str] = (), depth: int = 0) -> TypeRef:
    """Only a class or an interface is named: any other type may fit whatever has its shape."""
    if isinstance(type, TypeVariable) and type.key in parameters:
        return TypeRef(parameter=parameters.index(type.key))
    node_id = node_of(type)
    if not isinstance(type, Instance) or node_id is None or depth > _DEPTH:
        return TypeRef()
    return TypeRef(node_id, tuple(type_ref(each, parameters, depth + 1) for each in hierarchy.own_arguments(type)))


def receiver(ch: Checker, table: Table, access: r.Get, target: Target) -> Receiver | None:
    """What a member is reached through, if that says more than the member's own type does."""
    owner = table.rows[access.owner]
    if isinstance(owner, r.Super):
        return EXACT
    if isinstance(owner, r.TypeParameter):  # as a value, that is `this`
        return SELF
    type = generics.apparent(ch, ch.type_at(table, access.owner))
    if not isinstance(type, Instance) or not (named := type_ref(type)).name:
        return None
    is_own = target.id.partition(":")[2].startswith(named.name.partition(":")[2] + ".")
    return None if is_own and not any(argument.name for argument in named.arguments) else Receiver(named)


def fitting(ch: Checker, table: Table, expected: Type, literal: int) -> Sequence[Type]:
    """The alternatives of the expected type that an object literal's tags, such as `kind: "a"`, allow."""
    parts = alternatives(generics.apparent(ch, expected))
    row = table.rows[literal]
    if len(parts) < 2 or not isinstance(row, r.Object):
        return parts
    for name, value in zip(row.names, row.values, strict=True):
        if name and isinstance(table.rows[value], (r.Literal, r.Get, r.AsConst)):
            tag = ch.type_at(table, value)
            if isinstance(tag, Literal):
                parts = tuple(part for part in parts if _allows(ch, part, name, tag)) or parts
    return parts


def _allows(ch: Checker, type: Type, name: str, tag: Literal) -> bool:
    each_allowed = map(alternatives, conjuncts(members.property_type(ch, type, name) or ANY))
    return all(tag in allowed or not all(isinstance(each, Literal) for each in allowed) for allowed in each_allowed)


class Hierarchy:
    """Writes the bases of a script's types, and the edges between their members."""

    def __init__(self, checker: Checker, table: Table, out: Fragment) -> None:
        self._ch, self._table, self._out = checker, table, out
        self._converted: set[tuple[Type, Type]] = set()

    def declare(self, declaration: int, line: int) -> None:
        """Report a class or an interface."""
        ch, table = self._ch, self._table
        row = table.at(declaration, r.Structure)
        implemented = row.implemented if isinstance(row, r.Class) else ()
        instance = hierarchy.instance(ch, (Ref(table, declaration),), generics.in_scope(ch, table, row.own_generics))
        if not isinstance(instance, Instance):
            return
        bases, interfaces = hierarchy.bases(ch, instance), [ch.type_at(table, each) for each in implemented]
        if node_id := node_of(instance):
            self._supertypes(node_id, generics.keys_of(table, row.own_generics), (*bases, *interfaces))
        for name in symbols.own_names(ch, table, row.members):
            for base in bases:
                if isinstance(row, r.Interface) or hierarchy.is_class(base) or not isinstance(base, Instance):
                    self._connect("OVERRIDES", instance, base, name)
        for interface in interfaces:
            for name in members.names(ch, interface):
                self._connect("METHOD_IMPLEMENTS", instance, interface, name)
        static = ch.type_at(table, declaration)
        if isinstance(static, Anonymous):
            self._statics(static, node_id, line)

    def _statics(self, static: Anonymous, node_id: str | None, line: int) -> None:
        ch = self._ch
        base, names = (
            hierarchy.base_class(ch, static),
            symbols.own_names(ch, self._table, self._table.at(static.index, r.Class).statics),
        )
        for name in names:
            if name != r.CONSTRUCTOR:
                self._connect("OVERRIDES", static, base, name)
        if node_id and r.CONSTRUCTOR not in names:  # the one that the language supplies calls the base's
            for inherited in targets.member(ch, base, r.CONSTRUCTOR):
                self._out.edge("CALLS", node_id, inherited.id, line, rule="implicit")

    def _supertypes(self, node_id: str, parameters: list[str], bases: Sequence[Type]) -> None:
        parts = (part for base in bases for part in conjuncts(base))
        named = [ref for part in parts if (ref := type_ref(part, parameters)).name]
        # Methods compare their parameters both ways.
        self._out.supertypes(node_id, named, [TypeParameter(key.partition(" ")[0], "both") for key in parameters])

    def _connect(self, type: str, own: Type, other: Type, name: str, rule: str | None = None) -> None:
        for target in targets.member(self._ch, other, name) if name not in r.SIGNATURES else ():
            for member in targets.member(self._ch, own, name):
                if target.id != member.id:
                    through = _through(other) if type == "METHOD_IMPLEMENTS" else None
                    trust = "inferred" if rule else "extracted"
                    self._out.edge(type, member.id, target.id, 0, trust, rule, receiver=through)

    def conform(self, method: str, slot: r.Get) -> None:
        """Report a method of an object literal that must have some type. The slot is its name on that type."""
        wanted = self._ch.type_at(self._table, slot.owner)
        for part in alternatives(wanted):
            if is_written_as(part, r.Object) or is_written_as(part, r.ExternObject):
                continue
            for target in targets.member(self._ch, part, slot.name):
                if target.id != method:
                    self._out.edge("METHOD_IMPLEMENTS", method, target.id, receiver=_through(part))
        if any(is_unknown(part) or _is_of_shape(part) for part in alternatives(wanted)):
            self._out.entry_point(method, "is in an object that is handed to code of no known type")

    def convert_arguments(self, call: r.Invocation, owner: str, line: int) -> None:
        ch, table = self._ch, self._table
        for position, argument in enumerate(call.arguments):
            if type(table.rows[argument]) not in _MAY_BE_INSTANCE:
                continue
            if is_unknown(ch.type_at(table, call.callee)):  # it expects nothing, so spare the typing of its arguments
                return
            sources, record = self._instances(argument), self._record(argument)
            expected = calls.expected_argument(ch, table, call, position) if sources or record else ANY
            self._convert_each(sources, expected)
            if record:
                self._share_properties(record, expected, owner, line)

    def _record(self, value: int) -> Type | None:
        """Its type, if that is an object type or an interface of the repository."""
        type = self._ch.type_at(self._table, value)
        return type if _is_record(type) else None

    def _share_properties(self, given: Type, expected: Type, owner: str, line: int) -> None:
        """A property that is handed over as its namesake in another type may be used as that, and needs its name."""
        ch = self._ch
        if given == expected or not _is_record(expected) or self._as_base(given, expected):
            return
        for name in members.names(ch, expected):
            own, other = ({each.id for each in targets.member(ch, type, name)} for type in (given, expected))
            for node_id in sorted(own | other) if own and other and own.isdisjoint(other) else ():
                if node_id.startswith("Field:"):
                    self._out.edge("USES", owner, node_id, line, "ambiguous", "structural")

    def convert(self, value: int, expected: int) -> None:
        wanted = self._ch.type_at(self._table, expected)
        if not isinstance(wanted, (Primitive, Literal)):
            self._convert_each(self._instances(value), wanted)

    def _instances(self, value: int) -> list[Type]:
        type = generics.apparent(self._ch, self._ch.type_at(self._table, value))
        return [part for part in alternatives(type) if node_of(part.element if isinstance(part, ArrayOf) else part)]

    def _convert_each(self, sources: list[Type], expected: Type) -> None:
        wanted = alternatives(generics.apparent(self._ch, expected))
        for source in sources:
            if source not in wanted:
                related = [each for each in wanted if self._as_base(source, each)]
                for target in related or wanted:
                    self._convert(source, target, 0)

    def _as_base(self, source: Type, target: Type) -> Instance | None:
        return hierarchy.as_base(self._ch, source, target.main.identity) if isinstance(target, Instance) else None

    def _convert(self, source: Type, target: Type, depth: int) -> None:
        if source == target or depth > _DEPTH or (source, target) in self._converted:
            return
        self._converted.add((source, target))
        if isinstance(source, ArrayOf) and isinstance(target, ArrayOf):
            self._convert(source.element, target.element, depth)
        elif isinstance(target, Instance) and (base := self._as_base(source, target)):
            for given, wanted in zip(base.arguments, target.arguments, strict=False):
                self._convert(given, wanted, depth + 1)
        elif (node_id := node_of(source)) and not self._as_base(target, source):  # the reverse is a downcast
            self._adopt(node_id, source, target, is_argument=depth > 0)

    def _adopt(self, node_id: str, source: Type, target: Type, *, is_argument: bool) -> None:
        """Make a type the base of another that has its shape."""
        ch = self._ch
        if not relations.has_members_of(ch, source, target):
            return
        wanted = {name: targets.member(ch, target, name) for name in members.names(ch, target)}
        if not hierarchy.is_class(source):  # an interface's properties run no code
            wanted = {name: found for name, found in wanted.items() if any(each.is_method for each in found)}
        for name in wanted:
            self._connect("METHOD_IMPLEMENTS", source, target, name, "structural")
        if node_of(target) and (wanted or is_argument):
            self._out.supertypes(node_id, [type_ref(target)])


def _is_record(type: Type) -> bool:
    if isinstance(type, Instance):
        return bool(type.main.node) and not hierarchy.is_class(type)
    return isinstance(type, Anonymous) and isinstance(type.row, r.TypeLiteral) and bool(type.table.path)


def _is_of_shape(type: Type) -> bool:
    return isinstance(type, (Instance, Anonymous)) and type.table.is_shape


def _through(interface: Type) -> Receiver | None:
    named = type_ref(interface)
    return Receiver(named) if named.name else None
