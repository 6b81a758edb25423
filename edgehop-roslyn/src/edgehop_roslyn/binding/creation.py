"""`new` in all its forms, initialisers, and calls from one constructor to another."""

from __future__ import annotations

from edgehop_roslyn.binding import calls, conversions, operands, overloads
from edgehop_roslyn.binding.binder import Binder, binds, position
from edgehop_roslyn.binding.calls import Group, bind_arguments
from edgehop_roslyn.binding.names import element_of, member_of, watch
from edgehop_roslyn.binding.operands import Collection, Deferred, Operand, TupleLiteral
from edgehop_roslyn.binding.overloads import Arguments
from edgehop_roslyn.binding.protocols import iterated_type
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.constants import constant
from edgehop_roslyn.symbols.members import Member
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.symbols.types import UNKNOWN, Type, construct
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code, TypeSyntax


class _TargetTyped(Deferred):
    """`new(…)`, or the braces that initialise an array."""

    __slots__ = ("_binder", "_code", "_locals")

    def __init__(self, binder: Binder, code: Code) -> None:
        self._binder, self._code, self._locals = binder, code, binder.locals

    def settle(self, target: Type | None) -> None:
        binder, created = self._binder, known.underlying(target or UNKNOWN)
        outer, binder.locals = (binder.locals, binder.is_shaped), self._locals
        if self._code[0] == ir.NEW:
            _create(binder, created, self._code)
        else:
            _fill_array(
                binder,
                created.arguments[0] if created.kind == "array" else UNKNOWN,
                self._code[1],
                next(iter(self._code[2]), 0),
            )
        binder.locals, binder.is_shaped = outer


@binds(ir.NEW)
def _new(binder: Binder, code: Code) -> Operand:
    if code[1] is None:
        return _TargetTyped(binder, code)
    created = binder.scope.resolve(code[1])
    binder.is_shaped = False
    _create(binder, created, code)
    return created


@binds(ir.INITIALIZER)
def _array_initializer(binder: Binder, code: Code) -> Operand:
    return _TargetTyped(binder, code)


def _create(binder: Binder, created: Type, code: Code) -> None:
    _, _, at, codes, initializer = code
    if created.kind == "delegate" and len(codes) == 1:
        binder.convert(codes[0], created)
    else:
        _call_constructor(binder, created, at, codes)
    if initializer:
        _initialize(binder, created, initializer)


def _call_constructor(binder: Binder, created: Type, at: int, codes: tuple[Code, ...]) -> None:
    name = created.definition.name
    is_watched = name in binder.watched
    if not (codes or created.definition.node or is_watched or created.kind == "unknown"):
        return
    candidates = binder.lookup.declared(created, records.CONSTRUCTOR)
    arguments = bind_arguments(binder, codes)
    matches = overloads.resolve(candidates, arguments)
    if not codes and created.kind == "struct":  # its own parameterless constructor beats one with defaults
        matches = [found for found in matches if not found.candidate.parameters]
    is_implicit = not codes or (len(codes) == 1 and arguments.operands[0] is created)
    if created is not UNKNOWN and (matches or created.kind == "unknown" or not is_implicit):
        Group(name, at, candidates).record(binder, matches)
    calls.conclude(matches, arguments, candidates)
    calls.note_conversions(binder, matches, arguments.operands, at)
    if is_watched:
        watch(binder, codes, created, matches, created, arguments, name, at, is_new=True)


@binds(ir.CONSTRUCT)
def _constructor_initializer(binder: Binder, code: Code) -> Operand:
    _, keyword, at, codes, written = code
    binder.is_shaped = False
    if written:
        binder.scope.resolve(written)
    owner = binder.owner
    _call_constructor(binder, owner.instance if keyword == "this" else next(iter(owner.bases()), UNKNOWN), at, codes)
    return known.VOID


def imply_construction(binder: Binder, created: Type, at: int) -> None:
    """Call the constructor that takes no arguments, as one does that names no other of its base's."""
    if created.definition.node:
        matches = overloads.resolve(binder.lookup.declared(created, records.CONSTRUCTOR), Arguments([]))
        calls.record_implied(binder, matches, at)


@binds(ir.ATTRIBUTE)
def _attribute(binder: Binder, code: Code) -> Operand:
    _, written, codes, assignments = code
    binder.is_shaped = False
    created = _attribute_class(binder, written)
    if created.definition.node:
        _call_constructor(binder, created, written[2], codes)
        _initialize(binder, created, (ir.INITIALIZER, assignments, (0,) * len(assignments)))
    else:
        binder.run(tuple([argument[1] if argument[0] == ir.ARGUMENT else argument for argument in codes]))
        binder.run(tuple([value for _, _, value in assignments]))
    return known.VOID


def _attribute_class(binder: Binder, written: TypeSyntax) -> Type:
    """`[Audit]` means `AuditAttribute`, or else `Audit` if that is an attribute too (specification 22.3)."""
    suffixed = binder.scope.resolve((written[0], written[1] + "Attribute", *written[2:]))
    if suffixed.kind != "unknown":
        return suffixed
    first = len(binder.found)
    plain = binder.scope.resolve(written)
    if any(base.definition.name.endswith("Attribute") for base in plain.definition.ancestry().chain):
        return plain
    del binder.found[first:]  # a package's attribute, which a type of the repository's is named like
    return UNKNOWN


