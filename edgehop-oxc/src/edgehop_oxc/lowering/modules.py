"""Imports, exports, namespaces and ambient declarations."""

from __future__ import annotations

from tree_sitter import Node

from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.lowering import hoisting, holders, imports, references, vue_options
from edgehop_oxc.lowering.parsing import (
    first_part,
    parts,
    property_name,
    text,
    unwrap,
)
from edgehop_oxc.lowering.state import (
    TYPE,
    VALUE,
    Lowering,
    Name,
    Returns,
    StatementRule,
)


def _import(cx: Lowering, node: Node) -> None:
    """Hoisting has done it all."""


def _import_alias(cx: Lowering, node: Node) -> None:
    alias, *_, target = parts(node)
    root, *path = text(target).split(".")
    row = _local(cx, root)
    for name in path:
        row = cx.intern(r.Get(name, row))
    cx.declare(text(alias), VALUE | TYPE, linked=True).declarations.append(_forward(cx, text(alias), row))


def _local(cx: Lowering, spelling: str) -> int:
    name = cx.values.get(spelling) or cx.types.get(spelling)
    return name.row if name else cx.intern(r.Global(spelling))


def _forward(cx: Lowering, name: str, value: int, node_id: str | None = None) -> int:
    return cx.add(r.Variable(cx.linked(node_id), name, "forward", 0, value))


def _export(cx: Lowering, node: Node) -> None:
    tokens = {child.type: child for child in node.children}
    declaration, source = node.child_by_field_name("declaration"), node.child_by_field_name("source")
    if declaration:
        cx.statement(declaration)
        for name in hoisting.declared_names(declaration):
            cx.exports["default" if "default" in tokens else name] = _local(cx, name)
    elif keyword := tokens.get("default") or tokens.get("="):
        row = _exported_value(cx, node, keyword, node.child_by_field_name("value") or first_part(node))
        if keyword.type == "default":
            cx.exports["default"] = row
        else:
            cx.module_object.declarations.append(row)
    elif clause := tokens.get("export_clause"):
        for specifier in parts(clause):
            original = specifier.child_by_field_name("name") or specifier
            alias, name = specifier.child_by_field_name("alias"), property_name(original)
            row = imports.imported(cx, source, name) if source else _local(cx, name)
            cx.exports[property_name(alias or original)] = row
            for spelled in filter(None, (original, alias)):
                cx.spelled(row, spelled, "exported")
    elif source and (namespace := tokens.get("namespace_export")):
        cx.exports[property_name(namespace.children[-1])] = imports.imported(cx, source, r.WHOLE_MODULE)
    elif source:
        cx.export_sources.append(imports.specifier_of(source))
    if source:
        imports.note_import(cx, source)


def _exported_value(cx: Lowering, node: Node, keyword: Node, value: Node | None) -> int:
    if value is None:
        return 0
    inner = unwrap(value)
    if inner.type == "identifier":
        cx.spelled(_local(cx, text(inner)), inner, "exported")
        return _forward(cx, "default", _local(cx, text(inner)))
    if inner.type == "member_expression":
        return _forward(cx, "default", references.reference(cx, inner, "read"))
    vue_options.note_default_export(cx, inner)
    node_id = None
    if keyword.type == "default":  # a component's file is the node of what it exports
        node_id = holders.declare_holder(cx, node, keyword, "default", inner, is_export=not cx.code.is_component)
    return _forward(cx, "default", holders.held_value(cx, value, "default", node_id, 0, binds=False), node_id)


def _ambient(cx: Lowering, node: Node) -> None:
    inner, was_ambient = first_part(node), cx.is_ambient
    cx.is_ambient = True
    if inner and inner.type == "statement_block":  # declare global
        exports, _, _ = _contents(cx, inner, is_global=True)
        cx.roots += [(keys.global_name(name), row) for name, row in exports.items()]
        cx.declares_globals = True
    else:
        cx.statement(inner)
    cx.is_ambient = was_ambient


def _namespace(cx: Lowering, node: Node) -> None:
    key, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if key is None or body is None:
        return
    if key.type == "string":
        _ambient_module(cx, key, body)
        return
    root, *path = text(key).split(".")
    name, prefix = cx.scope.get(root) or cx.declare(root, VALUE | TYPE, linked=True), cx.prefix
    cx.prefix += f"{text(key)}."
    exports, _, _ = _contents(cx, body, None if path else name)
    cx.prefix = prefix
    row = cx.add(r.Namespace(cx.members(exports)))
    for part in reversed(path):
        row = cx.add(r.Namespace(cx.members({part: row})))
    name.declarations.append(row)


def _ambient_module(cx: Lowering, specifier: Node, body: Node) -> None:
    prefix = cx.prefix
    if cx.is_typings:  # frameworks know a package's types by these names
        cx.prefix = f"{property_name(specifier)}."
    exports, assigned, sources = _contents(cx, body)
    cx.prefix = prefix
    if cx.is_module:
        for name, row in exports.items():
            cx.roots.append((keys.augmentations(name), cx.add(r.Augmentation(imports.specifier_of(specifier), row))))
    else:
        module = cx.add(r.Module(None, cx.members(exports), assigned, tuple(sources)))
        cx.roots.append((keys.ambient_module(property_name(specifier)), module))


def _contents(
    cx: Lowering, body: Node, namespace: Name | None = None, *, is_global: bool = False
) -> tuple[dict[str, int], int, list[str]]:
    """Lower the body of a namespace or a module. Gives its exports, its `export =` and its `export *` sources."""
    outer = cx.exports, cx.export_sources, cx.module_object.declarations, cx.returns
    cx.exports, cx.export_sources, cx.module_object.declarations, cx.returns = {}, [], [], Returns()
    earlier = cx.open_scope()
    for part in (cx.rows[row] for row in (namespace.declarations if namespace else ())):
        if isinstance(part, r.Namespace) and isinstance(members := cx.rows[part.members], r.Members):
            for spelling, symbol in members.symbols.items():
                cx.declare(spelling, VALUE | TYPE, linked=True).declarations.append(symbol)
    scope = cx.open_scope()
    if is_global:
        cx.global_scope = cx.scope
    hoisting.function_body(cx, body.named_children)
    exports = {name.text: name.row for name in cx.scope.values()} | cx.exports if cx.is_ambient else cx.exports
    contents = exports, next(iter(cx.module_object.declarations), 0), cx.export_sources
    cx.close_scope(scope)
    cx.close_scope(earlier)
    cx.exports, cx.export_sources, cx.module_object.declarations, cx.returns = outer
    return contents


STATEMENTS: dict[str, StatementRule] = {
    "import_statement": _import,
    "import_alias": _import_alias,
    "export_statement": _export,
    "ambient_declaration": _ambient,
    **dict.fromkeys(("internal_module", "module"), _namespace),
}
