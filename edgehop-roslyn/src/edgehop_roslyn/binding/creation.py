"""`new` in all its forms, attributes, initialisers, and calls from one constructor to another.

`new Order(id) { Note = "", Lines = { line } }` (specification 12.8.17) calls a constructor, writes `Note`, reads
`Lines`, and calls `Add` on that. Where no type is written, all of it waits for the expression's target.
"""

from __future__ import annotations

from msgspec.structs import replace

from edgehop_roslyn.binding import calls, conversions, operands, overloads
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.calls import Group, bind_arguments
from edgehop_roslyn.binding.member_access import element_of, member_of
from edgehop_roslyn.binding.operands import Collection, Deferred, Operand, TupleLiteral
from edgehop_roslyn.binding.overloads import Arguments
from edgehop_roslyn.binding.protocols import iterated
from edgehop_roslyn.binding.values import Bound, Value, any_shaped, derived, operand_of, settle, shaped
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.constants import constant
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import UNKNOWN, Member, Type, construct
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code


class _TargetTyped(Deferred):
    """`new(…)`, or the braces that initialise an array."""

    __slots__ = ("_binder", "_code", "_has_shaped_target", "_locals")

    def __init__(self, binder: Binder, code: ir.New | ir.Initializer) -> None:
        self._binder, self._code, self._locals = binder, code, binder.locals
        self._has_shaped_target = False

    def aim(self, is_shaped: bool) -> None:
        self._has_shaped_target = is_shaped

    def settle(self, target: Type | None) -> None:
        binder, code = self._binder, self._code
        created = shaped(known.underlying(target or UNKNOWN), self._has_shaped_target)
        outer, binder.locals = binder.locals, self._locals
        if isinstance(code, ir.New):
            _create(binder, created, code)
        else:
            _fill_array(binder, created, code.items, next(iter(code.offsets), 0))
        binder.locals = outer


def new(binder: Binder, code: ir.New) -> Bound:
    if code.type is None:
        return _TargetTyped(binder, code)
    return _create(binder, binder.scope.resolve(code.type), code)


def array_initializer(binder: Binder, code: ir.Initializer) -> Bound:
    return _TargetTyped(binder, code)


def _create(binder: Binder, created: Value, code: ir.New) -> Value:
    if created.type.kind == "delegate" and len(code.arguments) == 1:
        binder.convert(code.arguments[0], created)
    else:
        created = _call_constructor(binder, created, code.at, code.arguments)
    if code.initializer:
        _initialize(binder, created, code.initializer)
    return created


def _call_constructor(binder: Binder, value: Value, at: int, codes: tuple[Code, ...]) -> Value:
    created, is_shaped = value.type, value.is_shaped
    name = created.definition.name
    is_watched = name in binder.watched
    if not (codes or created.definition.node or is_watched or created.kind == "unknown"):
        return value
    group = Group(name, at, binder.lookup.declared(created, records.CONSTRUCTOR), value)
    matches, arguments = group.resolve(binder, bind_arguments(binder, codes))
    if not codes and created.kind == "struct":  # its own parameterless constructor beats one with defaults
        matches = [found for found in matches if not found.candidate.parameters]
    is_synthesized = not codes or (len(codes) == 1 and arguments.operands[0] is created)
    if created is not UNKNOWN and (matches or created.kind == "unknown" or not is_synthesized):
        is_shaped = group.record(binder, matches)
    calls.conclude(matches, arguments, group.candidates, is_shaped)
    calls.note_conversions(binder, matches, arguments.operands, at, is_shaped)
    if is_watched:
        calls.watch(binder, codes, name, at, created, matches, created, arguments)
    return shaped(created, is_shaped)


def constructor_initializer(binder: Binder, code: ir.Construct) -> Bound:
    if code.base:
        binder.scope.resolve(code.base)
    owner = binder.owner
    created = owner.instance if code.keyword == "this" else next(iter(owner.bases()), UNKNOWN)
    _call_constructor(binder, created, code.at, code.arguments)
    return known.VOID


def imply_construction(binder: Binder, created: Value, at: int) -> None:
    """Call the constructor that takes no arguments, as one does that names no other of its base's."""
    if created.type.definition.node:
        matches = overloads.resolve(binder.lookup.declared(created.type, records.CONSTRUCTOR), Arguments([]))
        calls.record_implied(binder, matches, at, created)


def attribute(binder: Binder, code: ir.Attribute) -> Bound:
    created = attribute_class(binder, code)
    if not created.definition.node:
        binder.run(tuple(map(ir.value_of, code.arguments)))
        return known.VOID
    arguments, assignments = [], []
    for argument in code.arguments:
        if isinstance(argument, ir.Argument) and argument.is_assignment:
            assignments.append(ir.Set(ir.MemberAccess(argument.name or "", argument.at), argument.value))
        else:
            arguments.append(argument)
    _call_constructor(binder, created, code.type.at, tuple(arguments))
    for assignment in assignments:
        _set(binder, created, assignment)
    return known.VOID


def attribute_class(binder: Binder, code: ir.Attribute) -> Type:
    """`[Audit]` means `AuditAttribute`, or else `Audit` if that is an attribute too (specification 22.3)."""
    suffixed = binder.scope.resolve(replace(code.type, name=code.type.name + "Attribute"))
    if suffixed.kind != "unknown":
        return suffixed
    first = len(binder.found)
    plain = binder.scope.resolve(code.type)
    if any(base.definition.name.endswith("Attribute") for base in plain.definition.ancestry().chain):
        return plain
    del binder.found[first:]  # a package's attribute, which a type of the repository's is named like
    return UNKNOWN


