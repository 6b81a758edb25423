"""Rust: crates by `Cargo.toml`, the module tree by `mod`, and methods through `impl` and `Deref`."""

import posixpath
import tomllib
from collections.abc import Sequence
from typing import ClassVar

from edgehop import Plan, SourceTree, Unit
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.entries import Entries, Family, ListFamily
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_TYPE, Language
from edgehop_polyglot.engine.program import Accessor, Program
from edgehop_polyglot.engine.values import External, Found, Frame, Member, Module, Static, Type, Value
from edgehop_polyglot.languages.rust.lowerer import (
    CRATE_OF,
    FILE_AT,
    PARENT_OF,
    PARENTS,
    SCOPE,
    Parent,
    RustLowerer,
    stem,
)

_FILES = Family("file", str)  # the path, by its stem
_CRATES = ListFamily("crate", list[str])  # the root files of libraries, by name
_DEEPEST_MODULE = 64
_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem", "<<": "shl", ">>": "shr"}
_ARITHMETIC |= {"&": "bitand", "|": "bitor", "^": "bitxor"}
_STANDARD_TYPES = """
global
  Some (T) Option<T>
  Ok (T) Result<T,_>
*
  clone to_owned default () Self
Box Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard Lazy LazyLock <T>
  $deref T
  as_ref as_mut () T
  new pin (T) Box<T>
RefCell <T>
  borrow borrow_mut get_mut into_inner () T
  new (T) RefCell<T>
Mutex RwLock <T>
  lock read write () Result<T,_>
  new (T) Mutex<T>
AsRef Into Borrow <T>
  as_ref into borrow () T
Option Result <T,E>
  $each T
  unwrap expect unwrap_or unwrap_or_else unwrap_or_default () T
  as_ref as_mut as_deref take cloned copied ok ok_or ok_or_else or or_else map_err context with_context () Option<T>
  filter (fn<T,_>) Option<T>
  map (fn<T,R>) Option<R>
  and_then (fn<T,R>) R
  map_or map_or_else (_,fn<T,R>) R
  is_some_and (fn<T,_>) _
  iter () Iterator<T>
IntoIterator <E>
  $each E
  iter iter_mut into_iter drain () Iterator<E>
Iterator <E> : IntoIterator<E>
  next last peek nth () Option<E>
  rev skip take chain cloned copied peekable by_ref () Iterator<E>
  filter take_while skip_while inspect (fn<E,_>) Iterator<E>
  find (fn<E,_>) Option<E>
  map (fn<E,R>) Iterator<R>
  for_each any all position filter_map flat_map (fn<E,_>) _
  enumerate () Iterator<tuple<usize,E>>
array Vec VecDeque HashSet BTreeSet <E> : IntoIterator<E>
  $index E
  get get_mut first last first_mut last_mut pop pop_front pop_back () Option<E>
  remove () E
  as_slice to_vec () Vec<E>
  retain sort_by_key (fn<E,_>) _
  sort_by (fn<E,E,_>) _
HashMap BTreeMap <K,V> : IntoIterator<tuple<K,V>>
  $index V
  get get_mut remove () Option<V>
  keys () Iterator<K>
  values values_mut () Iterator<V>
"""


