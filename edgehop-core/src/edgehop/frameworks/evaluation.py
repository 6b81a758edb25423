"""Works terms out into values, looking into other members only as far as a question needs.

    class Gateway(string root)  { protected string Url(string id) => root + id; }
    class Boats() : Gateway("boats/") { void Sink() => http.Delete(Url("7")); }

`Url("7")` enters a frame for `Url`, where `id` is the site's argument. `root` belongs to no frame: it is a
constructor's. So the constructors of the class of `this`, `Boats`, are followed until one calls `Gateway`'s, and the
result is "boats/7". Asked within `Gateway` itself, `root` and `id` stay `Parameter`s, and the question is left open.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import Final, assert_never

from edgehop.frameworks import terms, texts
from edgehop.frameworks.calls import BoundCall
from edgehop.frameworks.declarations import BoundDeclaration, BoundType, External
from edgehop.frameworks.frames import Frame
from edgehop.frameworks.values import (
    ABSENT,
    Function,
    Hole,
    Instance,
    Items,
    Need,
    Parameter,
    Record,
    Text,
    TypeValue,
    Unknown,
    Value,
    choice,
)

_MOST_STEPS: Final = 5000  # for one value; past them, the rest is unknown
_MOST_STEPS_IN_ALL: Final = 50_000  # for one call of a framework, which may read a whole table of routes
_MOST_FRAMES: Final = 20  # members within members
_MOST_NESTING: Final = 200  # terms within terms

_TYPE_NAMES: Final = ("Name", "__name__")  # `typeof(T).Name`


class Evaluator:
    """Answers the questions of one framework about one place, within a budget."""

    def __init__(self, member: BoundDeclaration, line: int = 0) -> None:
        self.needs: set[Need] = set()
        self._steps, self._last_step, self._nesting = 0, 0, 0
        self._circles = 0  # how often a field's earlier value has led back to the field
        self._known: dict[tuple[terms.Term, Frame], Value] = {}
        owner = member if member.kind in ("class", "struct") else member.owner
        self._this = Parameter(self, owner.as_type() if owner else None, "this")
        self._this.need = "object"
        self.root = Frame(member, lambda: self._this, line=line)

    def __enter__(self) -> Evaluator:
        return self

    def __exit__(self, *exception: object) -> None:
        """Its values lead back to it. Without them, it and the terms that it read are freed at once."""
        del self._known, self._this, self.root

    def evaluate(self, term: terms.Term, frame: Frame) -> Value:
        if isinstance(term, terms.Constant):
            return Text((term.text,) if term.text else (), term.type)
        if (known := self._known.get((term, frame))) is not None:
            return known
        if self._nesting == 0:
            self._last_step = min(self._steps + _MOST_STEPS, _MOST_STEPS_IN_ALL)
        self._steps += 1
        if self._steps > self._last_step or self._nesting > _MOST_NESTING:
            return Unknown(None)
        self._known[term, frame] = Unknown(None)  # what a term that leads back to itself finds
        self._nesting += 1
        value = self._known[term, frame] = self._value(term, frame)
        self._nesting -= 1
        return value

    def _value(self, term: terms.Term, frame: Frame) -> Value:
        def of(inner: terms.Term) -> Value:
            return self.evaluate(inner, frame)

        match term:
            case terms.Invoke():
                return self._result(term, frame)
            case terms.Read():
                holder = of(term.receiver) if term.receiver else ABSENT
                return choice([self.read(option, term, frame) for option in holder.options() or (ABSENT,)])
            case terms.Formal():
                return self._formal(term, frame)
            case terms.Opaque() | terms.Constant():
                return Unknown(self, _seen_from(term.type, frame))
            case terms.This():
                return frame.this()
            case terms.Join():
                return texts.joined(map(of, term.parts))
            case terms.Either():
                return _first(map(of, term.options)) if term.first else choice([*map(of, term.options)])
            case terms.Format():
                given = {str(position): each for position, each in enumerate(term.arguments)} | term.named
                return texts.formatted(of(term.template), term.place, lambda name: of(given.get(name, terms.NULL)))
            case terms.Replace():
                return texts.replaced(of(term.subject), of(term.old), of(term.new))
            case terms.Edit():
                return texts.edited(of(term.subject), term.function)
            case terms.Listed():
                return Items(lambda: [*map(of, term.items)])
            case terms.Element():
                items = choice([item for each in of(term.collection).options() for item in _contents(each)])
                return items or Unknown(self, _seen_from(term.type, frame))
            case terms.Fields():
                return Record(self, term, frame)
            case terms.Named():
                return TypeValue(self, term.type.substituted(frame.types))
            case terms.NameOf():
                return choice([_name_of(option) for option in of(term.subject).options()])
            case terms.Code():
                return Function(self, term.declaration, term, frame)
            case terms.Typed():
                return _typed(of(term.value), term.type.substituted(frame.types))
            case terms.Initially():
                return of(term.value) if self._is_fresh(frame.this()) else ABSENT
            case terms.Deferred():
                return of(term.make())
        assert_never(term)

    def _is_fresh(self, holder: Value) -> bool:
        """Whether an object comes straight from its `new`. One that was kept in a field may have been changed since."""
        if not (isinstance(holder, Instance) and holder.call.is_new):
            return False
        return holder.call.frame.site is not None or holder.call.frame is self.root

    def argument(self, site: terms.Invoke, frame: Frame, position: int | None, names: Sequence[str]) -> Value:
        """With neither a position nor a name, the receiver."""
        if position is None and not names:
            return _typed(self.evaluate(site.receiver or terms.NULL, frame), _seen_from(site.receiver_type, frame))
        for term in (site.named[name] for name in names if name in site.named):
            if term is site.receiver:
                return self.argument(site, frame, None, ())
            if term not in site.arguments:
                return self.evaluate(term, frame)
            position = site.arguments.index(term)
            break
        declared = [parameter.name for parameter in site.callee.parameters] if site.callee and names else []
        if position is None and len(declared) == len(site.arguments):
            position = next((declared.index(name) for name in names if name in declared), None)
        if position is None or not -len(site.arguments) <= position < len(site.arguments):
            return ABSENT
        value = self.evaluate(site.arguments[position], frame)
        if len(site.argument_types) != len(site.arguments):
            return value
        return _typed(value, _seen_from(site.argument_types[position], frame))

    def enter(
        self, function: BoundDeclaration, site: terms.Invoke, caller: Frame, this: Callable[[], Value] | None = None
    ) -> Frame:
        """The frame in which a call runs a function."""
        receiver = _seen_from(site.type if site.is_new else site.receiver_type, caller)
        if this is None and isinstance(site.receiver, terms.This):
            receiver = caller.this().type or receiver
        types = _bindings(receiver, function)
        for parameter, given in zip(function.type_parameters, site.type_arguments, strict=False):
            types[parameter.name] = given.substituted(caller.types)

        def made_or_called_on() -> Value:
            if site.is_new:
                return Instance(BoundCall(self, site, caller), receiver)
            return self.argument(site, caller, None, ())

        return Frame(function, this or made_or_called_on, site, caller, types=types)

    def inherit(self, function: BoundDeclaration) -> Frame:
        """The frame in which the class that is reported on runs a function of its base's."""
        return Frame(function, self.root.this, None, self.root, types=_bindings(self._this.type, function))

    def call(self, site: terms.Invoke, frame: Frame) -> BoundCall:
        return BoundCall(self, site, frame)

    def chained(self, call: BoundCall) -> BoundCall | None:
        code = call.callee.code() if call.callee else None
        if not (call.callee and code and code.chained):
            return None
        return BoundCall(self, code.chained, self.enter(call.callee, call.site, call.frame))

    def note_type_parameters(self, types: Sequence[BoundType]) -> None:
        member = self.root.function
        assert isinstance(member, BoundDeclaration)
        for each in types:
            if each.is_parameter:
                is_own = any(own.name == each.name for own in member.type_parameters)
                self.needs.add("caller" if is_own else "object")
            # `Suite<T>.Blog` is one class whatever `T` is. To wait for `T` would make a wrapper of all that uses it.
            self.note_type_parameters(each.arguments[each.declaration.outer_arity :])

    def _formal(self, formal: terms.Formal, frame: Frame) -> Value:
        found: Frame | None = frame
        while found and found.function != formal.function:
            found = found.closure
        if found and found.site and found.caller:
            return self._given(formal, found)
        if found is self.root:
            return self._parameter(formal, frame, "caller")
        if isinstance(formal.function, BoundDeclaration) and formal.function.kind == "constructor":
            return choice([self._constructed(formal, each, frame) for each in frame.this().options() or (ABSENT,)])
        return self._parameter(formal, frame, None)

    def _given(self, formal: terms.Formal, frame: Frame) -> Value:
        assert frame.site and frame.caller
        value = self.argument(frame.site, frame.caller, formal.position, (formal.name,))
        if not value and formal.default:
            return self.evaluate(formal.default, frame)
        return _typed(value, _seen_from(formal.type, frame))

    def _parameter(self, formal: terms.Formal, frame: Frame, need: Need | None) -> Parameter:
        parameter = Parameter(self, _seen_from(formal.type, frame), formal.name)
        parameter.position, parameter.need = formal.position, need
        if isinstance(formal.function, terms.Code):
            parameter.function = Function(self, formal.function.declaration, formal.function, frame)
        else:
            parameter.function = Function(self, formal.function, None, frame)
        return parameter

    def _constructed(self, formal: terms.Formal, this: Value, frame: Frame) -> Value:
        """A constructor's parameter, as the making of an object gave it."""
        starts: list[Frame] = []
        if isinstance(this, Instance) and this.call.is_new and this.call.callee:
            starts = [self.enter(this.call.callee, this.call.site, this.call.frame)]
        elif this.type:
            starts = [Frame(each, lambda: this, None, frame) for each in this.type.declaration.constructors()]
        reached = [each for start in starts for each in self._chain(start) if each.function == formal.function]
        values = [self._given(formal, each) for each in reached if each.site]
        if values or (reached and isinstance(this, Instance)):
            return choice(values)
        if isinstance(this, Instance) and this.call.is_new and starts:
            return ABSENT  # another constructor made it
        return self._stored(formal, this, frame)

    def _stored(self, formal: terms.Formal, this: Value, frame: Frame) -> Value:
        """A constructor's parameter is known to whoever knows how the object was made."""
        parameter = self._parameter(formal, frame, this.need if isinstance(this, Parameter) else None)
        parameter.holder = this
        return parameter

    def _chain(self, frame: Frame) -> Iterator[Frame]:
        """The frames of a constructor and of those that it calls in turn."""
        for _ in range(_MOST_FRAMES):
            yield frame
            code = frame.function.code() if isinstance(frame.function, BoundDeclaration) else None
            if not (code and code.chained and code.chained.callee):
                return
            frame = self.enter(code.chained.callee, code.chained, frame, frame.this)

    def read(self, holder: Value, read: terms.Read, frame: Frame) -> Value:
        if isinstance(holder, Record):
            return holder.field(read.name)
        if isinstance(holder, Instance) and read.name in holder.call.site.assigned:
            return holder.call.assigned(read.name)
        is_of_type = isinstance(holder, TypeValue) and not isinstance(holder.type.declaration, External)
        if is_of_type and holder.type and read.member is None and read.name in _TYPE_NAMES:
            self.note_type_parameters([holder.type])
            return Unknown(self) if holder.type.is_parameter else Text((holder.type.name,))
        member = self._dispatched(read.member, holder)
        if member is None and holder.type:
            member = next(iter(holder.type.members(read.name)), None)
        if member and member.kind == "method":
            return Function(self, member, None, frame)
        if member and (value := self._held(member, holder, frame)):
            return _typed(value, _seen_from(read.type, frame))
        if member is None and isinstance(holder, TypeValue) and isinstance(holder.type.declaration, External):
            return TypeValue(self, BoundType(External(f"{holder.type.declaration.qualified_name}.{read.name}")))
        declared = _seen_from(read.type, frame)
        if member and member.type and (declared is None or declared.is_parameter):
            declared = member.type.substituted(_bindings(holder.type, member))
        unknown = Unknown(self, declared, read.name)
        if isinstance(holder, Parameter) and holder is not self._this:
            unknown = copy(holder)
            unknown.type, unknown.name = declared, read.name
        unknown.member, unknown.holder = member, holder
        return unknown

    def _held(self, member: BoundDeclaration, holder: Value, frame: Frame) -> Value:
        """What a field or a property is given.

        Within `this.url = base + this.url`, the field has its other values: those that do not read it in turn.
        """
        is_own_value = frame.function == member and frame is not self.root and frame.this() is holder
        if not (is_own_value or _may_enter(member, frame)):
            return ABSENT
        inner = Frame(member, lambda: holder, None, frame, types=_bindings(holder.type, member))
        if not is_own_value:
            return choice([self.evaluate(term, inner) for term in member.held()])
        if frame.caller and frame.caller.function == member:
            self._circles += 1
            return ABSENT
        earlier = []
        for term in member.held():
            circles = self._circles
            value = self.evaluate(term, inner)
            if self._circles == circles:
                earlier.append(value)
        return choice(earlier)

    def _dispatched(self, member: BoundDeclaration | None, holder: Value) -> BoundDeclaration | None:
        """The member that runs for an object, as far as its type is known."""
        if member is None or not {"virtual", "abstract", "override"}.intersection(member.modifiers):
            return member
        if holder is self._this:
            self.needs.add("object")
        for ancestor in holder.type.declaration.ancestors() if holder.type else ():
            for candidate in ancestor.declaration.members(member.name):
                if candidate == member or member in candidate.overridden():
                    return candidate
        return member

    def _result(self, site: terms.Invoke, frame: Frame) -> Value:
        if site.result:
            return self.evaluate(site.result, frame)
        results: list[Value] = []
        for code, inner in () if site.is_new else self._runs(site, frame):
            results += [self.evaluate(result, inner) for result in code.results]
        value, declared = choice(results), _seen_from(site.type, frame)
        if all(type(option) is Unknown for option in value.options()):  # the call itself says more
            return Instance(BoundCall(self, site, frame), declared)
        return _typed(value, declared)

    def _runs(self, site: terms.Invoke, frame: Frame) -> Iterator[tuple[terms.Code, Frame]]:
        """The code that a call may run."""
        callees = [site.callee]
        if site.callee and site.callee.key and {"virtual", "abstract", "override"}.intersection(site.callee.modifiers):
            receivers = self.argument(site, frame, None, ()).options()
            callees = list(dict.fromkeys(self._dispatched(site.callee, each) for each in receivers)) or callees
        for function in self.evaluate(site.function, frame).options() if site.function else ():
            if not isinstance(function, Function):
                continue
            if function.code is None:
                callees.append(function.declaration)
            elif _may_enter(function.code, frame):
                made_in = function.frame
                yield function.code, Frame(function.code, made_in.this, site, frame, made_in, made_in.types)
        for callee in callees:
            if callee and _may_enter(callee, frame) and (code := callee.code()):
                yield code, self.enter(callee, site, frame)


