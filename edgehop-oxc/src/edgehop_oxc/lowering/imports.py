"""Imports, in all their spellings."""

from __future__ import annotations

from tree_sitter import Node

from edgehop_oxc import rows as r
from edgehop_oxc.body import Site
from edgehop_oxc.lowering.parsing import (
    first_part,
    property_name,
    text,
)
from edgehop_oxc.lowering.state import (
    TYPE,
    VALUE,
    Lowering,
)


def specifier_of(source: Node) -> str:
    return text(source)[1:-1] or "."


def imported(cx: Lowering, source: Node, name: str) -> int:
    return cx.intern(r.Import(specifier_of(source), name))


def note_import(cx: Lowering, source: Node, name: str = r.WHOLE_MODULE) -> None:
    cx.sites.append(Site("imported", cx.nodes.module_id, imported(cx, source, name), source.start_byte))


def import_call(cx: Lowering, call: Node, *, dynamic: bool) -> int:
    """`require("m")` or `import("m")`; nothing if the specifier is computed."""
    source = first_part(call.child_by_field_name("arguments") or call)
    if source is None or not (
        source.type == "string" or (source.type == "template_string" and source.child_count == 3)
    ):
        return 0
    is_require = text(call).startswith("require")
    name = r.REQUIRED if is_require else r.WHOLE_MODULE
    row = imported(cx, source, name)
    note_import(cx, source, name)
    cx.is_module = cx.is_module or (is_require and cx.is_javascript)
    return cx.intern(r.DynamicImport(row)) if dynamic else row


def masked_import(cx: Lowering, name: Node) -> int:
    """The `import("m")` that parsing replaced by underscores."""
    written = cx.code.source[name.start_byte : name.end_byte]
    if not written.startswith(b"import("):
        return 0
    row = cx.intern(r.Import(written[8:-2].decode() or ".", r.WHOLE_MODULE))
    cx.sites.append(Site("imported", cx.nodes.module_id, row, name.start_byte))
    return row


def demote_mention(cx: Lowering, value: int) -> None:
    """Importing or exporting a function is not a way of calling it. `value` has just been lowered."""
    if cx.sites and cx.sites[-1].role == "passed" and cx.sites[-1].row == value:
        cx.sites[-1].role = "read"


def declare_imports(cx: Lowering, node: Node) -> None:
    if node.type == "import_alias":
        cx.declare(text(first_part(node) or node), VALUE | TYPE, linked=True)
        return
    cx.is_module = cx.is_module or cx.scope is cx.file_scope
    clause = first_part(node)
    source = node.child_by_field_name("source") or (clause and clause.child_by_field_name("source"))
    if source is None or clause is None:
        return
    note_import(cx, source, r.REQUIRED if clause.type == "import_require_clause" else r.WHOLE_MODULE)

    def declare(local: Node | None, exported: str) -> None:
        if local:
            name = cx.declare(text(local), VALUE | TYPE, linked=True)
            name.declarations.append(imported(cx, source, exported))
            cx.spelled(name.row, local)

    if clause.type == "import_require_clause":
        declare(first_part(clause), r.REQUIRED)
    elif clause.type == "import_clause":
        for part in clause.named_children:
            if part.type == "identifier":
                declare(part, "default")
            elif part.type == "namespace_import":
                declare(first_part(part), r.WHOLE_MODULE)
            for specifier in part.named_children if part.type == "named_imports" else ():
                if original := specifier.child_by_field_name("name"):
                    alias = specifier.child_by_field_name("alias")
                    declare(alias or original, property_name(original))
                    if alias:
                        cx.spelled(imported(cx, source, property_name(original)), original)
