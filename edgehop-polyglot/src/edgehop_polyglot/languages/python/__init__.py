"""Python: modules by their place on disk, C3 linearisation, and pytest's fixtures."""

import builtins
import posixpath
import sys
from collections.abc import Iterator, Sequence
from typing import ClassVar

from msgspec.structs import replace

from edgehop import Plan, SourceTree, Unit
from edgehop_polyglot.engine import ir, shapes
from edgehop_polyglot.engine.entries import Entries, Family, ListFamily
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, Language
from edgehop_polyglot.engine.program import Accessor, Program
from edgehop_polyglot.engine.values import External, Foreign, Found, Frame, Module, Static, Type, Value, join_types
from edgehop_polyglot.languages.python.expressions import ELLIPSIS, FIXTURE
from edgehop_polyglot.languages.python.lowerer import PythonLowerer

_MODULES = Family("module", str)  # a file by its path less `.py` or `/__init__.py`; empty for a mere folder
_ROOTS = ListFamily("roots", list[tuple[str, bool]])  # the folders that hold a top-level name, and is it installed?
_BUILTINS = frozenset(dir(builtins))
_ASIDE = frozenset(("test", "tests", "testdata", "fixtures", "example", "examples", "doc", "docs", "vendor", "_vendor"))
_PACKAGE_FILE = "__init__.py"
_DEEPEST_HIERARCHY = 60
_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow"}
_ARITHMETIC |= {"@": "matmul", "&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift"}
_OTHER_OPERATORS = {"==": "eq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge", "in": "contains", "not in": "contains"}
_OTHER_OPERATORS |= {f"{ir.PREFIX}-": "neg", f"{ir.PREFIX}+": "pos", f"{ir.PREFIX}~": "invert"}

_STANDARD_TYPES = """
global
  type (T) $class<T>
  list sorted reversed set frozenset iter (Iterable<T>) list<T>
  next min max (Iterable<T>) T
  enumerate (Iterable<T>) list<tuple<int,T>>
  zip (Iterable<T>,Iterable<U>) list<tuple<T,U>>
  filter (_,Iterable<T>) list<T>
  str repr () str
*
  __class__ $class<Self>
str
  format strip rstrip lstrip () Self
  join replace lower upper () str
Iterable Collection <E>
  $each E
Iterator Generator AsyncIterator AsyncIterable AsyncGenerator ContextManager AsyncContextManager <E> : Iterable<E>
  $enter E
list List Sequence MutableSequence deque Deque set Set frozenset FrozenSet AbstractSet <E> : Iterable<E>
  $index E
  pop popleft () E
  copy () Self
array <E> : list<E>
  $enter E
dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict ChainMap WeakValueDictionary <K,V> : Iterable<K>
  $index V
  get pop setdefault () V
  keys () list<K>
  values () list<V>
  items () list<tuple<K,V>>
  copy () Self
ContextVar Queue <T>
  get get_nowait () T
"""