def _may_enter(function: BoundDeclaration | terms.Code, frame: Frame) -> bool:
    entered = [each.function for each in frame.outwards()]
    return len(entered) < _MOST_FRAMES and function not in entered[:-1]


def _first(values: Iterator[Value]) -> Value:
    found: list[Value] = []
    for value in values:
        if any(found) and isinstance(value, Text) and not value.pieces():
            break  # in `id || ""`, the empty text only stands for none
        found.append(value)
        if value and not any(isinstance(option, Unknown | Instance | TypeValue) for option in value.options()):
            break
    return choice(found)


def _name_of(value: Value) -> Text:
    named = value.types()[0] if isinstance(value, TypeValue) else None
    return Text((named.name if named and not named.is_parameter else Hole("type"),))


def _contents(collection: Value) -> list[Value]:
    if isinstance(collection, Record):
        return [collection.field(name) for name in collection.names()]
    return collection.listed() if isinstance(collection, Items) else []


def _seen_from(declared: BoundType | None, frame: Frame) -> BoundType | None:
    return declared.substituted(frame.types) if declared else None


def _bindings(receiver: BoundType | None, member: BoundDeclaration) -> dict[str, BoundType]:
    """What the type parameters of a member's type stand for, when it is used on a receiver."""
    owner = member.owner
    if receiver is None or owner is None or not owner.type_parameters:
        return {}
    return next((each.bindings() for each in receiver.ancestors() if each.declaration == owner), {})


def _typed(value: Value, declared: BoundType | None) -> Value:
    """With the declared type for each option whose own is not known to be that or more."""

    def lacks_type(option: Value) -> bool:
        if not isinstance(option, Unknown | Instance) or option.type == declared:
            return False
        if option.type is None or declared is None:
            return True
        if declared.is_parameter or declared.name == "Object" or (isinstance(option, Instance) and option.call.is_new):
            return False
        return all(each.declaration != declared.declaration for each in option.type.declaration.ancestors())

    if declared is None or not any(map(lacks_type, value.options())):
        return value
    options = []
    for option in value.options():
        if lacks_type(option):
            option = copy(option)
            option.type = declared
        options.append(option)
    return choice(options)