class Rust(Language):
    lowerer = RustLowerer
    string = "str"
    extensible = True
    entry_functions = ("main",)
    inherits_implementations = False
    implicit_calls: ClassVar = {
        ir.EACH: "into_iter",
        ir.INDEX: "index",
        ir.SET_INDEX: "index_mut",
        ir.AWAIT: "into_future poll",
        **_ARITHMETIC,
        **{f"{sign}=": f"{name}_assign" for sign, name in _ARITHMETIC.items()},
        **dict.fromkeys(("==", "!="), "eq"),
        **dict.fromkeys(("<", ">", "<=", ">="), "partial_cmp"),
        f"{ir.PREFIX}-": "neg",
        f"{ir.PREFIX}!": "not",
        f"{ir.PREFIX}*": "deref",
    }
    iterator_calls: ClassVar = {ir.EACH: "next"}
    passes_through = (ir.AWAIT,)
    derefs_implicitly = True
    standard_types = _STANDARD_TYPES
    protocols: ClassVar = {ir.DEREF: ("Target",), ir.EACH: ("Item",), ir.INDEX: ("Output",)}

    def plan(self, tree: SourceTree, paths: list[str]) -> Plan:
        entries: Entries = {_FILES.key(stem(path)): path for path in paths}
        for path in tree.files:
            library = _library(path, tree.read(path) or "") if posixpath.basename(path) == "Cargo.toml" else None
            if library and _FILES.key(stem(library[1])) in entries:
                _CRATES.add(entries, *library)
        return Plan([Unit(path) for path in paths], entries)

    def module(self, program: Program, importer: Symbol) -> Found:
        head = importer.target[0]
        mark, _, place = head.partition(":")
        if mark == FILE_AT:
            return next((_file(path) for path in _FILES.get(program.index, place)), None)
        if mark == SCOPE:
            return Module(place, place)
        if mark == PARENT_OF:
            return next((Module(parent.scope, parent.scope) for parent in self._parents(program, place)), None)
        if mark == CRATE_OF:
            for _ in range(_DEEPEST_MODULE):
                place = next((parent.path for parent in self._parents(program, place)), place)
            return _file(place)
        frame = program.scopes.frame(importer.frame)
        found = program.scopes.directly(frame, head) if head != importer.name else None
        found = found or self.undeclared(program, frame, head, AS_TYPE)
        if not found and importer.name not in (ir.WILDCARD, head):
            found = program.scopes.lookup(frame, head, AS_TYPE)
        return found or External(head)

    def _parents(self, program: Program, path: str) -> list[Parent]:
        """The modules that declare a file. A library comes before the binary beside it."""
        return sorted(PARENTS.get(program.index, stem(path)), key=lambda parent: not parent.path.endswith("lib.rs"))

    def undeclared(self, program: Program, frame: Frame, name: str, use: int) -> Found:
        for roots in _CRATES.get(program.index, name) if use == AS_TYPE else ():
            return _file(max(roots, key=lambda root: len(posixpath.commonprefix([root, frame.path]))))
        return None

    def undeclared_is_external(self, name: str, use: int) -> bool:
        return name in ("Err", "None", "drop")

    def sees_outer_variables(self, symbol: Symbol) -> bool:
        return False

    def choose_members(self, namesakes: Sequence[Symbol], static: bool) -> Sequence[Symbol]:
        return [symbol for symbol in namesakes if not symbol.flags & ir.IS_VIRTUAL] or namesakes

    def extends(self, program: Program, extension: Symbol, type: Type) -> bool:
        """On another crate's type, another crate's trait has further `impl`s that we cannot see."""
        return bool(type.symbol) or any(base.symbol for base in program.members.written_bases(extension))

    def without_overloads(self, program: Program, namesakes: list[Member], values: list[Value]) -> list[Member]:
        if len(namesakes) == 1:
            return namesakes
        return program.overloads.choose(namesakes, values, None, False) or namesakes

    def overridden(self, program: Program, member: Symbol, own: Type | None) -> list[tuple[Symbol, Type | None]]:
        block = program.types.owning_frame(program.scopes.frame(member.frame))
        if not (block and block.owner and block.owner.kind == ir.EXTENSION):
            return []
        traits = program.members.written_bases(block.owner)
        return [(s, trait) for trait in traits for s in program.scopes.declared(trait.identity, member.name)]

    def outside_bases(self, program: Program, member: Symbol, own: Type) -> list[Type]:
        block = program.types.owning_frame(program.scopes.frame(member.frame))
        if not (block and block.owner and block.owner.kind == ir.EXTENSION) or member.frame not in (
            member.key,
            block.owner.key,
        ):
            return []
        return [trait for trait in program.members.written_bases(block.owner) if not trait.symbol]

    def names_exactly(self, member: Symbol, type: Static) -> bool:
        return False  # `Trait::run(x)` runs the `impl` for `x`

    def is_own_import(self, program: Program, importer: Symbol, found: Found) -> bool:
        """A macro may have made the last name, or be it."""
        module = program.scopes.walk(self.module(program, importer), importer.target[1:-1], AS_TYPE, importer.path)
        return module is None and not importer.target[0].startswith("super")

    def spell_import(self, importer: Symbol) -> str:
        return "::".join(importer.target).removeprefix(f"{FILE_AT}:")

    def item(self, access: Accessor, value: Type, place: int, line: int) -> Value:
        return access.member(value, str(place), line) if value.symbol else value.argument(place)


def _file(path: str) -> Module:
    key = RustLowerer.file_key(path)
    return Module(key, key)


def _library(manifest: str, text: str) -> tuple[str, str] | None:
    """The name that other crates know a package by, and its root file."""
    try:
        tables = tomllib.loads(text)
        library = tables.get("lib", {})
        name = library.get("name") or tables["package"]["name"]
        root = posixpath.join(posixpath.dirname(manifest), library.get("path", "src/lib.rs"))
        return name.replace("-", "_"), posixpath.normpath(root)
    except (tomllib.TOMLDecodeError, KeyError, TypeError, AttributeError):
        return None


LANGUAGE = Rust()
