"""What a language tells the engine: a few traits, and hooks for the rules that are its own."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, Protocol

from edgehop import Fragment, Plan, SourceTree, Unit
from edgehop_polyglot.engine import entries, ir, shapes
from edgehop_polyglot.engine.declaring import Lowerer
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.library import Library
from edgehop_polyglot.engine.program import Accessor, Program
from edgehop_polyglot.engine.questions import Questions
from edgehop_polyglot.engine.values import External, Foreign, Found, Frame, Member, Module, Static, Type, Value, join

# What a name is wanted for.
AS_VALUE = 0
AS_CALLEE = 1
AS_TYPE = 2
AS_EXTENSION = 3  # a function or property that is declared with a receiver


class Language:
    lowerer: ClassVar[type[Lowerer]]
    body_type: ClassVar = ir.Body
    entry_type = staticmethod(entries.type_of)

    # Names.
    implicit_members: ClassVar[tuple[int, ...]] = ()  # the uses for which an enclosing type's members are in view
    methods_apart: ClassVar[bool] = False  # a field and a method may share a name
    packages: ClassVar[bool] = False  # a dotted name that nothing declares may be a package under `ir.ROOT`
    types_are_values: ClassVar[bool] = False  # a variable may hold a type, and stand for it
    static_self: ClassVar[bool] = False  # in a static member, `self` is the type
    calls_go_to_self: ClassVar[bool] = False  # a call with no receiver is tried on `self` first
    extension_functions: ClassVar[bool] = False

    # Types.
    is_dynamic: ClassVar[bool] = False  # what has no written type may hold anything
    string: ClassVar[str] = "String"
    map_type: ClassVar[str] = ir.MAP  # of a literal
    boolean: ClassVar[str] = "bool"
    top_types: ClassVar[tuple[str, ...]] = ()  # those that take any value
    conversions: ClassVar[dict[str, str]] = {}  # for each simple type, those that it becomes unasked, best first
    promotions: ClassVar[dict[str, str]] = {}  # the types that arithmetic widens
    never_null: ClassVar[tuple[str, ...]] = ()
    may_extend_unseen: ClassVar[bool] = False  # a package's type may get members through bases that we cannot see
    derefs_implicitly: ClassVar[bool] = False  # a member is looked for behind `ir.DEREF` too
    extensible: ClassVar[bool] = False  # members are added to a type from elsewhere
    standard_types: ClassVar[str] = ""  # see `library`
    shape_suffix: ClassVar[str] = ""  # of the file that a framework's shapes pass for, where that matters
    imports_unnamed: ClassVar[bool] = False  # a package's names may be in view with no import that spells them
    constructs_by_calling: ClassVar[bool] = False  # `Cart()` makes a `Cart`
    formats_with_braces: ClassVar[bool] = False  # `"{}".format(x)`
    protocols: ClassVar[dict[str, tuple[str, ...]]] = {}  # the members through which a type answers each
    iterators: ClassVar[tuple[str, ...]] = ()  # those of them that give an iterator, not an element
    passes_through: ClassVar[tuple[str, ...]] = ()  # the protocols that leave any other value as it is

    # Calls.
    inherited_overloads: ClassVar[bool] = False  # a base's namesakes stay in view
    labels_select: ClassVar[bool] = False  # labels are part of a function's name, and keep their order
    inherits_constructors: ClassVar[bool] = False
    implicit_calls: ClassVar[dict[str, str]] = {}  # for a protocol or an operator's sign, the members that it calls
    iterator_calls: ClassVar[dict[str, str]] = {}  # and those that a loop then calls on the first one's result
    free_operators: ClassVar[bool] = False  # an operator may be a function of both operands
    unnamed_uses: ClassVar[str] = ""  # a pattern for the names of methods that the language or its library calls
    entry_functions: ClassVar[tuple[str, ...]] = ()  # those that start a program
    inherits_implementations: ClassVar[bool] = True  # a member that a type has anyway may satisfy an interface
    marks_overrides: ClassVar[bool] = False  # every override has `ir.IS_OVERRIDE`
    marker_types: ClassVar[tuple[str, ...]] = ()  # bases from outside that call no member, but for `unnamed_uses`

    @cached_property
    def library(self) -> Library:
        return Library(self.standard_types)

    def shape_entries(self, framework: str, text: str) -> entries.Entries:
        merged: entries.Entries = {}
        for number, (module, source) in enumerate(shapes.modules(text)):
            lowerer = self.lowerer(Unit(f"<{framework} {number}>{self.shape_suffix}"), source)
            merged |= lowerer.describe(module, self.imports_unnamed)
        return merged

    def package_of(self, program: Program, symbol: Symbol) -> str:
        """The dotted name of the package or module that holds a declaration outside any type."""
        scopes = program.scopes.frame(symbol.key if symbol.kind == ir.MODULE else symbol.frame).scopes
        return next((scope.removeprefix(ir.ROOT) for scope in scopes if scope.startswith(ir.ROOT)), "")

    def file_key(self, path: str) -> str:
        """That of a file's node."""
        return self.lowerer.file_key(path)

    def plan(self, tree: SourceTree, paths: list[str]) -> Plan:
        return Plan([Unit(path) for path in paths])

    def module(self, program: Program, importer: Symbol) -> Found:
        """What the first part of an import's target means."""
        return External(importer.target[0])

    def submodule(self, program: Program, module: Module, name: str) -> Found:
        """A name in a module that the module does not declare."""
        return None

    def exports(self, program: Program, module: Module, name: str) -> bool:
        """Whether an import of everything in a module brings this name."""
        return True

    def undeclared(self, program: Program, frame: Frame, name: str, use: int) -> Found:
        """A name that no scope around `frame` declares."""
        return None

    def undeclared_is_external(self, name: str, use: int) -> bool:
        """Whether a name that nothing declares is surely not the repository's."""
        return False

    def visible(self, program: Program, path: str, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        """Of the namesakes in a scope that spans files, those that this file may mean."""
        return [symbol for symbol in symbols if symbol.path == path or not symbol.flags & ir.IS_PRIVATE]

    def is_seen_by_all(self, function: Symbol) -> bool:
        """Whether `visible` surely keeps it for every file, among any of its like."""
        return False

    def ancestors(self, program: Program, type: Type) -> list[Type]:
        """A type and all its bases, in the order that they are searched."""
        return program.members.breadth_first(type)

    def parts(self, program: Program, type: Symbol) -> Sequence[Symbol]:
        """Every declaration of a type that may be opened again."""
        return (type,)

    def extends(self, program: Program, extension: Symbol, type: Type) -> bool:
        """Whether calls on a type may be bound to an extension of it."""
        return True

    def choose_members(self, namesakes: Sequence[Symbol], static: bool) -> Sequence[Symbol]:
        """Of one type's members with one name, those that a use on the type itself, or on an instance, may mean."""
        return namesakes

    def without_overloads(self, program: Program, namesakes: list[Member], values: list[Value]) -> list[Member]:
        """Which functions a call may mean, in a language whose ids do not tell overloads apart."""
        return namesakes

    def may_convert(self, value: Type, parameter: Type) -> bool:
        """Whether a value might turn into a type that it does not derive from."""
        return False

    def is_fallback(self, function: Symbol) -> bool:
        """Whether an overload gives way to another that fits as well."""
        return False

    def definitions(self, program: Program, prototype: Symbol) -> Sequence[Symbol]:
        """Where the body of a symbol with `IS_PROTOTYPE` is written."""
        return ()

    def dispatches(self, base: Symbol, owner: Type) -> bool:
        """Whether a call of this member of `owner` may run a derived type's namesake."""
        return not base.flags & (ir.IS_PRIVATE | ir.IS_STATIC)

    def names_exactly(self, member: Symbol, type: Static) -> bool:
        """Whether a call through a type's name, as in `Base::run()`, runs this very member."""
        return not member.flags & ir.IS_ABSTRACT and (self.static_self or not member.flags & ir.IS_STATIC)

    def lists_subtypes(self, program: Program, type: Type) -> bool:
        """Whether every object that passes for a type has it among the bases that we report."""
        return True

    def outside_bases(self, program: Program, member: Symbol, own: Type) -> list[Type]:
        """The types from outside the repository that may call a member of `own`."""
        if member.kind != ir.FUNCTION and not member.flags & ir.IS_PROPERTY and not self.is_dynamic:
            return []
        if self.marks_overrides and not member.flags & ir.IS_OVERRIDE:
            return []
        return [base for base in program.members.ancestors(own)[1:] if not base.symbol]

    def is_own_import(self, program: Program, importer: Symbol, found: Found) -> bool:
        """Whether an import that leads to nothing of the repository's should have."""
        if self.packages:
            return bool(importer.target[1:] and entries.PACKAGES.has(program.index, ir.ROOT + importer.target[0]))
        return found is None

    def spell_import(self, importer: Symbol) -> str:
        return ".".join(importer.target) if importer.target[0].strip(".") else "".join(importer.target)

    def overridden(self, program: Program, member: Symbol, own: Type | None) -> list[tuple[Symbol, Type | None]]:
        """The members of bases that a member of `own` stands in for."""
        if own is None or member.name == ir.CONSTRUCTOR or (member.flags & ir.IS_STATIC and not self.static_self):
            return []
        return [*program.members.overridden(own, member)]

    def sees_outer_variables(self, symbol: Symbol) -> bool:
        """Whether the local variables around a declaration are in view within it."""
        return True

    def either(self, values: list[Value]) -> Value:
        """The value of a conditional expression."""
        return join(values)

    def item(self, access: Accessor, value: Type, place: int, line: int) -> Value:
        """One part of a value that is taken apart, when it is not a tuple."""
        return access.protocol(value, ir.EACH)

    def evaluate(self, program: Program, frame: Frame, expr: ir.Special) -> Value:
        """The value of a name that has rules of its own."""
        return None

    def provider(self, program: Program, frame: Frame, expr: ir.Special) -> Symbol | None:
        """The function whose result such a name stands for."""
        return None

    def foreign_type(self, name: str, arguments: tuple[Type | None, ...]) -> Type | None:
        """The type that a dotted name from outside the repository stands for."""
        return Foreign(name, arguments)

    def foreign_result(self, name: str, arguments: Sequence[Value]) -> Value:
        """What a package's function returns, where that is known."""
        return None

    def handed_out(self, program: Program, value: Type, to: str, is_argument: bool, out: Fragment) -> None:
        """A value of one of the repository's types is taken for a package's type, or given to a package's function."""

    def may_be_missing(self, program: Program, path: str, name: str) -> bool:
        """Whether a dotted name that seems a package's, in this file, may be the repository's after all."""
        return False

    def declared(self, program: Program, symbol: Symbol, line: int, out: Fragment) -> None:
        """Report what else follows from a declaration."""


class Engine(Program, Protocol):
    """A program together with its language, as the engine's own parts see it."""

    language: Language
    questions: Questions

    def evaluate(self, sketch: ir.Sketch, owner: Symbol) -> Value: ...


def nearest(path: str, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
    """Of types with one full name in several projects, those of the project that shares most of this path."""
    if len(symbols) < 2 or any(symbol.kind != ir.TYPE for symbol in symbols):
        return symbols
    project = path.partition("src/")[0]
    return (
        [s for s in symbols if s.path == path]
        or [s for s in symbols if s.path.partition("src/")[0] == project]
        or symbols
    )
