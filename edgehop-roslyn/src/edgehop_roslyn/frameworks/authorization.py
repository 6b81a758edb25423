"""Who may call an endpoint: by its attributes, and by what the application says of all its endpoints."""

import re
from collections.abc import Iterable, Sequence

from edgehop import BoundCall, BoundDeclaration, CallPattern, Fragment, Framework, facts

UNKNOWN = "{}"
_OWN_CHECK = re.compile(r"Authoriz|Authenticat|Permission|ApiKey")
_FOLDERS = ("AuthorizeFolder", "AuthorizePage", "AllowAnonymousToFolder", "AllowAnonymousToPage")
_AREAS = ("AuthorizeAreaFolder", "AuthorizeAreaPage", "AllowAnonymousToAreaFolder", "AllowAnonymousToAreaPage")


def of_declarations(around: Sequence[BoundDeclaration]) -> str | None:
    return of_attributes(attribute for each in around for attribute in each.attributes())


def of_attributes(attributes: Iterable[BoundCall]) -> str | None:
    """None if they say nothing."""
    demands: list[str] = []
    for attribute in attributes:
        if attribute.is_named("AllowAnonymous", "IAllowAnonymous"):
            return "anonymous"
        if attribute.is_named("Authorize", "IAuthorizeData"):
            demands += demands_of(attribute)
        elif _OWN_CHECK.search(attribute.name) or _is_own_filter(attribute):
            demands.append(UNKNOWN)
    return ", ".join(dict.fromkeys(demands)) or None


def demands_of(attribute: BoundCall) -> list[str]:
    """Of an `[Authorize]`, or of what derives from it."""
    base = attribute.as_base("Authorize")
    policy = attribute.assigned("Policy") or (base.argument(0, "policy") if base else attribute.argument(None))
    demands = [UNKNOWN if UNKNOWN in name else name for name in policy.texts()]
    if listed := attribute.assigned("Roles").text():
        demands.append(roles(listed.split(",")))
    if not demands and attribute.type and attribute.type.key:
        demands.append(UNKNOWN)  # its constructor may set anything
    return ["authenticated", *demands]


def roles(names: Iterable[str]) -> str:
    listed = " or ".join(name.strip() for name in names)
    return UNKNOWN if UNKNOWN in listed else f"role {listed}"


def _is_own_filter(attribute: BoundCall) -> bool:
    if attribute.name in ("ServiceFilter", "TypeFilter"):
        kinds = [*attribute.type_arguments, *attribute.argument(0).types()]
    else:
        kinds = [attribute.type] if attribute.type else []
    return any(each.key and each.is_a("IAuthorizationFilter", "IAsyncAuthorizationFilter") for each in kinds)


class ApplicationAuthorization(Framework):
    language = "csharp"
    calls = (
        CallPattern(
            "*", ("FallbackPolicy=", "SetFallbackPolicy", "AddFallbackPolicy", "AuthorizeFilter", *_FOLDERS, *_AREAS)
        ),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        project = call.caller.project
        if project and "microsoft.net.test.sdk" in project.packages:
            return
        if "Fallback" in call.name:
            rules = [facts.HttpRule("*", "fallback policy", is_fallback=True)] if call.argument(-1) else []
        elif call.name == "AuthorizeFilter":
            rules = [facts.HttpRule(scope, "global filter") for scope in ("*controllers", "*pages")]
        else:
            rules = [_of_pages(call)]
        for rule in rules:
            out.report(call.source, call.line, rule)


def _of_pages(call: BoundCall) -> facts.HttpRule:
    arguments = [argument.text() or UNKNOWN for argument in call.arguments if argument]
    area, path, *policy = [*([] if "Area" in call.name else [""]), *arguments, *([UNKNOWN] * (not arguments))]
    if UNKNOWN in area + path:
        return facts.HttpRule("*pages", UNKNOWN)
    scope = f"*{'folder' if call.name.endswith('Folder') else 'page'} {area}:{path.rstrip('/')}".lower()
    return facts.HttpRule(scope, "anonymous" if "Anonymous" in call.name else ", ".join(["authenticated", *policy]))
