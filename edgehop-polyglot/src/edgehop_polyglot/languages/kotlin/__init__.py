"""Kotlin: packages, extension functions, lambdas with receivers, and `expect` and `actual`."""

from collections.abc import Sequence
from typing import ClassVar

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, AS_EXTENSION, AS_TYPE, AS_VALUE, Language, nearest
from edgehop_polyglot.engine.program import Accessor, Program
from edgehop_polyglot.engine.values import Foreign, Type, Value
from edgehop_polyglot.languages import jvm
from edgehop_polyglot.languages.kotlin.expressions import WHOLE_NUMBER
from edgehop_polyglot.languages.kotlin.lowerer import ACTUAL, EXPECT, KotlinLowerer

_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_UNARY = {"+": "unaryPlus", "-": "unaryMinus", "++": "inc", "--": "dec"}
_STANDARD_TYPES = """
global
  listOf listOfNotNull mutableListOf arrayListOf setOf mutableSetOf sequenceOf (T) List<T>
  arrayOf (T) Array<T>
  mapOf mutableMapOf hashMapOf linkedMapOf () Map<K,V>
  requireNotNull checkNotNull minOf maxOf (T) T
  with (T,method<T,R>) R
  run lazy (fn<R>) R
  synchronized (_,fn<R>) R
  byteArrayOf () ByteArray
*
  let use (fn<Self,R>) R
  also takeIf takeUnless (fn<Self,_>) Self
  run (method<Self,R>) R
  apply (method<Self,_>) Self
  toString () String
  hashCode () Int
Number
  toInt () Int
  toLong () Long
  toByte () Byte
  toDouble () Double
Int Long Short Byte Double Float literal : Number
CharSequence
  length Int
String : CharSequence
  substring trim trimIndent trimMargin replace repeat lowercase uppercase () String
  toByteArray encodeToByteArray () ByteArray
ByteArray
  size Int
  $each $index Byte
Iterable Sequence <E>
  $each E
  first last single firstOrNull lastOrNull singleOrNull find (fn<E,_>) E
  filter filterNot sortedBy onEach distinctBy (fn<E,_>) List<E>
  toList toMutableList toSet asSequence sorted reversed distinct take drop () List<E>
  map mapNotNull (fn<E,R>) List<R>
  forEach any all none count flatMap sumOf associateBy groupBy (fn<E,_>) _
  forEachIndexed mapIndexed (fn<Int,E,_>) _
Collection <E> : Iterable<E>
  size Int
List Set <E> : Collection<E>
  $index E
  get getOrNull removeAt removeFirst removeLast () E
MutableList ArrayList ArrayDeque Array array <E> : List<E>
MutableSet HashSet LinkedHashSet <E> : Set<E>
Optional <E>
  get orElse orElseGet orElseThrow () E
  map (fn<E,R>) Optional<R>
  filter ifPresent (fn<E,_>) Optional<E>
Map <K,V>
  $index V
  $each tuple<K,V>
  get getValue getOrPut remove () V
  keys Set<K>
  values Collection<V>
MutableMap HashMap LinkedHashMap <K,V> : Map<K,V>
"""


