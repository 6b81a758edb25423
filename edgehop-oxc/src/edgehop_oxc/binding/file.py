"""Binds one file, and writes its nodes."""

from posixpath import basename

from edgehop import Fragment, Index, Node
from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.binding import attributes, entry_points
from edgehop_oxc.binding.dispatch import Hierarchy
from edgehop_oxc.binding.links import Access, Linker
from edgehop_oxc.binding.packages import OUTSIDE, PackageLinker
from edgehop_oxc.body import Body, Lines, Role, Script
from edgehop_oxc.checker.memory import FileChecker
from edgehop_oxc.hosting.host import Host
from edgehop_oxc.hosting.script import BoundScript, bound_scripts
from edgehop_oxc.project.installed import module_folders
from edgehop_oxc.project.paths import is_among_tests, is_named_as_test

_TEST_FUNCTIONS = frozenset(("describe", "it", "test", "suite"))
_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
_ACCESS: dict[Role, Access] = {"written": "write", "filled": "write", "updated": "both"}
_RECURSIVE: tuple[Role, ...] = ("invoked", "constructed", "rendered")  # only these lead to their own node


def bind(path: str, body: Body, index: Index, out: Fragment) -> None:
    checker, scripts = FileChecker(index), bound_scripts(path, body)
    host = Host(checker, path, scripts, out)
    for bound in scripts:
        table, script, lines = bound.table, bound.script, bound.lines
        if script.is_page or (script.is_template(path) and not index.get(keys.template_owner(path))):
            if host.report(bound):
                out.node(_script_node(path, script, lines, "page"))
            continue
        _write_nodes(path, script, lines, out)
        linker = PackageLinker(checker, table) if module_folders(index, path) else Linker(checker, table)
        _write_edges(linker, Hierarchy(checker, table, out), bound, out)
        bound.functions = linker.functions
        linker.release()
        attributes.report(checker, table, script, out)
        entry_points.report(checker, table, script, out)
        host.report(bound)
    host.release()


def _write_edges(linker: Linker, hierarchy: Hierarchy, bound: BoundScript, out: Fragment) -> None:
    table, script, lines = bound.table, bound.script, bound.lines
    for site in script.sites:
        role, owner, index = site.role, site.owner, site.row
        if role == "derived":
            hierarchy.declare(index, lines.at(site.offset))
        elif role == "conformed":
            hierarchy.conform(owner, table.at(index, r.Get))
        elif role == "invoked" or role == "constructed":
            call = table.at(index, r.Invocation)
            hierarchy.convert_arguments(call, owner, lines.at(site.offset))
            index = call.callee
        for link in linker.links(role, index):
            if link.type == OUTSIDE:
                out.outside(owner, link.target, lines.at(site.offset))
            elif not link.is_bound:
                out.unbound(owner, link.target, lines.at(site.offset), link.type)
            elif link.target != owner or role in _RECURSIVE:
                access = _ACCESS.get(role, "read") if link.type == "USES" else "read"
                line = lines.at(site.offset)
                out.edge(
                    link.type, owner, link.target, line, link.trust, link.rule, receiver=link.receiver, access=access
                )
    for conversion in script.conversions:
        hierarchy.convert(conversion.value, conversion.expected)


def _language(path: str) -> str:
    return "typescript" if path.lower().endswith(_TYPESCRIPT) else "javascript"


def _script_node(path: str, script: Script, lines: Lines, flavor: str) -> Node:
    name, first, last = basename(script.label), lines.at(script.start), lines.at(max(script.start, script.end - 1))
    is_component, is_test = script.is_component and flavor != "page", _is_test(path, script)
    return Node(
        script.id,
        name,
        name,
        "Namespace",
        flavor,
        _language(path),
        path,
        first,
        last,
        is_component=is_component,
        is_test=is_test,
    )


def _write_nodes(path: str, script: Script, lines: Lines, out: Fragment) -> None:
    if script.label == path:
        flavor = "template" if script.is_component else "module"
    else:
        flavor = "component" if script.is_component else "script"
    out.node(_script_node(path, script, lines, flavor))
    language = _language(path)
    rendering = {node.container for node in script.nodes if node.has_markup and node.name == "render"}
    for node in script.nodes:
        shows_markup = node.has_markup and (node.name[:1].isupper() or node.name == "default") and node.name[1:2] != "_"
        line = lines.at(node.offset)
        out.node(
            Node(
                id=node.id,
                name=node.name,
                simple_name=node.name,
                kind=node.id.partition(":")[0],
                flavor=node.flavor,
                language=language,
                source_doc=path,
                line=line,
                end_line=max(line, lines.at(node.end - 1)),
                is_abstract=node.is_abstract,
                is_component=shows_markup or (node.flavor == "class" and node.id in rendering),
                signature=node.signature,
                doc=node.doc,
            )
        )
        out.edge("CONTAINS", node.container, node.id, line)


def _is_test(path: str, script: Script) -> bool:
    """Test cases are anonymous callbacks, so it is their file that counts as the test."""
    if is_named_as_test(path):
        return True
    names = (row.name for row in script.rows if type(row) is r.Global or type(row) is r.Symbol)
    return is_among_tests(path) and not _TEST_FUNCTIONS.isdisjoint(names)
