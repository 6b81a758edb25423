"""Imports, exports, namespaces and ambient declarations."""

from tree_sitter import Node

from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.lowering import expressions, statements, variables, vue_options
from edgehop_oxc.lowering.parsing import first_part, parts, property_name, text, unwrap
from edgehop_oxc.lowering.state import TYPE, VALUE, Function, Lowering, Name, lowers_statement


def _imported(cx: Lowering, source: Node, name: str) -> int:
    return cx.intern((r.IMPORT, (text(source)[1:-1] or ".", name)))


def _note_import(cx: Lowering, source: Node, name: str = r.WHOLE_MODULE) -> None:
    cx.sites.append((r.IMPORTED, cx.outline.module_id, _imported(cx, source, name), source.start_byte))


def import_call(cx: Lowering, call: Node, *, dynamic: bool) -> int:
    """`require("m")` or `import("m")`; nothing if the specifier is computed."""
    source = first_part(call.child_by_field_name("arguments") or call)
    if source is None or not (
        source.type == "string" or (source.type == "template_string" and source.child_count == 3)
    ):
        return 0
    is_require = text(call).startswith("require")
    name = r.REQUIRED if is_require else r.WHOLE_MODULE
    row = _imported(cx, source, name)
    _note_import(cx, source, name)
    cx.is_module = cx.is_module or (is_require and cx.is_javascript)
    return cx.intern((r.DYNAMIC_IMPORT, None, row)) if dynamic else row


def masked_import(cx: Lowering, name: Node) -> int:
    """The `import("m")` that parsing replaced by underscores."""
    written = cx.script.source[name.start_byte : name.end_byte]
    if not written.startswith(b"import("):
        return 0
    row = cx.intern((r.IMPORT, (written[8:-2].decode() or ".", r.WHOLE_MODULE)))
    cx.sites.append((r.IMPORTED, cx.outline.module_id, row, name.start_byte))
    return row


def demote_mention(cx: Lowering, value: int) -> None:
    """Importing or exporting a function is not a way of calling it. `value` has just been lowered."""
    if cx.sites and cx.sites[-1][::2] == (r.PASSED, value):
        cx.sites[-1] = (r.READ, *cx.sites[-1][1:])


def declare_imports(cx: Lowering, node: Node) -> None:
    if node.type == "import_alias":
        cx.declare(text(first_part(node) or node), VALUE | TYPE, linked=True)
        return
    cx.is_module = cx.is_module or cx.scope is cx.file_scope
    clause = first_part(node)
    source = node.child_by_field_name("source") or (clause and clause.child_by_field_name("source"))
    if source is None or clause is None:
        return
    _note_import(cx, source, r.REQUIRED if clause.type == "import_require_clause" else r.WHOLE_MODULE)

    def declare(local: Node | None, exported: str) -> None:
        if local:
            name = cx.declare(text(local), VALUE | TYPE, linked=True)
            name.declarations.append(_imported(cx, source, exported))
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
                        cx.spelled(_imported(cx, source, property_name(original)), original)


@lowers_statement("import_statement")
def _import(cx: Lowering, node: Node) -> None:
    """Hoisting has done it all."""


@lowers_statement("import_alias")
def _import_alias(cx: Lowering, node: Node) -> None:
    alias, *_, target = parts(node)
    root, *path = text(target).split(".")
    row = _local(cx, root)
    for name in path:
        row = cx.intern((r.GET, name, row))
    cx.declare(text(alias), VALUE | TYPE, linked=True).declarations.append(_forward(cx, text(alias), row))


def _local(cx: Lowering, spelling: str) -> int:
    name = cx.values.get(spelling) or cx.types.get(spelling)
    return name.row if name else cx.intern((r.GLOBAL, spelling))


def _forward(cx: Lowering, name: str, value: int, node_id: str | None = None) -> int:
    return cx.add((r.VARIABLE, (cx.linked(node_id), name, r.FORWARD), 0, value))


