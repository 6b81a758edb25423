"""Describes types to the queries, which narrow a virtual call to the implementations that its receiver can run."""

from typing import Final, Literal

from edgehop import EXACT, SELF, Fragment, Receiver, TypeRef
from edgehop import TypeParameter as TypeParameterDetail
from edgehop_roslyn.binding.findings import Finding
from edgehop_roslyn.symbols import display, known
from edgehop_roslyn.symbols.types import UNKNOWN, Definition, Member, Type, type_parameter
from edgehop_roslyn.syntax import records

_ANY: Final = TypeRef()
_VARIANCES: Final[dict[str, Literal["none", "in", "out"]]] = {"": "none", "in": "in", "out": "out"}


class Dispatch:
    """Serves one file, since a type's id depends on entries that each file must ask for itself."""

    def __init__(self) -> None:
        self._names: dict[Definition, str] = {}

    def write_supertypes(self, definition: Definition, out: Fragment) -> None:
        own = definition.type_parameters
        bases = [self._reference(base, own) for base in definition.bases() if base not in known.IMPLIED_BASES]
        parameters = []
        for parameter in map(type_parameter, own):
            constraints = parameter.constraints()[1]
            bounds = tuple(self._reference(bound, own) for bound in constraints if bound.kind != "parameter")
            parameters.append(TypeParameterDetail(parameter.name, _VARIANCES[parameter.variance], bounds))
        out.supertypes(definition.node or "", bases, parameters)

    def receiver_of(self, member: Member, finding: Finding, holder: Definition) -> Receiver | None:
        """What a site in `holder` knows of the object. It matters to any member that runs code, as that may make
        virtual calls on the same object."""
        if not (member.flags & records.OVERRIDABLE or member.owner.kind == "interface"):
            is_data = member.flags & records.AUTOMATIC or member.flavor in ("field", "event")
            is_final = member.owner.flags & records.SEALED or member.owner.kind != "class"
            if is_data or is_final or member.is_static or member.flavor == "constructor":
                return None
        if finding.keyword == "base":
            return EXACT
        if finding.keyword == "this":
            return SELF
        return self.receiver(member, finding.receiver, holder.type_parameters) if finding.receiver else None

    def receiver(self, member: Member, static: Type, parameters: tuple[Type, ...] = ()) -> Receiver | None:
        """None if the static type says no more than the member's own does."""
        if static.kind == "parameter":
            # The chain lists its constraints, and each before its own bases.
            constraints = (bound for bound in static.ancestry().chain if bound.kind != "parameter")
            static = next((bound for bound in constraints if bound.seen_as(member.owner)), UNKNOWN)
        is_own = static.definition is member.owner
        if not static.definition.node or (is_own and not static.arguments):
            return None
        reference = self._reference(static, parameters)
        if is_own and all(argument == _ANY for argument in reference.arguments):
            return None
        return Receiver(reference)

    def _reference(self, written: Type, parameters: tuple[Type, ...] = ()) -> TypeRef:
        """A type parameter that is not among `parameters` may be any type."""
        written = written.bare
        if written in parameters:
            return TypeRef(parameter=parameters.index(written))
        if written.kind == "parameter" or written is UNKNOWN:
            return _ANY
        arguments = tuple([self._reference(argument, parameters) for argument in written.arguments])
        return TypeRef(self._name(written.definition), arguments)

    def _name(self, definition: Definition) -> str:
        name = self._names.get(definition)
        if name is None:
            # One project may see a package's type that another knows only by its simple name.
            name = display.type_id(definition) if definition.node else definition.name
            self._names[definition] = name
        return name
