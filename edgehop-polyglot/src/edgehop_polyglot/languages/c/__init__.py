"""C and C++: a name means what the file's includes declare, and a prototype stands for its definition."""

import posixpath
from collections.abc import Sequence
from typing import ClassVar

from edgehop import Plan, SourceTree, Unit
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.entries import Entries, ListFamily
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, AS_TYPE, AS_VALUE, Language
from edgehop_polyglot.engine.program import Program
from edgehop_polyglot.engine.values import External, Found, Module, Type
from edgehop_polyglot.languages.c.declarations import CONST, DEFINITIONS, INCLUDES, CLowerer

_FILES = ListFamily("files", list[str])  # paths, by the file's name
_ARITHMETIC = ("+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^")
_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=", "<=>")
_STANDARD_TYPES = """
unique_ptr shared_ptr optional iterator <T>
  $deref T
  get release value () T
weak_ptr <T>
  lock () shared_ptr<T>
std
  make_unique make_shared () unique_ptr<T>
  move forward min max (T) T
vector deque list set unordered_set array span queue stack <E>
  $each $index E
  at front back top () E
  begin rbegin find lower_bound () iterator<E>
  size () int
map unordered_map <K,V>
  $each pair<K,V>
  $index V
  at () V
  begin find lower_bound () iterator<pair<K,V>>
pair <K,V>
  first K
  second V
string
  size length () int
  data c_str () chars
  substr () string
"""


