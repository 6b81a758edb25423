"""Event callbacks, which take a handler of any of several shapes."""

from typing import Final

from edgehop_roslyn import framework
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.conversions import NO, YES
from edgehop_roslyn.binding.lambdas import natural_delegate
from edgehop_roslyn.binding.operands import Deferred
from edgehop_roslyn.binding.values import Bound, settle
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.types import UNKNOWN, Type, construct
from edgehop_roslyn.syntax import ir

_CALLBACK: Final = metadata.definition("Microsoft.AspNetCore.Components.EventCallback")
_CALLBACK_OF: Final = metadata.definition("Microsoft.AspNetCore.Components.EventCallback`1")


def callback(argument: Type) -> Type:
    return construct(_CALLBACK_OF, (argument,))


def as_delegate(formal: Type) -> Type:
    """What a function that is given for a parameter may tell of its type."""
    return natural_delegate(list(formal.arguments), known.VOID) if formal.definition is _CALLBACK_OF else formal


def give(operand: Bound, formal: Type) -> None:
    """Settle the value of a parameter, as `EventCallback.Factory.Create` would where that takes a callback."""
    if not isinstance(operand, Deferred) or formal.definition not in (_CALLBACK, _CALLBACK_OF):
        settle(operand, formal)
        return
    best, chosen = NO, None
    for parameters in ([], list(formal.arguments) or [known.OBJECT]):
        for result in (known.VOID, known.TASK):
            shape = natural_delegate(parameters, result)
            if best != YES and (fit := operand.converts(shape)) > best:
                best, chosen = fit, shape
    operand.settle(chosen)


def argument_of(binder: Binder, event: str) -> Type:
    """The argument of a browser's event, or of one that a class named `EventHandlers` declares."""
    if key := framework.event_handlers().get(event):
        return metadata.named(key)
    universe, imports = binder.owner.universe, binder.scope.imports
    for listed in universe.namesakes("EventHandlers").source.values():
        for parts in (parts for parts in listed if parts.context in imports.project.visible):
            for path, header in parts.headers:
                for written in header.attributes:
                    match written:
                        case ir.Attribute("EventHandler", _, (ir.String(name), ir.TypeOperator(_, argument), *_)) if (
                            name == event
                        ):
                            return universe.definition(parts).scope(path, header.imports).resolve(argument)
    return UNKNOWN