class Python(Language):
    lowerer = PythonLowerer
    types_are_values = True
    is_dynamic = True
    map_type = "dict"
    constructs_by_calling = True
    formats_with_braces = True
    unnamed_uses = r"__(?!init__)\w+__"
    marker_types = ("Exception", "ValueError", "RuntimeError", "TypeError", "KeyError", "NamedTuple", "TypedDict")
    implicit_calls: ClassVar = {
        ir.EACH: "__iter__",
        ir.ASYNC_EACH: "__aiter__",
        ir.ENTER: "__enter__ __exit__",
        ir.ASYNC_ENTER: "__aenter__ __aexit__",
        ir.AWAIT: "__await__",
        ir.INDEX: "__getitem__",
        ir.SET_INDEX: "__setitem__",
        ir.DELETE_INDEX: "__delitem__",
        **{sign: f"__{name}__" for sign, name in (_ARITHMETIC | _OTHER_OPERATORS).items()},
        **{f"{sign}=": f"__i{name}__ __{name}__" for sign, name in _ARITHMETIC.items()},
        "!=": "__ne__ __eq__",
    }
    iterator_calls: ClassVar = {ir.EACH: "__next__", ir.ASYNC_EACH: "__anext__"}
    static_self = True
    inherits_constructors = True
    string = "str"
    top_types = ("object",)
    standard_types = _STANDARD_TYPES
    protocols: ClassVar = {
        ir.EACH: ("__iter__", "__aiter__"),
        ir.INDEX: ("__getitem__",),
        ir.ENTER: ("__enter__", "__aenter__"),
        ir.CALLED: ("__call__",),
    }
    iterators = ("__iter__", "__aiter__")
    passes_through = (ir.ENTER, ir.AWAIT)

    def plan(self, tree: SourceTree, paths: list[str]) -> Plan:
        """Lists each module by its path less `.py`, and the folders that hold each top-level name."""
        modules = {folder: "" for path in paths for folder in _folders(path) if folder}
        modules |= {path[:-3]: path for path in paths}
        packages = {posixpath.dirname(path): path for path in paths if posixpath.basename(path) == _PACKAGE_FILE}
        modules |= packages
        entries: Entries = {_MODULES.key(stem): path for stem, path in modules.items()}
        for stem in sorted(modules):
            root, name = posixpath.split(stem)
            if name and not (root and root in packages):
                is_installed = stem in packages or posixpath.basename(root) == "src"
                _ROOTS.add(entries, name, (root, is_installed))
        return Plan([Unit(path) for path in paths], entries)

    def module(self, program: Program, importer: Symbol) -> Found:
        dotted = importer.target[0]
        relative = dotted.lstrip(".")
        if level := len(dotted) - len(relative):
            folders = list(_folders(importer.path))
            start = folders[level - 1] if level <= len(folders) else None
            return (
                None if start is None else _module_at(program, posixpath.join(start, *relative.split(".")).rstrip("/"))
            )
        names = dotted.split(".")
        if names[0] in sys.stdlib_module_names:
            return External(dotted)
        roots = _ROOTS.items(program.index, names[0])
        asked = [*names, *importer.target[1:]]
        for root in _searched(roots, importer.path):
            module = _module_at(program, posixpath.join(root, *names))
            if module and module.key:
                return module
            # Any folder can pass for a package, so one without `__init__.py` must hold what is asked of it.
            is_entered = len(asked) > 1 or importer.flags & ir.IS_HIDDEN
            if module and is_entered and _module_at(program, posixpath.join(root, *asked)):
                return module
        # It may be put on the path at run time, so calls into it are owned up to.
        is_described = shapes.has_module(program.index, names[0])
        elsewhere = (_module_at(program, posixpath.join(root, *names)) for root, _ in roots)
        return None if not is_described and any(m and m.key for m in elsewhere) else External(dotted)

    def package_of(self, program: Program, symbol: Symbol) -> str:
        folders = list(_folders(symbol.path))
        root = next((folder for folder in folders if not any(_MODULES.get(program.index, folder))), "")
        stem = symbol.path.removeprefix(root).removesuffix(".py").removesuffix("/__init__")
        return stem.strip("/").replace("/", ".")

    def submodule(self, program: Program, module: Module, name: str) -> Found:
        place = module.scope.partition("|")[2]
        if module.key and posixpath.basename(place) != _PACKAGE_FILE:
            return None
        return _module_at(program, posixpath.join(posixpath.dirname(place), name))

    def exports(self, program: Program, module: Module, name: str) -> bool:
        return not name.startswith("_")

    def undeclared(self, program: Program, frame: Frame, name: str, use: int) -> Found:
        key = PythonLowerer.file_key(frame.path)
        return None if name in _BUILTINS else self.submodule(program, Module(key, key), name)

    def undeclared_is_external(self, name: str, use: int) -> bool:
        return name in _BUILTINS

    def ancestors(self, program: Program, type: Type) -> list[Type]:
        order = program.members.breadth_first(type)
        bases = {ancestor.identity: [b.identity for b in program.members.bases(ancestor)] for ancestor in order}
        if len(order) > _DEEPEST_HIERARCHY or all(len(direct) < 2 for direct in bases.values()):
            return order
        linear = _linearize(type.identity, bases, {})
        return sorted(order, key=lambda a: linear.index(a.identity) if a.identity in linear else len(linear))

    def evaluate(self, program: Program, frame: Frame, expr: ir.Special) -> Value:
        """A test's parameter: what its fixture gives."""
        fixture = self.provider(program, frame, expr)
        value = program.types.value(fixture) if fixture else None
        if isinstance(value, Type) and value.name in ("Iterator", "Generator", "AsyncGenerator"):
            return value.argument(0)
        return value

    def provider(self, program: Program, frame: Frame, expr: ir.Special) -> Symbol | None:
        """The nearest fixture of the name."""
        name, skips_own_file = expr.name, expr.name in expr.hints  # a fixture may ask for the one that it overrides
        conftests = [posixpath.join(folder, "conftest.py") for folder in _folders(frame.path)]
        own = program.types.enclosing(frame)
        scopes = [own.identity] if own else []
        scopes += [PythonLowerer.file_key(p) for p in (frame.path, *conftests) if p != frame.path or not skips_own_file]
        for scope in scopes[bool(own) and skips_own_file :]:
            for symbol in program.scopes.suited(program.scopes.declared(scope, name), AS_CALLEE):
                if symbol.flags & FIXTURE:
                    return symbol
        return None

    def foreign_type(self, name: str, arguments: tuple[Type | None, ...]) -> Type | None:
        type = Foreign(name, arguments)
        match type.name:
            case "Any" | "Literal":
                return None
            case "Optional" | "Union":
                return join_types(arguments)
            case "Annotated" | "ClassVar" | "Final" | "Required" | "InitVar" | "Awaitable" | "Mapped":
                return type.argument(0)
            case "Coroutine":
                return type.argument(-1)
            case "type" | "Type":
                return Static(type.argument(0))
            case "Callable":
                taken = type.argument(0)
                return Type(ir.FUNCTION_TYPE, None, (*(taken.arguments if taken else ()), type.argument(1)))
            case "tuple" | "Tuple":
                is_uniform = any(argument and argument.name == ELLIPSIS for argument in arguments)
                return Type(ir.ARRAY, None, arguments[:1]) if is_uniform else Type(ir.TUPLE, None, arguments)
        return type

    def foreign_result(self, name: str, arguments: Sequence[Value]) -> Value:
        copies = name in ("copy.copy", "copy.deepcopy", "dataclasses.replace", "functools.partial")
        return arguments[0] if copies and arguments else None

    def lists_subtypes(self, program: Program, type: Type) -> bool:
        """A protocol is satisfied unannounced."""
        return not (type.symbol and type.symbol.flags & ir.IS_INTERFACE)

    def is_own_import(self, program: Program, importer: Symbol, found: Found) -> bool:
        """A missing module in one of the repository's packages, or a name that a module cannot have."""
        module = self.module(program, importer)
        if isinstance(module, External):
            top = program.scopes.follow(replace(importer, target=(module.name.partition(".")[0],)), AS_CALLEE)
            return isinstance(top, Module) and bool(top.key)
        if isinstance(module, Module) and found is None and importer.target[1:]:
            declared = program.scopes.table(module.scope)
            return not declared.keys() & {importer.target[1], ir.WILDCARD, "__getattr__"}
        return module is None

    def item(self, access: Accessor, value: Type, place: int, line: int) -> Value:
        access.call_implicitly(value, "__iter__", line)
        return access.protocol(value, ir.EACH)

    def dispatches(self, base: Symbol, owner: Type) -> bool:
        return not base.name.startswith("__") or base.name.endswith("__")