def _initialize(binder: Binder, created: Value, initializer: ir.Initializer) -> None:
    for item, at in zip(initializer.items, initializer.offsets, strict=True):
        if type(item) is ir.Set:
            _set(binder, created, item)
        else:
            values = item.items if type(item) is ir.Initializer else (item,)
            _add(binder, created, bind_arguments(binder, values), at)


def _set(binder: Binder, created: Value, item: ir.Set) -> None:
    step, first = item.target, len(binder.found)
    member = element_of(binder, created, step) if isinstance(step, ir.Index) else member_of(binder, created, step)
    target = derived(member.type or UNKNOWN, member)
    if type(item.value) is ir.Initializer:
        _initialize(binder, target, item.value)
    else:
        binder.mark_written(first, step.at, "write")
        binder.convert(item.value, target, step.at)


def _add(binder: Binder, filled: Value, arguments: Arguments, at: int) -> None:
    """An element of a collection initialiser. .NET's `Add` matters only for the targets that it gives."""
    waits = any(isinstance(operand, Deferred) and not operand.is_complete for operand in arguments.operands)
    if waits or _may_call_ours(binder, filled.type, arguments):
        found = calls.implied_call(binder, filled, "Add", 0 if filled.type is UNKNOWN else at, arguments)
        targets = found.targets[-len(arguments.operands) :] if found else [UNKNOWN] * len(arguments.operands)
        for operand, target in zip(arguments.operands, targets, strict=False):
            settle(operand, derived(target, filled))


def _may_call_ours(binder: Binder, filled: Type, arguments: Arguments) -> bool:
    if filled.definition.home is not None or binder.lookup.has_own_extension("Add"):
        return True
    types = (*filled.arguments, *(operand for operand in arguments.operands if isinstance(operand, Type)))
    return any(map(binder.lookup.has_conversion, types))


def copy_with(binder: Binder, code: ir.With) -> Bound:
    copied = binder.value(code.value)
    record = copied.type.definition
    for constructor in record.members(records.CONSTRUCTOR) if record.kind == "class" else ():
        if [parameter.type for parameter in constructor.parameters] == [record.instance]:
            binder.imply(constructor, code.at, copied)
    _initialize(binder, copied, code.initializer)
    return copied


def _fill_array(binder: Binder, array: Value, items: tuple[Code, ...], at: int) -> None:
    element = derived(array.type.arguments[0] if array.type.kind == "array" else UNKNOWN, array)
    for item in _leaves(items):
        binder.convert(item, element, ir.position(item) or at)


def _leaves(items: tuple[Code, ...]) -> list[Code]:
    return [leaf for item in items for leaf in (_leaves(item.items) if type(item) is ir.Initializer else (item,))]


def new_array(binder: Binder, code: ir.NewArray) -> Bound:
    binder.run(code.sizes)
    elements: list[Bound] = []
    if code.type is None:
        elements = [binder.bind(item) for item in _leaves(code.elements)]
        common = operands.common_type(list(map(operand_of, elements))) or UNKNOWN
        array = metadata.array_of(common, code.rank)
        for element in elements:
            settle(element, common)
    else:
        array = binder.scope.resolve(code.type)
        _fill_array(binder, array, code.elements, code.at)
    if code.is_stackalloc and array.kind == "array":
        array = construct(known.SPAN, array.arguments)
    return shaped(array, any_shaped(elements))


def new_anonymous(binder: Binder, code: ir.NewAnonymous) -> Bound:
    values = [binder.value(value) for value in code.values]
    created = construct(metadata.anonymous(code.names), tuple([value.type for value in values]))
    return shaped(created, any_shaped(values))


class _CollectionExpression(Collection):
    """It makes one of the repository's types through that type's builder, or as a collection initialiser would."""

    __slots__ = ("_at", "_binder", "_has_shaped_target")

    def __init__(self, binder: Binder, elements: list[Operand], at: int) -> None:
        super().__init__(elements)
        self._binder, self._at, self._has_shaped_target = binder, at, False

    def aim(self, is_shaped: bool) -> None:
        super().aim(is_shaped)
        self._has_shaped_target = is_shaped

    def settle(self, target: Type | None) -> None:
        super().settle(target)
        binder, created = self._binder, shaped(known.underlying(target or UNKNOWN), self._has_shaped_target)
        definition = created.type.definition
        if not isinstance(definition, SourceDefinition):
            return
        if builder := _builder_method(definition):
            binder.imply(builder, self._at, created)
            return
        imply_construction(binder, created, self._at)
        element = conversions.element_type(created.type) or UNKNOWN
        for given in dict.fromkeys(self.elements):
            calls.implied_call(binder, created, "Add", self._at, Arguments([given.type or element]))


def _builder_method(built: SourceDefinition) -> Member | None:
    """The one that `[CollectionBuilder(typeof(Builder), "Create")]` names."""
    for path, header in built.parts.headers:
        for written in header.attributes:
            match written:
                case ir.Attribute("CollectionBuilder", _, (ir.TypeOperator(_, builder), name)):
                    scope = built.scope(path, header.imports)
                    for method in scope.resolve(builder).definition.members(str(constant(scope, name))):
                        if [parameter.type.definition for parameter in method.parameters] == [known.READ_ONLY_SPAN]:
                            return method
    return None


def collection(binder: Binder, code: ir.Collection) -> Bound:
    return _CollectionExpression(binder, [operand_of(binder.bind(element)) for element in code.elements], code.at)


def spread(binder: Binder, code: ir.Spread) -> Bound:
    return iterated(binder, binder.value(code.value), code.at)


def tuple_of(binder: Binder, code: ir.Tuple) -> Bound:
    elements = [binder.bind(element) for element in code.values]
    return TupleLiteral(list(map(operand_of, elements)), code.names, any_shaped(elements))
