"""The endpoints of minimal APIs.

A route builder that a method takes as a parameter is a group, which each of its callers mounts. So a method's
endpoints do not depend on who calls it.
"""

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
)
from edgehop_roslyn.frameworks.http_client import verbs

_BUILDERS = ("IEndpointRouteBuilder", "RouteGroupBuilder")
_VERBS = {f"Map{verb}": verb.upper() for verb in ("Get", "Post", "Put", "Patch", "Delete")}
_MOST_GROUPS = 16


class MinimalApis(Framework):
    language = "csharp"
    calls = (
        CallPattern((*_BUILDERS, "?"), (*_VERBS, "MapMethods")),
        CallPattern("EndpointRouteBuilderExtensions", "Map"),  # middleware and mappers have the name too
        CallPattern("*", takes=_BUILDERS),
    )
    declarations = (DeclarationPattern(takes=_BUILDERS),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            for name in _builder_parameters(call.callee):
                for parent, prefix in _groups(call.argument(None, name)):
                    out.report(call.source, call.line, facts.HttpMount(_group(call.callee, name), prefix, parent))
        elif len(call.arguments) > 1:
            _endpoints(call, out)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        """Mounts the builders that reach a method by dispatch, or by no call that we can see."""
        key, line, builders = declaration.key or "", declaration.line, _builder_parameters(declaration)
        for position, parameter in enumerate(declaration.parameters):
            if parameter.name not in builders:
                continue
            group = _group(declaration, parameter.name)
            for contract in declaration.overridden():
                if contract.key:
                    out.report(
                        key, line, facts.HttpMount(group, "", _group(contract, contract.parameters[position].name))
                    )
            if parameter.type and parameter.type.name == "RouteGroupBuilder":
                out.report(key, line, facts.HttpMount(group, "{}", fallback=True))


def _endpoints(call: BoundCall, out: Fragment) -> None:
    node, lines, registrar = call.source, None, None
    for handler in call.argument(-1).functions()[:1]:
        if handler.lines:
            lines = handler.lines
        elif handler.key:
            node, registrar = handler.key, call.source
    listed = verbs(call.argument(1)) if call.name == "MapMethods" else [_VERBS.get(call.name, "*")]
    application = call.caller.project.name if call.caller.project else None
    for template in call.argument(0).texts() or ["{}"]:
        for group, prefix in _groups(call.receiver):
            for verb in listed:
                route = f"{prefix}/{template.lstrip('/')}"
                endpoint = facts.HttpEndpoint(verb, route, lines, registrar, group, application=application)
                out.report(node, call.line, endpoint)


def _groups(builder: Value) -> list[tuple[str | None, str]]:
    """The groups that a builder may start from, each with the prefix that it has gained since."""
    found: dict[tuple[str | None, str], None] = {}
    pending = [(option, "") for option in builder.options()]
    while pending and len(found) < _MOST_GROUPS:
        value, prefix = pending.pop(0)
        if isinstance(value, Instance):
            # A convention, such as WithTags, gives back its receiver.
            added = value.call.argument(0).texts() or ["{}"] if value.call.name == "MapGroup" else [""]
            prefixes = [f"/{each.strip('/')}".rstrip("/") + prefix for each in added]
            receivers = value.call.receiver.options() or [Value()]
            pending += [(option, each) for option in receivers for each in prefixes][:_MOST_GROUPS]
        elif isinstance(value, Parameter) and (method := value.declared_by):
            found[_group(method, value.name), prefix] = None
        else:
            is_hidden = value.type is not None and value.type.name == "RouteGroupBuilder"
            found[None, "{}" + prefix if is_hidden else prefix] = None
    return list(found) or [(None, "")]


def _group(method: BoundDeclaration, parameter: str) -> str:
    return f"{method.key}#{parameter}"


def _builder_parameters(method: BoundDeclaration) -> list[str]:
    return [
        name
        for name, declared in method.parameters
        if declared and (declared.name in _BUILDERS or (declared.is_parameter and declared.is_a(*_BUILDERS)))
    ]