def _folders(path: str) -> Iterator[str]:
    """The folders that hold a file, nearest first, down to the root."""
    while path:
        yield (path := posixpath.dirname(path))


def _searched(roots: list[tuple[str, bool]], path: str) -> list[str]:
    """Where a top-level name may be: above the importer, nearest first, else in the one package of that name."""
    folders = list(_folders(path))
    above = [folder for folder in folders if any(folder == root for root, _ in roots)]
    shared = {
        root: len(posixpath.commonpath([root, path])) if root else 0
        for root, is_installed in roots
        if is_installed and _ASIDE.intersection(root.split("/")) <= set(path.split("/"))
    }
    closest = [root for root, length in shared.items() if length == max(shared.values())]
    return above + (closest if len(closest) == 1 else [])


def _module_at(program: Program, stem: str) -> Module | None:
    for path in _MODULES.get(program.index, stem):
        key = PythonLowerer.file_key(path)
        return Module(key, key) if path else Module(f"folder|{stem}/")
    return None if stem else Module("folder|")


def _linearize(type: str, bases: dict[str, list[str]], done: dict[str, list[str]]) -> list[str]:
    """C3. Where Python would refuse the class, the first candidate is taken."""
    if type not in done:
        done[type] = [type]
        lines = [list(_linearize(base, bases, done)) for base in bases[type]] + [list(bases[type])]
        order = [type]
        while lines := [rest for line in lines if (rest := [name for name in line if name not in order])]:
            heads = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
            order.append(next(heads, lines[0][0]))
        done[type] = order
    return done[type]


LANGUAGE = Python()
