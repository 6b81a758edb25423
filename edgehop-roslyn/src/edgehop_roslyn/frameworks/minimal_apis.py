"""The endpoints of minimal APIs.

A route builder that a method takes as a parameter is a group, which each of its callers mounts. So a method's
endpoints do not depend on who calls it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from edgehop import (
    BoundCall,
    BoundDeclaration,
    CallPattern,
    DeclarationPattern,
    Fragment,
    Framework,
    Instance,
    Parameter,
    Value,
    facts,
    lazy_pattern,
)
from edgehop_roslyn.frameworks import api_versions, authorization
from edgehop_roslyn.frameworks.http_client import verbs

BUILDERS = ("IEndpointRouteBuilder", "RouteGroupBuilder")
_VERBS = {f"Map{verb}": verb.upper() for verb in ("Get", "Post", "Put", "Patch", "Delete")}
_MOST_GROUPS = 16
_GUARD = lazy_pattern(r"^Require|Authoriz|Permission")  # a package's convention that may demand something
_TYPED_HOLE = lazy_pattern(r"\{:\w+\}")


class _Place(NamedTuple):
    """The group that a builder starts from, and what it has gained since."""

    group: str | None
    prefix: str = ""
    scopes: tuple[str, ...] = ()


class MinimalApis(Framework):
    language = "csharp"
    calls = (
        CallPattern((*BUILDERS, "?"), (*_VERBS, "MapMethods")),
        CallPattern("EndpointRouteBuilderExtensions", "Map"),  # middleware and mappers have the name too
        CallPattern("*", takes=BUILDERS),
        CallPattern("System.Reflection.MethodBase", "Invoke"),
    )
    declarations = (DeclarationPattern(takes=BUILDERS),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            for name in _builder_parameters(call.callee):
                _mount(group_of(call.callee, name), call.argument(None, name), call, out)
        elif call.name == "Invoke":  # `type.GetMethod("Map").Invoke(null, [group])`
            builders = [each for each in call.argument(1).items() if each.type and each.type.is_a(*BUILDERS)]
            for builder in builders:
                for found in call.receiver.known_calls():
                    _mount(f"method {found.argument(0).text()}", builder, call, out)
        elif len(call.arguments) > 1:
            _endpoints(call, out)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        """Mounts the builders that reach a method by dispatch, or by no call that we can see."""
        key, line, builders = declaration.key or "", declaration.line, _builder_parameters(declaration)
        for position, parameter in enumerate(declaration.parameters):
            if parameter.name not in builders:
                continue
            group = group_of(declaration, parameter.name)
            for contract in declaration.overridden():
                if contract.key:
                    out.report(
                        key, line, facts.HttpMount(group, "", group_of(contract, contract.parameters[position].name))
                    )
            out.report(key, line, facts.HttpMount(group, "", f"method {declaration.name}", fallback=True))
            if parameter.type and parameter.type.name == "RouteGroupBuilder":
                out.report(key, line, facts.HttpMount(group, "{}", fallback=True))


def makes_builder(call: BoundCall) -> bool:
    """A convention, such as `WithTags`, only gives back its receiver."""
    return call.name in (*_VERBS, "Map", "MapMethods", "MapGroup", "NewVersionedApi")


def scope_of(identities: Sequence[str]) -> str:
    return " ".join(identities)


def _scopes(call: BoundCall) -> list[str]:
    """A convention may be applied in the helper that makes a builder, or by any of the helper's callers."""
    identities = call.identities
    found = [scope_of(identities[:count]) for count in range(1, len(identities) + 1)]
    return [*found, scope_of([*identities, "anywhere"])] if len(identities) == 1 else found


def _mount(group: str, builder: Value, call: BoundCall, out: Fragment) -> None:
    for place in _places(builder):
        out.report(call.source, call.line, facts.HttpMount(group, place.prefix, place.group, scopes=place.scopes))


def _endpoints(call: BoundCall, out: Fragment) -> None:
    node, lines, registrar, attributes = call.source, None, None, []
    handlers = call.argument(-1).functions()[:1]
    for handler in handlers:
        attributes = handler.attributes()
        if handler.lines:
            lines = handler.lines
        elif handler.key:
            node, registrar = handler.key, call.source
    listed = verbs(call.argument(1)) if call.name == "MapMethods" else [_VERBS.get(call.name, "*")]
    is_guarded_unseen = any(not each.callee and _GUARD.search(each.name) for each in call.followers())
    mapped = [each for each in attributes if each.name in ("MapToApiVersion", "ApiVersion")]
    for template in call.argument(0).texts() or ["{}"]:
        for place in _places(call.receiver):
            for verb in listed:
                endpoint = facts.HttpEndpoint(
                    verb,
                    f"{place.prefix}/{template.lstrip('/')}",
                    lines,
                    registrar,
                    place.group,
                    versions=[api_versions.version_of(each) for each in mapped],
                    is_mapped=bool(mapped),
                    application=call.caller.project.name if call.caller.project else None,
                    authorization=authorization.of_attributes(attributes),
                    scopes=("*", *_scopes(call), *place.scopes),
                    is_open=bool(handlers) and "{}" not in place.prefix and not is_guarded_unseen,
                    type_name=call.caller.owner.name if call.caller.owner else None,
                )
                out.report(node, call.line, endpoint)


def _places(builder: Value) -> list[_Place]:
    found: dict[_Place, None] = {}
    pending = [(option, _Place(None)) for option in builder.options()]
    while pending and len(found) < _MOST_GROUPS:
        value, (_, prefix, scopes) = pending.pop(0)
        if isinstance(value, Instance):
            added = _prefixes(value.call.argument(0)) if value.call.name == "MapGroup" else [""]
            scopes += tuple(_scopes(value.call)) if makes_builder(value.call) else ()
            places = [_Place(None, f"/{each.strip('/')}".rstrip("/") + prefix, scopes) for each in added]
            receivers = value.call.receiver.options() or [Value()]
            pending += [(option, each) for option in receivers for each in places][:_MOST_GROUPS]
        elif isinstance(value, Parameter) and (method := value.declared_by):
            group = group_of(method, value.name)
            found[_Place(group, prefix, (*scopes, group))] = None
        else:
            is_hidden = value.type is not None and value.type.name == "RouteGroupBuilder"
            found[_Place(None, "{}" + prefix if is_hidden else prefix, scopes)] = None
    return list(found) or [_Place(None)]


def _prefixes(written: Value) -> list[str]:
    """The name of a type that reflection finds is that of the class which maps the endpoints."""
    found = [_TYPED_HOLE.sub("{}", url.replace("{:type}", "[type]")) for url in written.urls()]
    # A class may have a say in its prefix, and seldom uses it.
    return [prefix for prefix in found if "[type]" in prefix] or found


def group_of(method: BoundDeclaration, parameter: str) -> str:
    return f"{method.key}#{parameter}"


def _builder_parameters(method: BoundDeclaration) -> list[str]:
    return [
        name
        for name, declared in method.parameters
        if declared and (declared.name in BUILDERS or (declared.is_parameter and declared.is_a(*BUILDERS)))
    ]
