"""FastEndpoints, where a class is an endpoint that its `Configure` or its attributes describe."""

from edgehop import BoundCall, BoundDeclaration, CallPattern, DeclarationPattern, Fragment, Framework, Unknown, facts
from edgehop_roslyn.frameworks import authorization
from edgehop_roslyn.frameworks.route_attributes import VERBS

_BASES = ("Endpoint", "EndpointWithoutRequest", "EndpointWithMapper", "EndpointWithMapping", "BaseEndpoint")
_FLUENT = ("Req", "NoReq", "Res", "NoRes", "Map")  # `Ep.Req<T>.Res<U>`
_ROOT = "FastEndpoints"


class FastEndpoints(Framework):
    language = "csharp"
    calls = (CallPattern("*", "RoutePrefix="),)
    declarations = (DeclarationPattern(base=(*_BASES, *_FLUENT, "Group", "SubGroup")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.enclosing and call.enclosing.name in ("UseFastEndpoints", "MapFastEndpoints") and call.caller.project:
            for project in (call.caller.project.path, *call.caller.project.references):
                out.report(call.source, call.line, facts.HttpMount(f"{_ROOT} {project}", call.argument(0).text() or ""))

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        if not (declaration.key and declaration.project) or "abstract" in declaration.modifiers:
            return
        root, own = f"{_ROOT} {declaration.project.path}", declaration.as_type()
        if own.is_a("Group", "SubGroup"):
            parents = [base.arguments[0].key for base in own.seen_as("SubGroup") if base.arguments]
            for calls in (each.calls() for each in declaration.constructors()):
                for prefix in (text for call in calls if call.name == "Configure" for text in call.argument(0).texts()):
                    mount = facts.HttpMount(
                        declaration.key, prefix, next(iter(parents), root), scopes=[declaration.key]
                    )
                    out.report(declaration.key, declaration.line, mount)
                    out.report(declaration.key, declaration.line, facts.HttpRule(declaration.key, _demands(calls)))
            return
        handlers = [each for name in ("HandleAsync", "ExecuteAsync") for each in own.members(name) if each.key]
        calls = [call for method in own.members("Configure") if method.key for call in method.calls()]
        groups = [
            each.type_arguments[0].key
            for each in (*calls, *declaration.attributes())
            if each.name == "Group" and each.type_arguments
        ]
        suffix = "".join(
            f"/v{call.argument(0).text()}"
            for call in calls
            if call.name == "Version" and call.argument(0).text() != "0"
        )
        demands = ", ".join(filter(None, (_demands(calls), authorization.of_declarations([declaration]))))
        for verb, template in _routes(declaration, calls):
            endpoint = facts.HttpEndpoint(
                verb,
                template.rstrip("/") + suffix,
                group=next(iter(groups), root),
                application=declaration.project.name,
                authorization="anonymous" if "anonymous" in demands.split(", ") else demands or "authenticated",
            )
            out.report((handlers[0].key if handlers else None) or declaration.key, declaration.line, endpoint)


def _texts(call: BoundCall) -> list[str]:
    """An enum's member, such as `Http.GET`, gives its name."""
    items = [item for argument in call.arguments for item in argument.items()]
    return [item.name if isinstance(item, Unknown) and item.name.isupper() else item.text() or "{}" for item in items]


def _routes(endpoint: BoundDeclaration, calls: list[BoundCall]) -> list[tuple[str, str]]:
    written = [(VERBS[each.name], each) for each in endpoint.attributes(*VERBS) if each.name in VERBS]
    written += [(VERBS["Http" + call.name], call) for call in calls if "Http" + call.name in VERBS]
    found = [(verb, text.replace("{@", "{")) for verb, call in written for text in _texts(call) if text != "{}"]
    verbs = [text.upper() for call in calls if call.name == "Verbs" for text in _texts(call)]
    return found + [(verb, text) for call in calls if call.name == "Routes" for text in _texts(call) for verb in verbs]


def _demands(calls: list[BoundCall]) -> str | None:
    demands = []
    for call in calls:
        if call.name == "AllowAnonymous":
            return "anonymous"
        if call.name == "Roles":
            demands.append(authorization.roles(_texts(call)))
        elif call.name == "Policies":
            demands += _texts(call)
        elif call.name in ("Policy", "Permissions", "PermissionsAll", "Claims", "ClaimsAll", "Scopes", "ScopesAll"):
            demands += ["authenticated", authorization.UNKNOWN]
    return ", ".join(demands) or None
