"""Java as Kotlin sees it, and Kotlin as Java does. Each lowers the other's files for their declarations alone.

See "Calling Java from Kotlin" and "Calling Kotlin from Java" in Kotlin's documentation.
"""

import posixpath
import re

from msgspec.structs import replace
from tree_sitter import Node

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.declaring import Lowerer
from edgehop_polyglot.engine.ir import Expr, Symbol, TypeName
from edgehop_polyglot.engine.syntax import child, children
from edgehop_polyglot.languages.java.lowerer import JavaLowerer
from edgehop_polyglot.languages.kotlin.lowerer import KotlinLowerer

_PRIMITIVES = ("byte", "short", "char", "int", "long", "float", "double", "boolean")
_IN_KOTLIN = {name: name.title() for name in _PRIMITIVES} | {"Object": "Any", "void": "Unit", ir.ARRAY: "Array"}
_IN_JAVA = {kotlin: java for java, kotlin in _IN_KOTLIN.items()}
_IN_JAVA |= {f"Mutable{name}": name for name in ("List", "Set", "Map", "Collection", "Iterable")}
_IN_KOTLIN |= {"Integer": "Int", "Character": "Char"}
_ACCESSOR = re.compile(r"(?P<verb>get|set|is)(?P<stem>[A-Z]\w*)")
_JVM_NAME = re.compile(r'JvmName\("(\w+)"\)')


class JavaForKotlin(JavaLowerer):
    def publish(self, scope: str, symbol: Symbol) -> None:
        """Getters and setters are properties too. A private field would hide the property that is named after it."""
        if symbol.kind == ir.FIELD and symbol.flags & ir.IS_PRIVATE:
            return
        symbol = _respelled(symbol, _IN_KOTLIN)
        super().publish(scope, symbol)
        accessor = _ACCESSOR.fullmatch(symbol.name)
        if not accessor or symbol.kind != ir.FUNCTION or symbol.flags & (ir.IS_STATIC | ir.IS_PRIVATE):
            return
        verb, stem = accessor["verb"], accessor["stem"]
        name = re.sub(r"^(?:[A-Z]+(?![a-z])|[A-Z])", lambda capitals: capitals[0].lower(), stem)  # URLPath: urlPath
        property = replace(symbol, kind=ir.FIELD, name=name, parameters=(), flags=symbol.flags | ir.IS_ACCESSOR)
        if verb == "set" and len(symbol.parameters) == 1:
            setter = replace(property, type=symbol.parameters[0].type, flags=property.flags | ir.IS_SETTER)
            super().publish(scope, setter)
            if setter.type == ir.built_in("Boolean"):
                super().publish(scope, replace(setter, name=f"is{stem}"))
        elif verb != "set" and not symbol.parameters:
            super().publish(scope, replace(property, name=symbol.name if verb == "is" else name))


class KotlinForJava(KotlinLowerer):
    _facade = ""  # the scope of the class that holds the file's functions and properties

    def lower_file(self, root: Node) -> Expr:
        stem = re.sub(r"\W", "_", posixpath.basename(self.path).removesuffix(".kt"))
        given = _JVM_NAME.search(" ".join(map(self.text, children(root, "file_annotation"))))
        name = given[1] if given else f"{stem[:1].upper()}{stem[1:]}Kt"
        package = self.package_scope(root)
        self._facade = f"facade {package}.{name}"  # files may share one
        self.begin(ir.TYPE, root, None, "class", called=name, flags=ir.IS_HIDDEN, home=package, scope=self._facade)
        self.end()
        return super().lower_file(root)

    def on_object_declaration(self, node: Node) -> Expr:
        declared = super().on_object_declaration(node)
        if isinstance(declared, ir.Declare) and child(node, "object"):
            symbol = declared.symbol
            instance = Symbol(ir.FIELD, "INSTANCE", f"{symbol.key} INSTANCE", self.path, symbol.frame)
            self.publish(symbol.scope, replace(instance, flags=ir.IS_HIDDEN, type=ir.named(symbol.name)))
        return declared

    def publish(self, scope: str, symbol: Symbol) -> None:
        if symbol.kind not in (ir.FUNCTION, ir.FIELD):
            super().publish(scope, symbol)
            return
        if symbol.receiver:
            receiver = ir.Parameter("", symbol.receiver, ir.REQUIRED)
            symbol = replace(symbol, receiver=None, parameters=(receiver, *symbol.parameters))
        symbol = _respelled(symbol, _IN_JAVA)
        if scope == self.file.symbol.scope:
            scope, symbol = self._facade, replace(symbol, flags=symbol.flags | ir.IS_STATIC)
        super().publish(scope, symbol)  # a property too, as it may be a constant or a `@JvmField`
        if symbol.flags & ir.IS_PROPERTY:
            is_question = bool(re.match(r"is[A-Z]", symbol.name))
            stem = symbol.name.removeprefix("is") if is_question else symbol.name[:1].upper() + symbol.name[1:]
            getter = replace(symbol, kind=ir.FUNCTION, name=symbol.name if is_question else f"get{stem}")
            taken = (*symbol.parameters, ir.Parameter("", symbol.type, ir.REQUIRED))
            super().publish(scope, getter)
            super().publish(
                scope, replace(getter, name=f"set{stem}", parameters=taken, flags=getter.flags | ir.IS_SETTER)
            )


def _respelled(member: Symbol, names: dict[str, str]) -> Symbol:
    """With the other language's names for the standard types in its signature. Its key stays."""
    if member.kind not in (ir.FUNCTION, ir.FIELD):
        return member
    parameters = tuple([replace(parameter, type=_translated(parameter.type, names)) for parameter in member.parameters])
    return replace(member, type=_translated(member.type, names), parameters=parameters)


def _translated(type: TypeName | None, names: dict[str, str]) -> TypeName | None:
    if type is None:
        return None
    name, arguments = ".".join(type.path).removeprefix(ir.BUILT_IN), type.arguments
    element = arguments[0].name.removeprefix(ir.BUILT_IN) if name == ir.ARRAY and arguments[0] else ""
    if element in _PRIMITIVES:
        return ir.built_in(f"{element.title()}Array")
    if name.endswith("Array") and (element := name.removesuffix("Array").lower()) in _PRIMITIVES:
        return ir.built_in(ir.ARRAY, ir.built_in(element))
    arguments = tuple([_translated(argument, names) for argument in arguments])
    return ir.built_in(names[name], *arguments) if name in names else TypeName(type.path, arguments)


GUESTS: dict[str, type[Lowerer]] = {".java": JavaForKotlin, ".kt": KotlinForJava}
