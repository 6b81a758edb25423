"""The handlers of a repository's own bus: the classes that implement a generic interface of one method.

    interface IHandle<T> where T : IEvent { void Handle(T message); }

`IValidator<T>` and `IMapper<T>` have that shape too, so the names or the rest of the signature must say more.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from edgehop import BoundDeclaration, BoundType, DeclarationPattern, Fragment, Framework, lazy_pattern
from edgehop_roslyn.frameworks import messages

BUS = "own"
_HANDLER = lazy_pattern(r"Handle|Consume|Listen|Subscriber|Receive")
_HANDLING = lazy_pattern(r"(Handle|Consume|Execute|Receive|On|When)(?![a-z])")
_OTHER_ROLES = lazy_pattern(
    r"Valid|Verif|Check|Guard|Authori[sz]|Polic|Rule|Specif|Filter|Map|Conver|Seriali|Format|Compar|Enrich|Config"
    r"|Repositor|Store|Cache|Factory|Build|Visit|Behavio|Middleware|Intercept|Publish|Sender|Dispatch|Queue|Writer"
    r"|^(Add|Save|Insert|Update|Delete|Remove|Get|Set|Send|Log|Apply)(?![a-z])"
)


class OwnHandlers(Framework):
    language = "csharp"
    declarations = (DeclarationPattern(name="*"),)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for contract in declaration.ancestors()[1:] if declaration.kind == "class" else ():
            found = handling_method(contract.declaration) if contract.arguments else None
            if found is None:
                continue
            method, position = found
            message = contract.arguments[position]
            if key := messages.method_taking(declaration, method.name, message):
                handler = messages.handled(message, BUS, messages.short_name)
                is_exact = not messages.is_marker(message)
                out.report(key, declaration.line, replace(handler, contract=contract.key, is_exact=is_exact))


def handling_method(interface: BoundDeclaration) -> tuple[BoundDeclaration, int] | None:
    """The method of a handler interface, and which type parameter is its message."""
    parameters = list(interface.type_parameters)
    if interface.kind != "interface" or not interface.key or not parameters or _OTHER_ROLES.search(interface.name):
        return None
    # A default method that serves the interface's untyped base does not count.
    methods = [each for each in interface.members() if each.kind == "method" and not each.overridden()]
    taken = methods[0].parameters[0].type if len(methods) == 1 and methods[0].parameters else None
    message = next((each for each in (taken, *taken.arguments) if each in parameters), None) if taken else None
    if message is None or _OTHER_ROLES.search(methods[0].name):
        return None
    is_named = _HANDLER.search(interface.name) or _HANDLING.match(methods[0].name)
    has_marker = any(bound.key for bound in message.declaration.bases)
    if is_named or (has_marker and gives_no_verdict(methods[0].type, parameters[1:])):
        return methods[0], parameters.index(message)
    return None


def gives_no_verdict(result: BoundType | None, replies: Sequence[BoundType]) -> bool:
    """Whether a method returns nothing, or the reply that its interface is constructed with."""
    if result and result.name in ("Task", "ValueTask"):
        result = next(iter(result.arguments), None)
    return result is None or result.name.lower() == "void" or result in replies