@lowers_statement("export_statement")
def _export(cx: Lowering, node: Node) -> None:
    tokens = {child.type: child for child in node.children}
    declaration, source = node.child_by_field_name("declaration"), node.child_by_field_name("source")
    if declaration:
        cx.statement(declaration)
        for name in statements.declared_names(declaration):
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
            row = _imported(cx, source, name) if source else _local(cx, name)
            cx.exports[property_name(alias or original)] = row
            for spelled in filter(None, (original, alias)):
                cx.spelled(row, spelled, r.EXPORTED)
    elif source and (namespace := tokens.get("namespace_export")):
        cx.exports[property_name(namespace.children[-1])] = _imported(cx, source, r.WHOLE_MODULE)
    elif source:
        cx.export_sources.append(_imported(cx, source, r.WHOLE_MODULE))
    if source:
        _note_import(cx, source)


def _exported_value(cx: Lowering, node: Node, keyword: Node, value: Node | None) -> int:
    if value is None:
        return 0
    inner = unwrap(value)
    if inner.type == "identifier":
        cx.spelled(_local(cx, text(inner)), inner, r.EXPORTED)
        return _forward(cx, "default", _local(cx, text(inner)))
    if inner.type == "member_expression":
        return _forward(cx, "default", expressions.reference(cx, inner, r.READ))
    vue_options.note_default_export(cx, inner)
    node_id = None
    if keyword.type == "default":  # a component's file is the node of what it exports
        node_id = variables.declare_holder(cx, node, keyword, "default", inner, is_export=not cx.script.is_component)
    return _forward(cx, "default", variables.held_value(cx, value, "default", node_id, 0, binds=False), node_id)


@lowers_statement("ambient_declaration")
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


@lowers_statement("internal_module", "module")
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
    row = cx.add((r.NAMESPACE, (None, False), cx.members(exports)))
    for part in reversed(path):
        row = cx.add((r.NAMESPACE, (None, False), cx.members({part: row})))
    name.declarations.append(row)


def _ambient_module(cx: Lowering, specifier: Node, body: Node) -> None:
    prefix = cx.prefix
    if cx.is_typings:  # frameworks know a package's types by these names
        cx.prefix = f"{property_name(specifier)}."
    exports, assigned, sources = _contents(cx, body)
    cx.prefix = prefix
    if cx.is_module:
        for name, row in exports.items():
            cx.roots.append((keys.augmentations(name), cx.listing([_imported(cx, specifier, r.WHOLE_MODULE), row])))
    else:
        module = cx.add((r.MODULE, (None,), cx.members(exports), assigned, *sources))
        cx.roots.append((keys.ambient_module(property_name(specifier)), module))


def _contents(
    cx: Lowering, body: Node, namespace: Name | None = None, *, is_global: bool = False
) -> tuple[dict[str, int], int, list[int]]:
    """Lower the body of a namespace or a module. Gives its exports, its `export =` and its `export *` sources."""
    outer = cx.exports, cx.export_sources, cx.module_object.declarations, cx.function
    cx.exports, cx.export_sources, cx.module_object.declarations, cx.function = {}, [], [], Function()
    earlier = cx.open_scope()
    for part in (cx.rows[row] for row in (namespace.declarations if namespace else ())):
        for spelling, position in cx.rows[part[2]][1].items() if part[0] == r.NAMESPACE else ():
            cx.declare(spelling, VALUE | TYPE, linked=True).declarations.append(cx.rows[part[2]][2 + position])
    scope = cx.open_scope()
    if is_global:
        cx.global_scope = cx.scope
    statements.function_body(cx, body.named_children)
    exports = {name.text: name.row for name in cx.scope.values()} | cx.exports if cx.is_ambient else cx.exports
    contents = exports, next(iter(cx.module_object.declarations), 0), cx.export_sources
    cx.close_scope(scope)
    cx.close_scope(earlier)
    cx.exports, cx.export_sources, cx.module_object.declarations, cx.function = outer
    return contents
