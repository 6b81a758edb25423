"""Binds a tag: its component, type arguments, parameters, handlers and content."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from edgehop_roslyn.binding import operands
from edgehop_roslyn.binding.binder import Binder, Local
from edgehop_roslyn.binding.findings import Finding, How, Invocation
from edgehop_roslyn.binding.inference import Inference
from edgehop_roslyn.binding.operands import Function, Operand
from edgehop_roslyn.binding.razor import events
from edgehop_roslyn.binding.razor.components import Component, ComponentParameter, components_named
from edgehop_roslyn.binding.values import Bound, operand_of, settle
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.types import UNKNOWN, Definition, Member, Substitution, Type, mentions, substitute
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import Code, TypeSyntax
from edgehop_roslyn.syntax.records import TagAttribute, TagRecord

_FRAGMENT: Final = metadata.definition("Microsoft.AspNetCore.Components.RenderFragment")
_TEMPLATE: Final = metadata.definition("Microsoft.AspNetCore.Components.RenderFragment`1")
_CODE_DIRECTIVES: Final = ("@key", "@attributes", "@rendermode")
_CALLBACK_NAME: Final = re.compile(r"^On[A-Z]|(?:Changed|Click|Clicked|Func|Callback|Handler)$")
# What a tag hands down is scoped as a variable is, so it is kept among them, under names that no variable can have.
_PARENT: Final = "<parent>"
_CASCADED: Final = "<cascaded>"


class _Parent(operands.Deferred):
    """The component whose tag is the nearest one around."""

    __slots__ = ("component", "context", "mapping")

    def __init__(self, component: Component, mapping: Substitution, context: str) -> None:
        self.component, self.mapping, self.context = component, mapping, context


class _Argument(NamedTuple):
    bound: Bound
    formal: Type

    @property
    def operand(self) -> Operand:
        return operand_of(self.bound)


def tag(binder: Binder, code: ir.Tag) -> Bound:
    match code.arguments:
        case (ir.Integer(number), *_) if binder.tags:
            record = binder.tags[number]
            _Tag(binder, record, code.arguments).bind()
            if record.names is not None and ir.ELEMENT in binder.watched:
                element = Invocation(code, ir.ELEMENT, record.at, None, None, UNKNOWN, (), [])
                binder.found.append(Finding(element, record.at, How.INVOCATION))
        case _:  # an expression that is bound alone, for a framework
            binder.run(code.arguments)
    return known.VOID


class _Tag:
    def __init__(self, binder: Binder, record: TagRecord, arguments: tuple[Code, ...]) -> None:
        self._binder, self._record, self._arguments = binder, record, arguments
        self._attributes = record.attributes
        self._context = next((a.word for a in self._attributes if a.name == "Context"), None)
        self._given: list[_Argument] = []  # these wait for the component's type arguments

    def bind(self) -> None:
        record = self._record
        if record.may_be_component and self._bind_as_content():
            return
        candidates = components_named(self._binder.scope.imports, record.name) if record.may_be_component else []
        if candidates:
            self._bind_component(candidates[0] if len(candidates) == 1 else max(candidates, key=self._fit))
            return
        for attribute in self._attributes:
            self._other_attribute(attribute, may_be_parameter=record.may_be_component)
        self._bind_content({self._context: Local(UNKNOWN)} if self._context else {})

    def _name(self, symbol: Member | Definition, how: str) -> None:
        self._binder.found.append(Finding(symbol, self._record.at, how))
        if self._record.closing:
            self._binder.found.append(Finding(symbol, self._record.closing, How.NAMED))

    # Content

    def _bind_as_content(self) -> bool:
        """Directly in a component's tag, the name of one of its fragment parameters means that parameter."""
        around = self._binder.locals.get(_PARENT)
        if around is None or self._record.is_in_html or not isinstance(parent := around.value, _Parent):
            return False
        fragment = _fragment(parent.component, self._record.name)
        if fragment is None:
            return False
        if fragment.member.node:
            self._name(fragment.member, How.NAMED)
        self._bind_content(_context(fragment, parent.mapping, self._context or parent.context))
        return True

    def _bind_content(self, variables: dict[str, Local]) -> None:
        binder, content = self._binder, self._arguments[-1]
        if isinstance(content, ir.Lambda):
            outer = binder.locals
            binder.locals = {**outer, _PARENT: Local(UNKNOWN), **variables}
            binder.bind(content.body)
            binder.locals = outer

    # Components

    def _fit(self, component: Component) -> tuple[int, int]:
        """Of namesakes, the one whose type parameters are given is meant, and else the plain one."""
        given = sum(attribute.name in component.type_parameters for attribute in self._attributes)
        return given, -len(component.type_parameters)

    def _bind_component(self, component: Component) -> None:
        if component.definition.node:
            self._name(component.definition, How.RENDERED)
        written: dict[Type, Type] = {}
        for attribute in self._attributes:
            if type_parameter := component.type_parameters.get(attribute.name):
                written[type_parameter] = self._binder.scope.resolve(self._type_syntax(attribute))
            elif parameter := component.parameter(attribute.name):
                self._parameter(attribute, parameter)
            elif not (attribute.name.startswith("@bind-") and self._bound_parameter(attribute, component)):
                self._other_attribute(attribute, may_be_parameter=component.has_unknown_base)
        mapping = self._type_arguments(component, written) if len(written) < len(component.type_parameters) else written
        for given in self._given:
            target = substitute(given.formal, mapping)
            events.give(given.bound, target)
            self._binder.note_conversion(given.bound, target, self._record.at)
        if not isinstance(self._arguments[-1], ir.Lambda):
            return

        parent = _Parent(component, mapping, self._context or "context")
        variables = {_PARENT: Local(parent)}
        for name in component.cascading:
            if type_parameter := component.type_parameters.get(name):
                variables[_CASCADED + name] = Local(mapping[type_parameter])
        implied = _fragment(component, "ChildContent")
        if implied and not any(_fragment(component, child) for child in self._record.children):
            variables |= _context(implied, mapping, parent.context)
        self._bind_content(variables)

    def _parameter(self, attribute: TagAttribute, parameter: ComponentParameter) -> None:
        self._use(parameter, attribute)
        if attribute.code and parameter.type is not known.STRING:
            self._give(attribute, parameter.type)
        else:
            self._print(attribute)

    def _bound_parameter(self, attribute: TagAttribute, component: Component) -> bool:
        """`@bind-X` sets `X`, `XChanged` or what `:event` names, and, if there is one, `XExpression`."""
        name, _, modifier = attribute.name.removeprefix("@bind-").partition(":")
        parameter = component.parameter(name)
        if parameter is None:
            return False
        event = next((a.word for a in self._attributes if a.name == f"@bind-{name}:event"), None)
        changed = component.parameter(event or name + "Changed")
        if modifier in ("", "get"):
            for found in filter(None, (parameter, changed, component.parameter(name + "Expression"))):
                self._use(found, attribute)
            first = len(self._binder.found)
            self._give(attribute, parameter.type)
            if not modifier:
                self._binder.mark_written(first, ir.position(self._arguments[attribute.code]), "both")
            return True
        if parameter.member.node:
            self._binder.found.append(Finding(parameter.member, attribute.at, How.NAMED))
        if modifier == "set":
            self._give(attribute, events.callback(parameter.type))
        else:
            self._binding(attribute)
        return True

    def _use(self, parameter: ComponentParameter, attribute: TagAttribute) -> None:
        if parameter.member.node:
            self._binder.found.append(Finding(parameter.member, attribute.at, How.EXTRACTED, access="write"))

    def _give(self, attribute: TagAttribute, formal: Type) -> None:
        if attribute.code:
            self._given.append(_Argument(self._operand(attribute), formal))

    def _type_arguments(self, component: Component, written: Substitution) -> Substitution:
        """Infer those not written. One that no plain value settles may come from an ancestor."""
        wanted = tuple(p for p in component.definition.type_parameters if p not in written)
        inference = Inference(wanted)
        for argument in self._given:
            operand, formal = argument.operand, argument.formal
            inference.add(operand, events.as_delegate(formal) if isinstance(operand, Function) else formal)
        cascaded: dict[Type, Type] = {}
        for parameter in wanted:
            given = [argument.operand for argument in self._given if mentions(argument.formal, (parameter,))]
            handed = self._binder.locals.get(_CASCADED + parameter.definition.name)
            if handed and not any(not isinstance(operand, Function) and operand.type for operand in given):
                cascaded[parameter] = handed.value.type or UNKNOWN
                inference.lower_bound(cascaded[parameter], parameter)
            elif not given:
                inference.lower_bound(UNKNOWN, parameter)
        return {**dict.fromkeys(wanted, UNKNOWN), **cascaded, **(inference.solve() or {}), **written}

    def _type_syntax(self, attribute: TagAttribute) -> TypeSyntax:
        match self._arguments[attribute.type or attribute.code]:
            case ir.TypeOperator(_, written) if attribute.type:
                return written
            case ir.Name() as name:
                return name
            case ir.Chain(ir.Name() as name, steps):
                qualified: TypeSyntax = name
                for step in steps:
                    if not isinstance(step, ir.MemberAccess):
                        return None
                    qualified = ir.QualifiedName(qualified, step.name, step.at, step.type_arguments)
                return qualified
        return None

    # Attributes that set no known parameter

    def _other_attribute(self, attribute: TagAttribute, may_be_parameter: bool) -> None:
        name, binder = attribute.name, self._binder
        if not attribute.code:
            self._print(attribute)
        elif name.startswith("@on") and ":" not in name:
            argument = events.argument_of(binder, name[1:])
            events.give(self._operand(attribute), events.callback(argument))
        elif name.startswith("@bind") and not (may_be_parameter and name.startswith("@bind-")):
            self._binding(attribute)
        elif name == "@ref":
            settle(binder.bind_target(self._arguments[attribute.code], "write"), None)
        elif name in _CODE_DIRECTIVES or name.startswith("@on"):
            binder.value(self._arguments[attribute.code])
        elif may_be_parameter and _may_be_code(attribute):
            first = len(binder.found)
            self._doubtfully(self._arguments[attribute.code])
            if name.startswith("@bind-") and ":" not in name:
                binder.mark_written(first, ir.position(self._arguments[attribute.code]), "both")
        else:
            self._print(attribute)

    def _binding(self, attribute: TagAttribute) -> None:
        """`@bind` on an element, or one of its modifiers."""
        name, _, modifier = attribute.name.partition(":")
        if not attribute.code:
            self._print(attribute)
        elif modifier == "after":
            events.give(self._operand(attribute), events.callback(known.OBJECT))
        elif modifier == "set":
            getter = next((a for a in self._attributes if a.name == name + ":get" and a.code), None)
            value = self._binder.value(self._arguments[getter.code]).type if getter else UNKNOWN
            events.give(self._operand(attribute), events.callback(value))
        elif not modifier:
            settle(self._binder.bind_target(self._arguments[attribute.code], "both"), None)
        else:
            self._binder.value(self._arguments[attribute.code])

    def _doubtfully(self, code: Code) -> None:
        """Bind a value that is code only if a package's component says so."""
        binder = self._binder
        found, errors, binder.found = binder.found, binder.errors, []
        binder.convert(code, None)
        for finding in binder.found:
            if finding.how in (How.EXTRACTED, How.SHAPED, How.PRESUMED):
                finding.how = How.POSSIBLE
        found += binder.found
        binder.found, binder.errors = found, errors

    def _operand(self, attribute: TagAttribute) -> Bound:
        return self._binder.bind(self._arguments[attribute.code])

    def _print(self, attribute: TagAttribute) -> None:
        for number in attribute.printed:
            self._binder.convert(self._arguments[number], None)


def _may_be_code(attribute: TagAttribute) -> bool:
    """A capitalised word is as likely a label, unless the attribute's name says that it takes a method."""
    if attribute.name[0] == "@":
        return True
    is_label = attribute.word and attribute.word[0].isupper() and not _CALLBACK_NAME.search(attribute.name)
    return not (attribute.printed or is_label)


def _fragment(component: Component, name: str) -> ComponentParameter | None:
    found = component.parameter(name)
    return found if found and found.member.name == name and found.type.definition in (_FRAGMENT, _TEMPLATE) else None


def _context(fragment: ComponentParameter, mapping: Substitution, name: str) -> dict[str, Local]:
    return {name: Local(substitute(fragment.type.arguments[0], mapping))} if fragment.type.arguments else {}