def _initialize(binder: Binder, created: Type, initializer: Code) -> None:
    is_shaped = binder.is_shaped
    for item, at in zip(initializer[1], initializer[2], strict=True):
        binder.is_shaped = is_shaped
        if item[0] == ir.SET:
            _, step, value = item
            first, at = len(binder.found), position(step)
            target = (member_of if step[0] == ir.MEMBER else element_of)(binder, created, step).type or UNKNOWN
            if value[0] == ir.INITIALIZER:
                _initialize(binder, target, value)
            else:
                binder.mark_written(first, at, "write")
                binder.convert(value, target, at)
        else:
            _add(binder, created, bind_arguments(binder, item[1] if item[0] == ir.INITIALIZER else (item,)), at)
    binder.is_shaped = is_shaped


def _add(binder: Binder, collection: Type, arguments: Arguments, at: int) -> None:
    """An element of a collection initialiser. .NET's `Add` matters only for the targets that it gives."""
    waits = any(isinstance(operand, Deferred) and not operand.is_complete for operand in arguments.operands)
    if waits or _may_call_ours(binder, collection, arguments):
        found = calls.implied_call(binder, collection, "Add", 0 if collection is UNKNOWN else at, arguments)
        targets = found.targets[-len(arguments.operands) :] if found else [UNKNOWN] * len(arguments.operands)
        for operand, target in zip(arguments.operands, targets, strict=False):
            operands.settle(operand, target)


def _may_call_ours(binder: Binder, collection: Type, arguments: Arguments) -> bool:
    if collection.definition.home is not None or binder.lookup.has_own_extension("Add"):
        return True
    types = (*collection.arguments, *(operand for operand in arguments.operands if isinstance(operand, Type)))
    return any(map(binder.lookup.has_conversion, types))


@binds(ir.WITH)
def _with(binder: Binder, code: Code) -> Operand:
    _, value, initializer, at = code
    copied = binder.value(value)
    for constructor in copied.definition.members(records.CONSTRUCTOR) if copied.kind == "class" else ():
        if [parameter.type for parameter in constructor.parameters] == [copied.definition.instance]:
            binder.imply(constructor, at)
    _initialize(binder, copied, initializer)
    return copied


def _fill_array(binder: Binder, element: Type, items: tuple[Code, ...], at: int) -> None:
    for item in _leaves(items):
        binder.convert(item, element, position(item) or at)


def _leaves(items: tuple[Code, ...]) -> list[Code]:
    return [leaf for item in items for leaf in (_leaves(item[1]) if item[0] == ir.INITIALIZER else (item,))]


@binds(ir.NEW_ARRAY)
def _new_array(binder: Binder, code: Code) -> Operand:
    _, written, rank, sizes, items, is_stackalloc, at = code
    binder.run(sizes)
    if written is None:
        elements = [binder.bind(item) for item in _leaves(items)]
        array = metadata.array_of(operands.common_type(elements) or UNKNOWN, rank)
        for element in elements:
            operands.settle(element, array.arguments[0])
    else:
        array = binder.scope.resolve(written)
        _fill_array(binder, array.arguments[0] if array.kind == "array" else UNKNOWN, items, at)
    return construct(known.SPAN, array.arguments) if is_stackalloc and array.kind == "array" else array


@binds(ir.NEW_ANONYMOUS)
def _new_anonymous(binder: Binder, code: Code) -> Operand:
    values = tuple([binder.value(value) for _, value in code[1]])
    return construct(metadata.anonymous(tuple(name for name, _ in code[1])), values)


class _CollectionExpression(Collection):
    """It makes one of the repository's types through that type's builder, or as a collection initialiser would."""

    __slots__ = ("_at", "_binder")

    def __init__(self, binder: Binder, elements: list[Operand], at: int) -> None:
        super().__init__(elements)
        self._binder, self._at = binder, at

    def settle(self, target: Type | None) -> None:
        super().settle(target)
        binder, created = self._binder, known.underlying(target or UNKNOWN)
        if not isinstance(created.definition, SourceDefinition):
            return
        if builder := _builder_method(created.definition):
            binder.imply(builder, self._at)
            return
        imply_construction(binder, created, self._at)
        element = conversions.element_type(created) or UNKNOWN
        for given in dict.fromkeys(self.elements):
            calls.implied_call(binder, created, "Add", self._at, Arguments([given.type or element]))


def _builder_method(collection: SourceDefinition) -> Member | None:
    """The one that `[CollectionBuilder(typeof(Builder), "Create")]` names."""
    for path, header in collection.parts.headers:
        for name, arguments, _ in header.attributes:
            if name == "CollectionBuilder" and len(arguments) == 2 and arguments[0][0] == ir.TYPE_OPERATOR:
                scope = collection.scope(path, header.imports)
                for method in scope.resolve(arguments[0][2]).definition.members(str(constant(scope, arguments[1]))):
                    if [parameter.type.definition for parameter in method.parameters] == [known.READ_ONLY_SPAN]:
                        return method
    return None


@binds(ir.COLLECTION)
def _collection(binder: Binder, code: Code) -> Operand:
    return _CollectionExpression(binder, [binder.bind(element) for element in code[1]], code[2])


@binds(ir.SPREAD)
def _spread(binder: Binder, code: Code) -> Operand:
    return iterated_type(binder, binder.value(code[1]), code[2])


@binds(ir.TUPLE)
def _tuple(binder: Binder, code: Code) -> Operand:
    return TupleLiteral([binder.bind(element) for element in code[1]], code[2])