class C(Language):
    lowerer = CLowerer
    implicit_members = (AS_VALUE, AS_CALLEE, AS_TYPE)
    string = "chars"
    conversions: ClassVar = {
        "int": "double bool",
        "double": "int bool",
        "bool": "int",
        "chars": "bool string",
        "string": "",
    }
    never_null = ("int", "double", "bool")
    extensible = True
    shape_suffix = ".cc"
    entry_functions = ("main", "wmain", "WinMain", "wWinMain", "DllMain")
    unnamed_uses = r"~.*|operator\b.*"
    free_operators = True
    inherits_implementations = False
    implicit_calls: ClassVar = {
        ir.EACH: "begin end",
        ir.INDEX: "operator[]",
        ir.DEREF: "operator->",
        **{sign: f"operator{sign}" for sign in (*_ARITHMETIC, *_COMPARISONS)},
        **{f"{sign}=": f"operator{sign}=" for sign in _ARITHMETIC},
        **{ir.PREFIX + sign: f"operator{sign}" for sign in ("-", "+", "~", "++", "--")},
    }
    standard_types = _STANDARD_TYPES
    protocols: ClassVar = {ir.DEREF: ("operator->",), ir.INDEX: ("operator[]",), ir.CALLED: ("operator()",)}
    passes_through = (ir.DEREF, ir.INDEX, ir.EACH)

    def plan(self, tree: SourceTree, paths: list[str]) -> Plan:
        namesakes: Entries = {}
        for path in paths:
            _FILES.add(namesakes, posixpath.basename(path), path)
        return Plan([Unit(path) for path in paths], namesakes)

    def module(self, program: Program, importer: Symbol) -> Found:
        head = importer.target[0]
        if head[:1] in ('"', "<"):
            keys = [CLowerer.file_key(path) for path in self._included(program, importer.path, head)]
            return Module(keys[0], keys[0]) if len(keys) == 1 else None
        if not head:
            return Module(ir.ROOT)
        return program.scopes.directly(program.scopes.frame(importer.frame), head) or External(head)

    def _included(self, program: Program, path: str, written: str) -> list[str]:
        """No build gives the search path: take the file beside the includer, else the nearest that ends so."""
        name = posixpath.normpath(written[1:-1])
        files = _FILES.items(program.index, posixpath.basename(name))
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        if written[0] == '"' and beside in files:
            return [beside]
        ending = f"/include/{name}" if written[0] == "<" and "/" not in name else f"/{name}"
        shared = {f: len(posixpath.commonpath([f, path])) for f in files if f"/{f}".endswith(ending) or f == name}
        return [file for file, length in shared.items() if length == max(shared.values())]

    def _includes(self, program: Program, path: str) -> list[str]:
        written = INCLUDES.items(program.index, path)
        return [file for name in written for file in self._included(program, path, name)]

    def _closure(self, program: Program, path: str) -> set[str]:
        """A file and all that it includes."""
        return program.index.cached(("closure", path), self._follow_includes, program, path)

    def _follow_includes(self, program: Program, path: str) -> set[str]:
        order, seen = [path], {path}
        for file in order:
            for included in program.index.cached(("includes", file), self._includes, program, file):
                if included not in seen:
                    seen.add(included)
                    order.append(included)
        return seen

    def visible(self, program: Program, path: str, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        included = self._closure(program, path)
        seen = [symbol for symbol in symbols if symbol.path in included]
        complete = [symbol for symbol in seen if symbol.kind != ir.TYPE or not symbol.flags & ir.IS_PROTOTYPE]
        if len(complete) < len(seen) and not any(symbol.kind == ir.TYPE for symbol in complete):
            # Only announced here; whoever uses it will have included the rest.
            complete += [s for s in symbols if s.kind == ir.TYPE and not s.flags & (ir.IS_PROTOTYPE | ir.IS_PRIVATE)]
        return complete

    def definitions(self, program: Program, prototype: Symbol) -> Sequence[Symbol]:
        key = "definitions", prototype.key, prototype.flags, prototype.parameters
        return program.index.cached(key, self._definitions, program, prototype)

    def _definitions(self, program: Program, prototype: Symbol) -> Sequence[Symbol]:
        home = self._home(program, prototype)
        name = self._listed_as(program, prototype)
        bodies = [
            body
            for body in program.index.cached(("bodies", name), self._bodies_by_home, program, name).get(home, ())
            if body.kind == prototype.kind
            and (body.path == prototype.path or not (body.flags | prototype.flags) & ir.IS_PRIVATE)
        ]
        if len(bodies) > 1:  # a definition's file includes the header that announces it
            bodies = [b for b in bodies if prototype.path in self._closure(program, b.path)] or bodies
        if not prototype.key.endswith((")", CONST)):
            return bodies  # C has no overloads
        bodies = [body for body in bodies if body.key.endswith(CONST) == prototype.key.endswith(CONST)]
        spelt = [parameter.label for parameter in prototype.parameters]
        same = [body for body in bodies if [parameter.label for parameter in body.parameters] == spelt]
        overloads = [s for s in program.scopes.declared(home, prototype.name) if len(s.parameters) == len(spelt)]
        if same or len({tuple(p.label for p in s.parameters) for s in overloads if s.flags & ir.IS_PROTOTYPE}) > 1:
            return same
        alike = [body for body in bodies if len(body.parameters) == len(spelt)]  # spelt through another alias
        return alike if len(alike) == 1 else []

    def _bodies_by_home(self, program: Program, name: str) -> dict[str, list[Symbol]]:
        bodies: dict[str, list[Symbol]] = {}
        for body in DEFINITIONS.items(program.index, name):
            bodies.setdefault(self._home(program, body), []).append(body)
        return bodies

    def _listed_as(self, program: Program, symbol: Symbol) -> str:
        own = program.types.owner(symbol) if symbol.name == ir.CONSTRUCTOR else None
        return own.name if own else symbol.name

    def _home(self, program: Program, symbol: Symbol) -> str:
        """The class or namespace that a function belongs to, wherever it is written."""
        if symbol.target:
            return symbol.target[0]
        frame = program.types.owning_frame(program.scopes.frame(symbol.frame))
        if own := program.types.enclosing(frame):
            return own.identity
        if frame and frame.owner and frame.owner.type:
            found = program.scopes.qualified(program.types.heading(frame.owner), frame.owner.type.path, AS_TYPE)
            return found.scope if isinstance(found, Module) else ""
        return ""

    def is_own_import(self, program: Program, importer: Symbol, found: Found) -> bool:
        """A quoted name that is no file, unless its folder says that it is a package's."""
        written = importer.target[0]
        is_local = written.startswith('"') and ("/" not in written or written.startswith('".'))
        return is_local and not self._included(program, importer.path, written)

    def spell_import(self, importer: Symbol) -> str:
        return importer.target[0][1:-1]

    def may_convert(self, value: Type, parameter: Type) -> bool:
        return True

    def may_be_missing(self, program: Program, path: str, name: str) -> bool:
        """A macro may have opened the namespace, or a missed include declared the type."""
        return not name.startswith("std.")

    def dispatches(self, base: Symbol, owner: Type) -> bool:
        return bool(base.flags & ir.IS_VIRTUAL)


LANGUAGE = C()
