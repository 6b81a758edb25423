"""Resolves `using` directives. They do not see their neighbours, only the scopes around them (specification 14.5)."""

from collections.abc import Sequence

from edgehop_roslyn.symbols.imports import ImportScope, Usings
from edgehop_roslyn.symbols.scope import Scope
from edgehop_roslyn.symbols.types import Namespace
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import TypeSyntax
from edgehop_roslyn.syntax.records import Using


def resolve_usings(around: ImportScope, namespace: str, usings: Sequence[Using], shared: Usings | None) -> Usings:
    """Those of one namespace's body, added to the `shared` ones that the whole project has."""
    bare = Usings(namespace, {}, frozenset(), ())
    shared_or_bare = shared or bare
    if not usings:
        return shared_or_bare
    aliases, namespaces = dict(shared_or_bare.aliases), set(shared_or_bare.namespaces)
    statics = list(shared_or_bare.statics)
    scope = Scope(around.inside(bare), inherits=False)
    for using in usings:
        target = using.target
        if not (using.alias or using.is_static):
            namespaces.add(target if isinstance(target, str) else _namespace(scope, target, bool(around.levels)))
            continue
        if isinstance(target, str) and target[:1].isupper():
            target = _parse_name(target)
        if using.alias:
            aliases[using.alias] = scope.resolve_namespace_or_type(target)
        else:
            statics.append(scope.resolve(target))
    return Usings(namespace, aliases, frozenset(namespaces), tuple(dict.fromkeys(statics)))


def _namespace(scope: Scope, written: TypeSyntax, may_be_relative: bool) -> str:
    names = []
    while isinstance(written, ir.QualifiedName):
        names.append(written.name)
        written = written.qualifier
    if isinstance(written, ir.Name):
        first = scope.meaning(written.name) if may_be_relative else None
        names.append(first.name if isinstance(first, Namespace) else written.name)
    return ".".join(reversed(names))


def _parse_name(dotted: str) -> TypeSyntax:
    """The syntax of a name that a project file gives as text."""
    written: TypeSyntax = None
    for name in dotted.partition("<")[0].split("."):
        written = ir.QualifiedName(written, name)
    return written
