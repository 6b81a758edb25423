"""Go: packages by `go.mod`, promotion through embedding, and interfaces that are satisfied unannounced."""

import posixpath
import re
from collections.abc import Sequence

from edgehop import Fragment, Node, Plan, SourceTree, Unit
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.entries import Entries, ListFamily
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import Language
from edgehop_polyglot.engine.program import Program
from edgehop_polyglot.engine.values import External, Foreign, Found, Frame, Module, Type, Value
from edgehop_polyglot.languages.go import interfaces
from edgehop_polyglot.languages.go.lowerer import CHANNEL, FOLDERS, GoLowerer, package_scope

_ROOTS = ListFamily("go.mod", list[str])  # the folders of a module, by its path; and of all, by ""
_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_STANDARD_TYPES = f"""
global
  append min max (T) T
array <E>
  $index E
  $each tuple<int,E>
map <K,V>
  $index V
  $each tuple<K,V>
{CHANNEL} <E>
  $index E
  $each tuple<E>
Seq <E>
  $each tuple<E>
Seq2 <K,V>
  $each tuple<K,V>
Pointer <T>
  Load Swap () T
"""


class Go(Language):
    lowerer = GoLowerer
    string = "string"
    standard_types = _STANDARD_TYPES
    top_types = ("any",)
    entry_functions = ("main", "init")
    unnamed_uses = interfaces.STANDARD_METHODS
    inherits_implementations = False  # `interfaces` finds them all

    def plan(self, tree: SourceTree, paths: list[str]) -> Plan:
        entries: Entries = {}
        for path in tree.files:
            if posixpath.basename(path) == "go.mod" and (match := _MODULE.search(tree.read(path) or "")):
                _ROOTS.add(entries, match[1], posixpath.dirname(path))
                _ROOTS.add(entries, "", posixpath.dirname(path))
        return Plan([Unit(path) for path in paths], entries)

    def module(self, program: Program, importer: Symbol) -> Found:
        imported = prefix = importer.target[0]
        while prefix.strip("/"):
            for folders in _ROOTS.get(program.index, prefix):
                root = max(folders, key=lambda folder: len(posixpath.commonprefix([folder, importer.path])))
                folder = posixpath.join(root, imported[len(prefix) + 1 :]).rstrip("/")
                if package := _package(program, folder):
                    return package
            prefix = posixpath.dirname(prefix)
        steps = imported.split("/")
        if "." in steps[0] and not _ROOTS.get(program.index, ""):
            # The root's own import path is not known, as in a part of a module: take the longest ending that is here.
            endings = (_package(program, "/".join(steps[start:])) for start in range(2, len(steps)))
            return next(filter(None, endings), None) or External(imported)
        return External(imported)

    def undeclared(self, program: Program, frame: Frame, name: str, use: int) -> Found:
        """An import whose package is not named as its path suggests."""
        for symbols in program.scopes.table(GoLowerer.file_key(frame.path)).values():
            for symbol in symbols:
                module = symbol.kind == ir.IMPORTED and program.scopes.imported(symbol, use)
                if isinstance(module, Module) and module.scope.endswith(f" {name}"):
                    return module
        return None

    def undeclared_is_external(self, name: str, use: int) -> bool:
        return True

    def visible(self, program: Program, path: str, symbols: Sequence[Symbol]) -> Sequence[Symbol]:
        if not path.endswith("_test.go"):
            symbols = [symbol for symbol in symbols if not symbol.path.endswith("_test.go")]
        return [symbol for symbol in symbols if symbol.path == path] or symbols

    def overridden(self, program: Program, member: Symbol, own: Type | None) -> list[tuple[Symbol, Type | None]]:
        return []  # an embedded type's methods never reach the outer type's

    def lists_subtypes(self, program: Program, type: Type) -> bool:
        return interfaces.is_found_by_its_types(program, type)

    def outside_bases(self, program: Program, member: Symbol, own: Type) -> list[Type]:
        """A package may ask for any exported method. An embedded type, or one in the signature, is a sign of it."""
        if member.kind != ir.FUNCTION or not member.name[:1].isupper():
            return []
        embedded = program.members.ancestors(own)[1:]
        signature = program.types.signature(member)
        types = [*embedded, *signature.parameters, signature.result]
        packages = [type.qualified.rpartition(".")[0] for type in types if isinstance(type, Foreign)]
        return [Type(f"an interface of {package}") for package in packages if _is_third_party(package)][:1]

    def handed_out(self, program: Program, value: Type, to: str, is_argument: bool, out: Fragment) -> None:
        folder, slash, last = to.rpartition("/")
        package = folder + slash + last.partition(".")[0] if "." in last else ""
        if is_argument and not _is_third_party(package):
            return  # the standard library asks for `STANDARD_METHODS`
        if package and not package.endswith(("/assert", "/require", "/cmp")):
            for method in interfaces.method_set(program, value).values():
                if method.symbol.name[:1].isupper():
                    out.entry_point(method.symbol.key, f"may implement a member of an interface of {package}")

    def is_own_import(self, program: Program, importer: Symbol, found: Found) -> bool:
        steps = importer.target[0].split("/")
        versions = [place for place, step in enumerate(steps) if re.fullmatch(r"v\d+", step)]
        shortest = max(versions, default=0) + 1  # each major version is a module of its own
        return any(_ROOTS.get(program.index, "/".join(steps[:end])) for end in range(shortest, len(steps) + 1))

    def foreign_result(self, name: str, arguments: Sequence[Value]) -> Value:
        return Type(self.string) if name == "fmt.Sprintf" else None

    def package_of(self, program: Program, symbol: Symbol) -> str:
        return posixpath.dirname(symbol.path)

    def declared(self, program: Program, symbol: Symbol, line: int, out: Fragment) -> None:
        if symbol.kind == ir.MODULE:
            folder = posixpath.dirname(symbol.path)
            name = posixpath.basename(folder) or "."
            out.node(Node(_package_node(folder), folder or name, name, "Namespace", "package", "go"))
            out.edge("CONTAINS", _package_node(folder), symbol.key)
        elif symbol.kind == ir.TYPE and not symbol.flags & (ir.IS_INTERFACE | ir.IS_ALIAS | ir.IS_HIDDEN):
            interfaces.report(program, symbol, line, out)


def _is_third_party(package: str) -> bool:
    return "/" in package and "." in package.partition("/")[0]


def _package(program: Program, folder: str) -> Module | None:
    names = FOLDERS.get(program.index, folder)
    return Module(package_scope(folder, max(names, key=names.count)), _package_node(folder)) if names else None


def _package_node(folder: str) -> str:
    return GoLowerer.file_key(f"{folder or '.'}/")


LANGUAGE = Go()