class Kotlin(Language):
    lowerer = KotlinLowerer
    implicit_members = (AS_VALUE, AS_CALLEE, AS_TYPE, AS_EXTENSION)
    packages = True
    imports_unnamed = True
    constructs_by_calling = True
    extension_functions = True
    may_extend_unseen = True
    boolean = "Boolean"
    top_types = ("Any",)
    promotions: ClassVar = {WHOLE_NUMBER: "Int"}
    conversions: ClassVar = {
        WHOLE_NUMBER: "Int Long Short Byte Number",
        "Int": "Number",
        "Long": "Number",
        "Short": "Number",
        "Byte": "Number",
    }
    conversions |= {
        "Double": "Number",
        "Float": "Number",
        "String": "CharSequence",
        "Boolean": "",
        "Char": "",
        "ByteArray": "",
    }
    standard_types = _STANDARD_TYPES
    protocols: ClassVar = {ir.INDEX: ("get",), ir.CALLED: ("invoke",), ir.EACH: ("iterator",)}
    iterators = ("iterator",)
    inherited_overloads = True
    entry_functions = ("main",)
    unnamed_uses = jvm.UNNAMED_USES
    marks_overrides = True
    implicit_calls: ClassVar = {
        ir.EACH: "iterator",
        ir.INDEX: "get",
        ir.SET_INDEX: "set",
        ir.DELEGATE: "provideDelegate getValue setValue",
        **_ARITHMETIC,
        **{f"{sign}=": f"{name}Assign {name}" for sign, name in _ARITHMETIC.items()},
        **dict.fromkeys(("<", ">", "<=", ">="), "compareTo"),
        **dict.fromkeys(("==", "!="), "equals"),
        **dict.fromkeys(("in", "!in"), "contains"),
        "..": "rangeTo",
        "..<": "rangeUntil",
        **{ir.PREFIX + sign: name for sign, name in _UNARY.items()},
    }
    iterator_calls: ClassVar = {ir.EACH: "hasNext next"}

    def file_key(self, path: str) -> str:
        return jvm.file_key(path)

    def undeclared_is_external(self, name: str, use: int) -> bool:
        return name[:1].isupper()

    def visible(self, program: Program, path: str, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        """An `actual` is meant only within its own source set; elsewhere its `expect` is."""
        symbols = super().visible(program, path, symbols)
        if any(symbol.flags & EXPECT for symbol in symbols):
            source_set = path.partition("/kotlin/")[0]
            symbols = [s for s in symbols if not s.flags & ACTUAL or s.path.partition("/kotlin/")[0] == source_set]
            made = {symbol.kind for symbol in symbols if symbol.flags & ACTUAL} - {ir.FUNCTION}
            symbols = [symbol for symbol in symbols if not (symbol.flags & EXPECT and symbol.kind in made)]
        return nearest(path, symbols)

    def is_seen_by_all(self, function: Symbol) -> bool:
        return not function.flags & (ir.IS_PRIVATE | EXPECT | ACTUAL)

    def is_fallback(self, function: Symbol) -> bool:
        return bool(function.flags & EXPECT)

    def ancestors(self, program: Program, type: Type) -> list[Type]:
        return program.members.classes_first(type)

    def overridden(self, program: Program, member: Symbol, own: Type | None) -> list[tuple[Symbol, Type | None]]:
        """An `actual` stands in for its `expect`, through which common code reaches it."""
        found = super().overridden(program, member, own)
        if member.flags & ACTUAL and member.kind != ir.TYPE:
            package = program.scopes.frame(KotlinLowerer.file_key(member.path)).scopes[-1]
            owners = (
                [s.scope for s in program.scopes.declared(package, own.name) if s.flags & EXPECT] if own else [package]
            )
            spelling = member.key.rpartition("#")[2]
            for scope in owners:
                found += [
                    (symbol, None)
                    for symbol in program.scopes.declared(scope, member.name)
                    if (own or symbol.flags & EXPECT) and symbol.key.rpartition("#")[2] == spelling
                ]
        return found

    def lists_subtypes(self, program: Program, type: Type) -> bool:
        """An `actual` type and its `expect` are one, and neither is a base of the other."""
        return not any(a.symbol and a.symbol.flags & (EXPECT | ACTUAL) for a in program.members.ancestors(type))

    def item(self, access: Accessor, value: Type, place: int, line: int) -> Value:
        if value.name in ("Pair", "Triple"):
            return value.argument(place)
        if results := access.call_implicitly(value, f"component{place + 1}", line):
            return results[0]
        return None if value.symbol else access.protocol(value, ir.EACH)

    def foreign_result(self, name: str, arguments: Sequence[Value]) -> Value:
        return Foreign(name) if name.rpartition(".")[2][:1].isupper() else None


LANGUAGE = Kotlin()
