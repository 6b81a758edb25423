"""Leads from a symbol's own declaration: it is offered to a framework, a test runner or the runtime."""

from collections.abc import Iterator, Sequence
from typing import Final

from edgehop.model import Node
from edgehop.queries.answers import Lead
from edgehop.queries.engine.caveats import MAIN_NAMES
from edgehop.queries.engine.reading import Reading
from edgehop.queries.engine.traversal import family

# Attributes that speak to a compiler, an analyser or a debugger, or that hide a member. Nothing finds a symbol by one.
_INERT: Final = frozenset(
    """Obsolete Deprecated deprecated Experimental SuppressMessage UnconditionalSuppressMessage SuppressWarnings
    Suppress MethodImpl SkipLocalsInit Conditional Pure Flags AttributeUsage CLSCompliant ComVisible
    EditorBrowsable GeneratedCode CompilerGenerated ExcludeFromCodeCoverage DebuggerStepThrough DebuggerHidden
    DebuggerNonUserCode DebuggerBrowsable DebuggerDisplay StackTraceHidden SupportedOSPlatform
    UnsupportedOSPlatform RequiresUnreferencedCode RequiresDynamicCode DllImport LibraryImport
    DefaultDllImportSearchPaths GeneratedRegex LoggerMessage ThreadStatic SetsRequiredMembers AllowNull
    DisallowNull MaybeNull NotNull NonNull Nonnull Nullable NotNullIfNotNull MemberNotNull MemberNotNullWhen
    DoesNotReturn Override override overload SafeVarargs FunctionalInterface VisibleForTesting JvmStatic
    JvmOverloads Throws staticmethod classmethod abstractmethod property cached_property setter deleter cache
    lru_cache wraps final contextmanager asynccontextmanager dataclass total_ordering inline must_use allow doc
    cfg derive discardableResult available MainActor""".split()  # noqa: SIM905
)
_HIDING: Final = frozenset(["JsonIgnore", "XmlIgnore", "IgnoreDataMember", "NonSerialized", "NotMapped", "NonAction"])


def telling_attributes(node: Node) -> list[str]:
    """The names of those by which something may find it."""
    names = dict.fromkeys(attribute.name for attribute in node.attributes)
    return [name for name in names if name not in _INERT and name not in _HIDING]


def way_in(node: Node) -> str | None:
    """Why something outside the source may use the symbol, if its declaration says so."""
    if node.routes and node.kind == "NamedType":
        return f"The router shows this page at {', '.join(node.routes[:3])}."
    if node.routes:
        return f"The web framework calls this for {', '.join(node.routes[:3])}, whoever sends the request."
    if node.is_test:
        return "The test runner calls this."
    if node.entry_points:
        return f"It {node.entry_points[0]}."
    if node.kind == "Method" and node.simple_name in MAIN_NAMES:
        return "This is a program's entry point."
    return None


def marking(node: Node) -> str | None:
    """The same, if its attributes say so."""
    if attributes := telling_attributes(node):
        return f"It is marked {', '.join(attributes[:3])}, by which a framework may find it."
    return None


def _generated(contract: Node) -> str | None:
    """Of what a build generates from a `.proto` file or the like, the graph has the declarations and not the calls."""
    path = (contract.source_doc or "").lower()
    if contract.language == "csharp" and path and not path.endswith((".cs", ".razor", ".cshtml")):
        return "Code that the build generates from this file calls it."
    return None


def ways_in(reading: Reading, nodes: Sequence[Node]) -> Iterator[Lead]:
    """Those of the nodes, and of the members that they stand in for."""
    contracts = family(reading, [node.id for node in nodes], "out")
    for node in nodes:
        # An attribute on data only describes it, so that is as circumstantial as the data's being serialised.
        if reason := way_in(node) or (node.kind not in ("Property", "Field") and marking(node)):
            yield Lead("framework", reason, node.source_doc, node.line, reading.ref(node))
            continue
        for contract in reading.nodes(contracts.get(node.id, ())).values():
            if reason := way_in(contract) or _generated(contract) or (contract.kind == "Method" and marking(contract)):
                yield Lead("framework", reason, contract.source_doc, contract.line, reading.ref(contract))
                break
