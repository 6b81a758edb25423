"""The members that Lombok writes. A use of one is a use of the field, or the class, that it is made from."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Container, Lowerer
from edgehop_polyglot.engine.ir import TypeName
from edgehop_polyglot.engine.lowering import Parameter
from edgehop_polyglot.engine.syntax import child, children, field, fields, parts

_SELF, _VOID = ir.named(ir.SELF_TYPE), ir.built_in("void")
_LOGGERS = ("Slf4j", "XSlf4j", "Log", "Log4j", "Log4j2", "CommonsLog", "JBossLog", "Flogger")
_PLURALS = (("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("shes", "sh"), ("uses", "us"), ("s", ""))

Marks = Mapping[str, Mapping[str, str]]  # modifiers and annotations, each with its arguments as they are written


class _Field(NamedTuple):
    name: str
    type: TypeName | None
    key: str
    marks: Marks
    has_value: bool

    @property
    def parameter(self) -> Parameter:
        return Parameter(self.name, self.type)


class Generator:
    """Runs at the end of a class's body, where `lowerer.here` is the class."""

    def __init__(self, lowerer: Lowerer, node: Node, type_of: Callable[[Node, Node], TypeName | None]) -> None:
        self._lowerer, self._node, self._class = lowerer, node, lowerer.here
        self._own = ir.named(self._class.symbol.name, *[ir.named(p.name) for p in self._class.symbol.type_parameters])
        self._marks = self._marks_of(node)
        body = field(node, "body")
        self._body = child(body, "enum_body_declarations") or body
        self._written = {
            (lowerer.text(field(method, "name")), len(parts(field(method, "parameters"))))
            for method in children(self._body, "method_declaration")
        }
        declarators = [(d, each) for d in children(self._body, "field_declaration") for each in fields(d, "declarator")]
        if node.type == "record_declaration":
            declarators += [(component, component) for component in parts(field(node, "parameters"))]
        self._fields = []
        for declaration, declarator in declarators:
            name = lowerer.text(field(declarator, "name"))
            key, type = lowerer.member_key("Field", self._class, name), type_of(declaration, declarator)
            self._fields.append(_Field(name, type, key, self._marks_of(declaration), bool(field(declarator, "value"))))

    def generate(self) -> None:
        for each in self._fields:
            self._accessors(each)
        self._constructors()
        builder = self._marks.get("Builder", self._marks.get("SuperBuilder"))
        if builder is not None:
            self._builder(builder, [each for each in self._fields if "static" not in each.marks])
        for constructor in children(self._body, "constructor_declaration"):
            if (builder := self._marks_of(constructor).get("Builder")) is not None:
                taken = {self._lowerer.text(field(p, "name")) for p in parts(field(constructor, "parameters"))}
                self._builder(builder, [each for each in self._fields if each.name in taken])
        if self._marks.keys() & _LOGGERS:
            self._lowerer.implicit("log", ir.built_in("Logger"), flags=ir.IS_STATIC, kind=ir.FIELD)

    def _marks_of(self, node: Node) -> Marks:
        text, modifiers = self._lowerer.text, child(node, "modifiers")
        marks: dict[str, dict[str, str]] = {}
        for modifier in modifiers.children if modifiers else ():
            marks[text(field(modifier, "name") or modifier).rpartition(".")[2]] = {
                text(field(argument, "key")) or "value": text(field(argument, "value") or argument).strip('"')
                for argument in parts(field(modifier, "arguments"))
            }
        return marks

    def _method(self, name: str, result: TypeName | None, taken: list[Parameter], key: str, flags: int = 0) -> None:
        if (name, len(taken)) not in self._written:
            self._lowerer.implicit(name, result, taken, key, flags)

    def _wants(self, each: _Field, annotation: str, *bundles: str) -> bool:
        """The field's own annotation comes first. Those of the class pass over static fields."""
        if annotation not in each.marks and "static" in each.marks:
            return False
        arguments = each.marks.get(annotation, self._marks.get(annotation))
        if arguments is None:
            return any(bundle in self._marks for bundle in bundles)
        return not arguments.get("value", "").endswith("NONE")

    def _accessors(self, each: _Field) -> None:
        style = {**self._marks.get("Accessors", {}), **each.marks.get("Accessors", {})}
        is_fluent, is_boolean = style.get("fluent") == "true", each.type == ir.built_in("boolean")
        stem = re.sub(r"^is(?=[A-Z])", "", each.name) if is_boolean else each.name
        stem = stem[:1].upper() + stem[1:]
        getter, setter = f"is{stem}" if is_boolean else f"get{stem}", f"set{stem}"
        if is_fluent:
            getter = setter = each.name
        static = ir.IS_STATIC if "static" in each.marks else 0
        if self._wants(each, "Getter", "Data", "Value"):
            self._method(getter, each.type, [], each.key, static)
        if self._wants(each, "Setter", "Data") and "final" not in each.marks:
            chains = style.get("chain", style.get("fluent")) == "true"
            self._method(setter, self._own if chains else _VOID, [each.parameter], each.key, static | ir.IS_SETTER)
        if self._wants(each, "With"):
            self._method(f"with{stem}", self._own, [each.parameter], each.key, ir.IS_SETTER)

    def _constructors(self) -> None:
        def is_final(each: _Field) -> bool:
            return "final" in each.marks or "Value" in self._marks

        every = [f for f in self._fields if "static" not in f.marks and not (is_final(f) and f.has_value)]
        required = [f for f in every if (is_final(f) or "NonNull" in f.marks) and not f.has_value]
        wanted = {"NoArgsConstructor": [], "RequiredArgsConstructor": required, "AllArgsConstructor": every}
        if not self._marks.keys() & wanted.keys() and not child(self._body, "constructor_declaration"):
            wanted = {"Builder": every} if "Builder" in self._marks else {"Data": required, "Value": every}
        if "SuperBuilder" in self._marks:
            wanted.pop("Data", None)
        key = self._class.symbol.key
        for annotation, taken in wanted.items():
            if (arguments := self._marks.get(annotation)) is not None:
                parameters = [each.parameter for each in taken]
                self._lowerer.implicit(ir.CONSTRUCTOR, None, parameters, key)
                if factory := arguments.get("staticName") or arguments.get("staticConstructor"):
                    self._method(factory, self._own, parameters, key, ir.IS_STATIC)

    def _builder(self, options: Mapping[str, str], settable: list[_Field]) -> None:
        lowerer, key = self._lowerer, self._class.symbol.key
        name = options.get("builderClassName") or f"{self._class.symbol.name}Builder"
        self._method(options.get("builderMethodName", "builder"), ir.named(name), [], key, ir.IS_STATIC)
        if options.get("toBuilder") == "true":
            self._method("toBuilder", ir.named(name), [], key)
        lowerer.here = lowerer.nested(name) or self._begin_builder(name)
        scope, prefix = lowerer.here.symbol.scope, options.get("setterPrefix", "")

        def add(method: str, result: TypeName, taken: list[Parameter], key: str, flags: int = ir.IS_SETTER) -> None:
            if not lowerer.has_declared(scope, method):
                lowerer.implicit(method, result, taken, key, flags)

        for each in settable:
            add(_prefixed(prefix, each.name), _SELF, [each.parameter], each.key)
            if "Singular" in each.marks:
                one = each.marks["Singular"].get("value") or _singular(each.name)
                elements = [Parameter("", type) for type in each.type.arguments] if each.type else []
                add(_prefixed(prefix, one), _SELF, elements, each.key)
                add(_prefixed("clear", each.name), _SELF, [], each.key)
        add(options.get("buildMethodName", "build"), self._own, [], key, 0)
        lowerer.here = self._class

    def _begin_builder(self, name: str) -> Container:
        parent = self._lowerer.type_of(next(iter(parts(field(self._node, "superclass"))), None))
        inherits = parent is not None and "SuperBuilder" in self._marks
        bases = (TypeName((*parent.path, f"{parent.name}Builder")),) if parent and inherits else ()
        builder = self._lowerer.begin(ir.TYPE, self._node, None, "class", called=name, flags=ir.IS_HIDDEN, bases=bases)
        self._lowerer.end()
        return builder


def _prefixed(prefix: str, name: str) -> str:
    return prefix + name[:1].upper() + name[1:] if prefix else name


def _singular(name: str) -> str:
    return next((name.removesuffix(many) + one for many, one in _PLURALS if name.endswith(many)), name)
