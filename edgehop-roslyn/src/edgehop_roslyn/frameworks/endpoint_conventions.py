"""What is said of an endpoint or a group after it is mapped: its authorisation, versions and name."""

from collections.abc import Iterator

from msgspec.structs import replace

from edgehop import BoundCall, CallPattern, Fragment, Framework, Parameter, Value, facts
from edgehop_roslyn.frameworks import authorization
from edgehop_roslyn.frameworks.api_versions import version_of
from edgehop_roslyn.frameworks.minimal_apis import BUILDERS, group_of, makes_builder, scope_of

_VERSIONS = ("HasApiVersion", "HasDeprecatedApiVersion", "MapToApiVersion", "IsApiVersionNeutral")
_CONVENTIONS = ("RequireAuthorization", "AllowAnonymous", "WithName", *_VERSIONS)
_WHOLE = {"MapRazorPages": "*pages"} | dict.fromkeys(
    ("MapControllers", "MapControllerRoute", "MapDefaultControllerRoute", "MapAreaControllerRoute"), "*controllers"
)
_OF_PACKAGES = ("MapGrpcService", "MapHub", "MapForwarder", "MapReverseProxy", "MapGraphQL", "MapOpenApi", "MapSwagger")
_MOST_STEPS = 64


class EndpointConventions(Framework):
    language = "csharp"
    calls = (CallPattern(("IEndpointConventionBuilder", "?"), _CONVENTIONS),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            return
        for scope in _scopes(call.receiver):
            if scope:
                out.report(call.source, call.line, replace(_rule(call), scope=scope))
            elif call.name == "RequireAuthorization":  # of we know not what, so no endpoint is surely anonymous
                out.report(call.source, call.line, facts.HttpRule("*", authorization.UNKNOWN, is_fallback=True))


def _rule(call: BoundCall) -> facts.HttpRule:
    if call.name == "WithName":
        return facts.HttpRule("", name=call.argument(0).text())
    if call.name in _VERSIONS:
        version = "*" if call.name == "IsApiVersionNeutral" else version_of(call)
        return facts.HttpRule("", versions=[version], is_mapped=call.name == "MapToApiVersion")
    if call.name == "AllowAnonymous":
        return facts.HttpRule("", "anonymous")
    demands = [each for argument in call.arguments for item in argument.items() for each in _demands(item)]
    return facts.HttpRule("", ", ".join(["authenticated", *demands]))


def _demands(given: Value) -> list[str]:
    if made := [each for each in given.known_calls() if each.is_named("Authorize")]:
        return authorization.demands_of(made[0])
    built = [each for function in given.functions() for each in function.body() if each.name.startswith("Require")]
    if len(built) == 1 and built[0].name == "RequireRole":
        return [authorization.roles(text for item in built[0].argument(0).items() for text in item.texts())]
    return [authorization.UNKNOWN if authorization.UNKNOWN in text else text for text in given.texts()]


def _maps_something_else(call: BoundCall) -> bool:
    """Such as a hub. A `Map…` that is not bound may be the repository's own, and give back any group."""
    is_a_packages = call.name in _OF_PACKAGES or (call.callee is not None and not call.callee.key)
    return is_a_packages and call.name.startswith("Map") and call.name not in _VERSIONS


def _scopes(builder: Value) -> Iterator[str | None]:
    """Back along the chain, to the call that made the builder. None for one that cannot be found."""
    pending = list(builder.options())
    for value in pending:
        made = value.known_calls()
        if made and made[0].name in _WHOLE:
            yield _WHOLE[made[0].name]
        elif made and makes_builder(made[0]):
            yield scope_of(made[0].identities)
            yield scope_of([*made[0].identities[:1], "anywhere"])
        elif made and _maps_something_else(made[0]):
            continue
        elif made and made[0].receiver and len(pending) < _MOST_STEPS:
            pending += made[0].receiver.options()
        elif not (isinstance(value, Parameter) and value.declared_by):
            yield None
        elif value.type and value.type.is_a(*BUILDERS):
            yield group_of(value.declared_by, value.name)
        else:
            value.note()
