"""The declarations of C and C++. Every branch of a conditional is read."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from edgehop import Unit
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.entries import ListFamily
from edgehop_polyglot.engine.ir import Expr, Symbol, TypeName
from edgehop_polyglot.engine.lowering import Parameter, effects
from edgehop_polyglot.engine.syntax import child, children, field, fields, first, kind, last, parts
from edgehop_polyglot.languages.c import macros
from edgehop_polyglot.languages.c.expressions import RECORDS, CExpressionLowerer, Declarator, declarator

CONST = " const"  # ends the id of a const member function
_MACRO_NAME = re.compile(r"[A-Z][A-Z0-9_]+")


INCLUDES = ListFamily("includes", list[str])  # by path, as they are written


DEFINITIONS = ListFamily("definitions", list[Symbol])  # by name


class CLowerer(CExpressionLowerer):
    tag = "c"

    def __init__(self, unit: Unit, text: str) -> None:
        self.language = "cpp" if macros.is_cpp(unit.path, text) else "c"
        super().__init__(unit, macros.undecorated(text))
        self.file.symbol.scope = ir.ROOT
        self.file.searched = (ir.ROOT,)
        self._template: tuple[ir.TypeParameter, ...] = ()
        self._is_unnamed_namespace = False

    def repairs(self, source: bytes) -> Iterator[bytes]:
        return macros.repairs(source)

    def _take_template(self) -> tuple[ir.TypeParameter, ...]:
        taken, self._template = self._template, ()
        return taken

    # The preprocessor.

    def on_preproc_include(self, node: Node) -> Expr:
        written = self.text(field(node, "path")).strip()
        if len(written) < 3 or written[0] not in '"<':
            return None
        INCLUDES.add(self.entries, self.path, written)
        return self.imports(node, "", written)

    def on_preproc_if(self, node: Node) -> Expr:
        is_dead = self.text(field(node, "condition")) == "0"
        return self.lower_field(node, "alternative") if is_dead else effects(*self.lower_all(parts(node)[1:]))

    on_preproc_ifdef = on_preproc_elif = on_preproc_elifdef = on_preproc_if

    def on_preproc_def(self, node: Node) -> Expr:
        value = field(node, "value")
        if value is None:
            return None
        around, self.here = self.here, self.file  # a macro is in no scope
        self.begin(ir.FIELD, node, field(node, "name"), "macro", body=value)
        lowered, self.here = self.end(self._macro_body(value)), around
        return lowered

    def on_preproc_function_def(self, node: Node) -> Expr:
        listed, value = field(node, "parameters"), field(node, "value")
        parameters = [Parameter(self.text(name)) for name in parts(listed)]
        parameters += [Parameter("", mode=ir.VARIADIC)] if child(listed, "...") else []
        around, self.here = self.here, self.file
        prologue = self.begin_function(node, field(node, "name"), "macro", parameters, body=value, suffix="")
        lowered, self.here = self.end(effects(prologue, self._macro_body(value))), around
        return lowered

    def _macro_body(self, value: Node | None) -> Expr:
        text = self.text(value).replace("\\\n", "\n")
        self.note_strings(text, self.line(value))
        if quoted := re.fullmatch(r'\s*"((?:[^"\\]|\\.)*)"\s*', text):
            return ir.Text(quoted[1])
        if not re.search(r"\b[A-Za-z_]", re.sub(r'"(?:[^"\\]|\\.)*"', "", text)):
            return None
        pasted = re.sub(r"[ \t]*##?[ \t]*", "_", text)
        with self.fragment(f"void f() {{ {pasted}\n; }}", self.line(value)) as root:
            if not root.has_error:
                return self.lower_field(first(root), "body")
        names = dict.fromkeys(re.findall(r"\b([A-Za-z_]\w*)\s*\(", text))
        return effects(*[self.invoke(None, name, self.line(value)) for name in names])

    # Namespaces and types.

    def on_namespace_definition(self, node: Node) -> Expr:
        written, body = field(node, "name"), field(node, "body")
        names = [] if child(node, "inline") else re.findall(r"\w+", self.text(written))
        was_unnamed = self._is_unnamed_namespace
        self._is_unnamed_namespace |= written is None
        for name in names:
            self.begin(
                ir.MODULE,
                node,
                written,
                "namespace",
                body=body,
                called=name,
                scope=ir.subscope(self.here.symbol.scope, name),
            )
        lowered = self.lower(body)
        for _ in names:
            lowered = self.end(lowered)
        self._is_unnamed_namespace = was_unnamed
        return lowered

    def on_using_declaration(self, node: Node) -> Expr:
        if (named := self.type_of(last(node))) and not self.in_type:
            self.imports(node, ir.WILDCARD if child(node, "namespace") else named.name, *named.path)
        return None

    def on_namespace_alias_definition(self, node: Node) -> Expr:
        self.imports(node, self.text(field(node, "name")), *self.compact(last(node)).split("::"))
        return None

    def on_template_declaration(self, node: Node) -> Expr:
        listed = parts(field(node, "parameters"))
        names = [child(parameter, "type_identifier") for parameter in listed if "type_parameter" in parameter.type]
        self._template += tuple([ir.TypeParameter(self.text(name)) for name in names])
        lowered = self.lower(last(node))
        self._template = ()
        return lowered

    def on_alias_declaration(self, node: Node) -> Expr:
        return self._alias(node, field(node, "name"), self.type_of(field(node, "type")))

    def _alias(self, node: Node, name: Node | None, type: TypeName | None) -> Expr:
        self.begin(ir.TYPE, node, name, "alias", flags=ir.IS_ALIAS, type=type, type_parameters=self._take_template())
        return self.end()

    def on_type_definition(self, node: Node) -> Expr:
        base = field(node, "type")
        declared = [declarator(written) for written in fields(node, "declarator")]
        type, lowered = self.type_of(base), []
        if base and base.type in RECORDS and declared:
            lowered.append(self.on_struct_specifier(base, declared[0].name))
            type = type or ir.named(self.text(declared[0].name))
        for alias in declared:
            if alias.name and type != ir.named(self.text(alias.name)):
                lowered.append(
                    self._alias(node, alias.name, self.declared_type(type, alias._replace(is_function=False)))
                )
        return effects(*lowered)

    def on_struct_specifier(self, node: Node, alias: Node | None = None) -> Expr:
        name, body = field(node, "name") or alias, field(node, "body")
        named, template = self.type_of(name) or (ir.named(self.text(name)) if name else None), self._take_template()
        if named is None:
            return self.lower(body) if self.in_type or node.type == "enum_specifier" else None
        *outer, called = named.path
        if body is None:
            if not outer and not self.in_type and not self.in_code:
                self.publish(self.here.symbol.scope, Symbol(ir.TYPE, called, "", self.path, "", flags=ir.IS_PROTOTYPE))
            return None
        if outer:
            self.register_extension(self.extension(node, TypeName(tuple(outer)), ".".join(outer)).symbol)
        home = self.here.symbol.scope
        symbol = self.begin(
            ir.TYPE,
            node,
            name,
            node.type.removesuffix("_specifier"),
            body=body,
            called=called,
            looked_up_as=self.compact(name) if named.arguments else None,  # a specialisation is not the template
            suffix=self.compact(field(name, "arguments")),
            home=ir.ROOT if self.language == "c" and not self.in_code else None,
            flags=ir.IS_PRIVATE if self._is_unnamed_namespace else 0,
            bases=tuple(filter(None, self.types_of(parts(child(node, "base_class_clause"))))),
            type_parameters=template,
        ).symbol
        if node.type == "enum_specifier":
            is_scoped = child(node, "class", "struct")
            members = effects(
                *[self._enumerator(item, None if is_scoped else home) for item in children(body, "enumerator")]
            )
        else:
            members = self.lower(body)
            if self.has_declared(symbol.scope, ir.CONSTRUCTOR):  # copying must not pass for one of those
                self.implicit(ir.CONSTRUCTOR, None, [Parameter("", ir.named(symbol.name))])
            elif symbol.bases:
                members = effects(ir.BaseConstructors(self.here.heading.line, ()), members)
        lowered = self.end(members)
        return self.end(lowered) if outer else lowered

    on_class_specifier = on_union_specifier = on_enum_specifier = on_struct_specifier

    def on_enumerator(self, node: Node) -> Expr:
        return self.variable(node, field(node, "name"), "enum member", ir.built_in("int"), field(node, "value"))

    def _enumerator(self, node: Node, also_in: str | None) -> Expr:
        own = ir.named(self.here.symbol.name)
        lowered = self.variable(node, field(node, "name"), "enum member", own, field(node, "value"))
        if also_in:
            self.publish(also_in, lowered.symbol)
        return lowered

    # Functions and variables.

    def on_declaration(self, node: Node) -> Expr:
        base = field(node, "type")
        written = fields(node, "declarator")
        lowered = [self.lower(base) if kind(base) in RECORDS and (field(base, "body") or not written) else None]
        for item in written:
            if self.in_code:
                lowered.append(self.local(base, item, self.lower_field(node, "value")))
            elif (declared := declarator(item)).is_function:
                lowered.append(self._function(node, declared))
            elif kind(declared.name) in ("identifier", "field_identifier"):
                lowered.append(self._variable(node, declared))
            else:
                lowered.append(self.lower(declared.value))
        return effects(*lowered)

    on_field_declaration = on_declaration

    def _storage(self, node: Node) -> set[str]:
        return {self.text(word) for word in children(node, "storage_class_specifier")}

    def _variable(self, node: Node, declared: Declarator) -> Expr:
        storage = self._storage(node)
        flags = ir.IS_PROTOTYPE if "extern" in storage and not declared.value else 0
        flags |= ir.IS_PRIVATE if not self.in_type and ("static" in storage or self._is_unnamed_namespace) else 0
        type = self.declared_type(self.type_of(field(node, "type")), declared)
        value = declared.value or field(node, "default_value")
        flavor = "field" if self.in_type else "variable"
        home = self.here.symbol.scope
        lowered = self.variable(
            node,
            declared.name,
            flavor,
            type,
            lambda: self.initializer(type, value),
            body=value,
            flags=flags,
            target=(home,),
        )
        if not flags and not self.in_type:
            DEFINITIONS.add(self.entries, self.text(declared.name), lowered.symbol)
        return lowered

    def on_function_definition(self, node: Node) -> Expr:
        written = field(node, "declarator")
        declared, base = declarator(written), field(node, "type")
        if self.in_code:  # a macro that opens a loop
            return self.lower_field(node, "body")
        macro = self.text(
            declared.name if base is None else base if kind(written) == "parenthesized_declarator" else None
        )
        if _MACRO_NAME.fullmatch(macro) and macro != self.here.heading.name:
            return self._macro_function(node, macro, self.compact(field(written, "parameters") or written))
        if not declared.is_function:
            return self.lower_field(node, "body")
        return None if child(node, "delete_method_clause") else self._function(node, declared)

    def _macro_function(self, node: Node, macro: str, arguments: str) -> Expr:
        """A body whose heading is a macro, such as a test's. A fixture's members are in view."""
        names = re.findall(r"\w+", arguments) or [macro]
        has_fixture = macro.endswith(("TEST_F", "TEST_P")) and len(names) == 2
        if has_fixture:
            self.extension(node, ir.named(names[0]), names.pop(0))
        flags = ir.IS_TEST if "TEST" in macro else 0
        lowered = self.function(
            node,
            None,
            "function",
            (),
            body=field(node, "body"),
            called=".".join(names),
            suffix="",
            home="",
            flags=flags,
        )
        return self.end(lowered) if has_fixture else lowered

    def _function(self, node: Node, declared: Declarator) -> Expr:
        name = declared.name
        outer: list[str] = []
        while kind(name) == "qualified_identifier":
            outer += scope.path if (scope := self.type_of(field(name, "scope"))) else ("",)
            name = field(name, "name")
        called = self.compact(field(name, "name") if kind(name) == "template_function" else name)
        template, body, base = self._take_template(), field(node, "body"), field(node, "type")
        owner = outer[-1] if outer else self.here.heading.name if self.in_type else ""
        if not called or (body is None and (outer or (base is None and called.lstrip("~") != owner))):
            return self.lower(body)  # a friend, or a macro that passes for a prototype
        flavor = "constructor" if called == owner else "method" if owner else "function"
        flags = self._function_flags(node, declared, is_member=bool(owner))
        if outer:
            self.extension(node, TypeName(tuple(outer)), ".".join(outer), type_parameters=template)
        parameters = self.parameters(declared.function)
        required = [parameter for parameter in parameters if parameter.mode == ir.REQUIRED]
        converts = len(required) == 1 and not child(node, "explicit_function_specifier")
        if flavor == "constructor" and not outer and (converts or not required):
            flags |= ir.IS_IMPLICIT  # for a conversion, a copy, a member or an element
        suffix = f"({','.join([parameter.spelling for parameter in parameters])})"
        suffix += CONST if child(declared.function, "type_qualifier") else ""
        result = first(child(declared.function, "trailing_return_type")) or base
        prologue = self.begin_function(
            node,
            name,
            flavor,
            parameters,
            body=child(node, "field_initializer_list") or body,
            called=called,
            suffix=suffix if self.language == "cpp" else "",
            flags=flags,
            type=self.declared_type(self.type_of(result), declared),
            type_parameters=template,
            target=() if outer else (self.here.symbol.scope,),
        )
        if node.type == "function_definition" and (outer or not owner):
            DEFINITIONS.add(self.entries, called, self.here.symbol)
        initializers, bases = child(node, "field_initializer_list"), None
        named = tuple([type.name for type in self.types_of(filter(None, map(first, parts(initializers)))) if type])
        if flavor == "constructor" and body and called not in named:
            bases = ir.BaseConstructors(self.here.heading.line, named)
        lowered = self.end(effects(prologue, bases, self.lower(initializers), self.lower(body)))
        return self.end(lowered) if outer else lowered

    def _function_flags(self, node: Node, declared: Declarator, is_member: bool) -> int:
        flags = 0 if node.type == "function_definition" else ir.IS_PROTOTYPE
        if "static" in self._storage(node):
            flags |= ir.IS_STATIC if is_member else ir.IS_PRIVATE
        if self._is_unnamed_namespace:
            flags |= ir.IS_PRIVATE
        if child(declared.function, "virtual_specifier"):
            flags |= ir.IS_OVERRIDE
        if child(node, "virtual") or child(declared.function, "virtual_specifier"):
            flags |= ir.IS_VIRTUAL | (ir.IS_ABSTRACT if field(node, "default_value") else 0)
        return flags

    def on_field_initializer(self, node: Node) -> Expr:
        """A base or a field, given its arguments."""
        return ir.Initialize(self.type_of(first(node)), self.line(node), self.arguments(last(node)))
