"""How the routing attributes of ASP.NET's controllers combine."""

import re
from collections.abc import Sequence

from edgehop import BoundCall, BoundDeclaration
from edgehop_roslyn.frameworks.http_client import verbs

VERBS = {f"Http{verb}": verb.upper() for verb in ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")}
_TEMPLATED = (*VERBS, "Route", "RoutePrefix")
# A parameter that is named like a token takes only that token's value.
_TOKEN = re.compile(r"\[\[|\]\]|\[(\w+)\]|\{((?i:area|controller|action))\}")


def routing(declaration: BoundDeclaration) -> list[BoundCall]:
    return declaration.attributes(*VERBS, "Route", "AcceptVerbs", "IRouteTemplateProvider", "IActionHttpMethodProvider")


def template_of(attribute: BoundCall) -> str | None:
    """That which a derived attribute passes to its base, or has as its `Template`."""
    if attribute.is_named("AcceptVerbs"):
        return attribute.assigned("Route").text()
    if base := attribute.as_base(*_TEMPLATED):
        return base.argument(0, "template").text()
    is_templated = attribute.is_named("IRouteTemplateProvider") and not attribute.is_named(*VERBS)
    return attribute.field("Template").text() if is_templated else None


def selectors(attributes: Sequence[BoundCall], default_verb: str) -> list[tuple[str, str | None]]:
    """The verb and the template of each way in which an action is reached."""
    found: list[tuple[str, str | None]] = []
    loose_verbs: list[str] = []  # those whose attribute says nothing of a route
    routes = []
    for attribute in attributes:
        template = template_of(attribute)
        listed = [verb for name, verb in VERBS.items() if attribute.is_named(name)]
        if attribute.name == "AcceptVerbs":
            listed = [verb for argument in attribute.arguments for verb in verbs(argument)]
        elif not listed and attribute.is_named("IActionHttpMethodProvider"):
            listed = verbs(attribute.field("HttpMethods"))
        if not listed:
            routes.append(template)
        elif template is None and not (attribute.assigned("Name") or attribute.assigned("Order")):
            loose_verbs += listed
        else:
            found += [(verb, template) for verb in listed]
    if not routes and (loose_verbs or not found):
        routes.append(None)
    return found + [(verb, route) for route in routes for verb in loose_verbs or [default_verb]]


def combined(prefix: str | None, template: str | None) -> str | None:
    if template is None or prefix is None:
        return prefix if template is None else template
    return template if template.startswith(("/", "~/")) else f"{prefix.rstrip('/')}/{template}"


def filled(route: str, tokens: dict[str, str]) -> tuple[str, list[str]]:
    """The template, and the values that a transformer of tokens would be given."""
    used: list[str] = []

    def fill(token: re.Match[str]) -> str:
        bracketed, braced = token.groups()
        name = (bracketed or braced or "").lower()
        if name in tokens:
            used.extend([tokens[name]] if bracketed else [])
            return tokens[name]
        if bracketed:
            return "{}"
        return token[0] if braced else token[0][0]

    return _TOKEN.sub(fill, route), used
