"""An attribute, as frameworks see it: the creation of an object."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from edgehop import terms
from edgehop_roslyn.hosting.arguments import Argument, give, in_order, labelled
from edgehop_roslyn.hosting.protocol import Viewer
from edgehop_roslyn.symbols import known
from edgehop_roslyn.symbols.scope import Scope
from edgehop_roslyn.symbols.types import Member, Type
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code


def trace(viewer: Viewer, scope: Scope, term_of: Callable[[Code], terms.Term], written: ir.Attribute) -> terms.Invoke:
    created = scope.resolve(replace(written.type, name=written.name + "Attribute"))
    if created.kind == "unknown" and (plain := scope.resolve(written.type)).definition.node:
        created = plain if any(t.definition.name == "Attribute" for t in plain.ancestry().chain) else created
    call = terms.Invoke(written.name, type=viewer.type(created), is_new=True)
    call.type_arguments = call.type.arguments if call.type else ()
    arguments = []
    for code in written.arguments:
        label, value = labelled(code)
        argument = Argument(term_of(value), label)
        if label and label[:1].isupper():
            call.named[label] = call.assigned[label] = argument.term
        else:
            arguments.append(argument)
    if constructor := _constructor_for(created, written.arguments, len(arguments)):
        call.callee, arguments = viewer.member(constructor), in_order(viewer, constructor, arguments)
    give(viewer, call, arguments)
    return call


def _constructor_for(created: Type, codes: Sequence[Code], count: int) -> Member | None:
    """Of an attribute of the repository's. Its arguments are constants, so their number and sort mostly decide."""
    declaring = (t.definition.members(records.CONSTRUCTOR) for t in created.ancestry().chain if t.definition.node)
    candidates = next(filter(None, declaring), ())

    def misfits(constructor: Member) -> tuple[int, int]:
        pairs = zip(codes, constructor.parameters, strict=False)
        return sum(isinstance(code, ir.String) != (p.type is known.STRING) for code, p in pairs), len(
            constructor.parameters
        )

    fitting = [c for c in candidates if c.required <= count and (c.has_params or count <= len(c.parameters))]
    return min(fitting, key=misfits, default=None)
