"""A call, as a framework sees it. Each part of it is worked out when it is first asked for."""

from __future__ import annotations

from typing import Final

from edgehop.frameworks import terms
from edgehop.frameworks.declarations import BoundDeclaration, BoundType
from edgehop.frameworks.frames import Frame
from edgehop.frameworks.values import ABSENT, Instance, Resolver, Value


class BoundCall:
    """A call, a `new` or an attribute. Inside a wrapper, its arguments are those of one caller."""

    def __init__(self, resolver: Resolver, site: terms.Invoke, frame: Frame) -> None:
        self.resolver, self.site, self.frame = resolver, site, frame
        self.name = site.name
        self.callee = site.callee  # None if it is not bound
        self.is_new = site.is_new

    @property
    def caller(self) -> BoundDeclaration:
        """The member that the call is written in, or the caller or subclass that completes it."""
        function = self.resolver.root.function
        assert isinstance(function, BoundDeclaration)
        return function

    @property
    def source(self) -> str:
        """The key of `caller`, where edges and facts start."""
        return self.caller.key or ""

    @property
    def line(self) -> int:
        """In `caller`."""
        return self.resolver.root.line

    @property
    def written_in(self) -> BoundDeclaration | None:
        """The member that the call is written in, even if that is a wrapper."""
        function = self.frame.function
        return function.declaration if isinstance(function, terms.Code) else function

    @property
    def identity(self) -> str | None:
        """Tells the object that it makes, such as a router, from all others in the repository."""
        return self.site.identity

    @property
    def identities(self) -> list[str]:
        """Its own, and then those of the calls that led here. They tell apart the objects that one helper makes."""
        sites = (self.site, *(frame.site for frame in self.frame.outwards()))
        return [site.identity for site in sites if site and site.identity]

    @property
    def receiver(self) -> Value:
        return self.resolver.argument(self.site, self.frame, None, ())

    @property
    def receiver_type(self) -> BoundType | None:
        """As it is declared. None if it is not known."""
        declared = self.site.receiver_type
        return declared.substituted(self.frame.types) if declared else None

    @property
    def type_arguments(self) -> list[BoundType]:
        """Those that are written or inferred."""
        found = [argument.substituted(self.frame.types) for argument in self.site.type_arguments]
        self.resolver.note_type_parameters(found)
        return found

    @property
    def type(self) -> BoundType | None:
        """Of the result, or of the attribute."""
        return self.site.type.substituted(self.frame.types) if self.site.type else None

    @property
    def arguments(self) -> list[Value]:
        return [self.argument(position) for position in range(len(self.site.arguments))]

    @property
    def argument_types(self) -> list[BoundType]:
        """The declared types that are known, among the arguments of this call and of the wrappers around it."""
        found: list[BoundType] = []
        for site in filter(None, (self.site, *(frame.site for frame in self.frame.outwards()))):
            found += filter(None, site.argument_types)
            listed = [item for each in site.arguments if isinstance(each, terms.Listed) for item in each.items]
            found += [item.type for item in listed if isinstance(item, terms.Typed)]
        return found

    def argument(self, position: int | None, *names: str) -> Value:
        """The argument that is given by one of the names, else the one at the position. -1 is the last."""
        if position is None and not names:
            return ABSENT
        return self.resolver.argument(self.site, self.frame, position, names)

    def field(self, name: str) -> Value:
        """A property of the object that it makes, as its initialiser or its constructors set it."""
        return Instance(self, self.type).field(name)

    def assigned(self, name: str) -> Value:
        """A property of the result, if the code that makes the call sets it. Absent otherwise."""
        term = self.site.assigned.get(name)
        return self.resolver.evaluate(term, self.frame) if term else ABSENT

    @property
    def enclosing(self) -> BoundCall | None:
        """The call that is given the lambda or block in which this one stands."""
        inside = self.site.inside
        code = inside.make() if isinstance(inside, terms.Deferred) else inside
        outer = code.passed_to if isinstance(code, terms.Code) else None
        return BoundCall(self.resolver, outer, self.frame) if outer else None

    def chain(self) -> list[BoundCall]:
        """This call and those before it in `a.B().C().D()`, last first. Of several options, it takes the first."""
        found = [self]
        while len(found) < _LONGEST_CHAIN:
            earlier = found[-1].receiver.known_calls()
            if not earlier:
                break
            found.append(earlier[0])
        return found

    def followers(self) -> list[BoundCall]:
        """The calls that the same member makes on its result, and on theirs: `C` and `D` for `B` in `a.B().C().D()`."""
        code = self.written_in.code() if self.written_in else None
        # A language may trace a member anew for each who asks.
        twins = [site for site in (code.calls if code else ()) if self.identity and site.identity == self.identity]
        sites = twins[:1] or [self.site]
        for site in code.calls if code else ():
            receiver = site.receiver.make() if isinstance(site.receiver, terms.Deferred) else site.receiver
            if receiver in sites:
                sites.append(site)
        return [BoundCall(self.resolver, site, self.frame) for site in sites[1:]]

    def depends_on_caller(self) -> None:
        """Make a wrapper of `caller`, where what is written rests on who calls it and on no value."""
        self.resolver.needs.add("caller")

    def is_on(self, *owners: str) -> bool:
        """Whether it is a call on one of these owners, which are written as in a `CallPattern`."""
        site = self.site
        if "*" in owners:
            return True
        if (
            "?" in owners
            and not site.is_new
            and (not site.receiver_type or site.receiver_type.declaration.kind == "unknown")
        ):
            return True
        if site.is_new and site.type:
            return site.type.declaration.is_named(*(f"{owner}.{site.name}".lstrip(".") for owner in owners))
        if site.receiver_type and site.receiver_type.is_a(*owners):
            return True
        if site.callee and site.callee.owner and site.callee.owner.is_named(*owners):
            return True
        if site.receiver is None:
            return "" in owners and not (site.callee and site.callee.key)
        if site.receiver_type and site.receiver_type.declaration.kind not in ("unknown", "module"):
            return False
        makers = [owner.removesuffix("()") for owner in owners if owner.endswith("()")]
        for option in self.receiver.options():
            if option.type and option.type.is_a(*owners):
                return True
            if makers and isinstance(option, Instance) and option.call.is_named(*makers):
                return True
        return False

    def is_named(self, *names: str) -> bool:
        """Whether it is a call of one of these: "axios.create", or "create" on anything.

        A `new` or an attribute also bears the names of its type's bases, with or without the suffix "Attribute".
        """
        for name in names:
            owner, _, member = name.rpartition(".")
            if member == self.name and self.is_on(owner or "*"):
                return True
        made = self.site.type if self.is_new else None
        return made is not None and made.is_a(*names, *(name + "Attribute" for name in names))

    def as_base(self, *names: str) -> BoundCall | None:
        """The call of a base's constructor that this `new` or derived attribute leads to, or itself if it is one."""
        call: BoundCall | None = self
        spellings = (*names, *(name + "Attribute" for name in names))
        for _ in range(_LONGEST_CHAIN):
            if (
                call is None
                or call.name in names
                or (call.site.type and call.site.type.declaration.is_named(*spellings))
            ):
                return call
            call = self.resolver.chained(call)
        return None


_LONGEST_CHAIN: Final = 64
