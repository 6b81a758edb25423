"""Finds the data contexts, and the items of lists, that a project's C# assigns.

DataContext = model;                  in the view's own code
Lines.ItemsSource = model.Lines;      to one of its named elements
new Editor { DataContext = model }    where it is made
"""

from typing import Final, NamedTuple

from edgehop import Unit
from edgehop_roslyn.binding.binder import Binder
from edgehop_roslyn.binding.file import SourceFile, bind_member
from edgehop_roslyn.binding.handlers import HANDLERS
from edgehop_roslyn.binding.values import Bound
from edgehop_roslyn.symbols.types import UNKNOWN, Definition, Type
from edgehop_roslyn.symbols.universe import Universe
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code
from edgehop_roslyn.xaml.paths import CONTEXT_PROPERTIES

_PROPERTIES: Final = (*CONTEXT_PROPERTIES, "ItemsSource")


class Receiver(NamedTuple):
    view: Definition
    field: str = ""  # the name of an element in it
    is_for_items: bool = False


def assigned_contexts(universe: Universe, context: str) -> dict[Receiver, set[Type]]:
    return universe.index.cached((Receiver, context), _Search().run, universe, context)


class _Search:
    """Binds the members that mention a data context, with its own handlers for assignments and for `new`."""

    def __init__(self) -> None:
        self._found: dict[Receiver, set[Type]] = {}

    def run(self, universe: Universe, context: str) -> dict[Receiver, set[Type]]:
        handlers = {**HANDLERS, ir.Assign: self._assignment, ir.New: self._new}
        for entry in universe.index.get(records.data_contexts_key(context)):
            file = SourceFile(Unit(entry.path, context), universe.index.body(entry.path, context), universe.index)
            for part in file.parts():
                part.binder.handlers = handlers
                for member, body in file.members(part):
                    if _sets_context([*body.code, body.initializer or ir.NOTHING]):
                        bind_member(part.binder, member, body)
        return self._found

    def _assignment(self, binder: Binder, code: ir.Assign) -> Bound:
        if (name := ir.last_name(code.target)) in _PROPERTIES:
            self._note(_receiver(binder, code.target)._replace(is_for_items=name == "ItemsSource"), binder, code.value)
        return HANDLERS[ir.Assign](binder, code)

    def _new(self, binder: Binder, code: ir.New) -> Bound:
        for item in code.initializer.items if code.initializer else ():
            if isinstance(item, ir.Set) and _is_context_setter(item):
                self._note(Receiver(binder.scope.resolve(code.type).definition), binder, item.value)
        return HANDLERS[ir.New](binder, code)

    def _note(self, receiver: Receiver, binder: Binder, value: Code) -> None:
        if not (isinstance(value, ir.Null) or binder.trial_depth or receiver.view is UNKNOWN.definition):
            self._found.setdefault(receiver, set()).add(binder.value(value).type)


def _receiver(binder: Binder, target: Code) -> Receiver:
    if not isinstance(target, ir.Chain):
        return Receiver(binder.owner)
    steps = target.steps[:-1]
    holder = ir.Chain(target.head, steps) if steps else target.head
    match holder:
        case ir.Name(name) | ir.Chain(ir.This(), (ir.MemberAccess(name),)) if name not in binder.locals:
            if any(records.is_markup(member.path or "") for member in binder.owner.members(name)):
                return Receiver(binder.owner, name)
        case ir.Base():
            return Receiver(binder.owner)
    return Receiver(binder.value(holder).type.definition)


def _is_context_setter(code: ir.Set) -> bool:
    return isinstance(code.target, ir.MemberAccess) and code.target.name in CONTEXT_PROPERTIES


def _sets_context(code: list[ir.Form]) -> bool:
    while code:
        form = code.pop()
        if isinstance(form, ir.Assign) and ir.last_name(form.target) in _PROPERTIES:
            return True
        if isinstance(form, ir.Set) and _is_context_setter(form):
            return True
        code += ir.parts(form)
    return False
