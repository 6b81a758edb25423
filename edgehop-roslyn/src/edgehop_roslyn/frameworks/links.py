"""Links, forms and redirects: by URL, or by the name of an action, a page or a route."""

import re
from collections.abc import Iterator, Mapping
from itertools import product

from msgspec.structs import replace

from edgehop import BoundCall, CallPattern, FactRecord, Fragment, Framework, Record, Value, facts
from edgehop_roslyn.frameworks.route_values import ambient, is_helper

_MANNERS = ("", "Permanent", "PreserveMethod", "PermanentPreserveMethod")
_OF_AN_ACTION = ("action", "controller")
# What each method names, with its parameters' order where it is not bound, as on the .NET Framework.
_BY_NAME: dict[str, tuple[str, ...]] = {
    **{f"RedirectToAction{manner}": _OF_AN_ACTION for manner in _MANNERS},
    **{f"RedirectToPage{manner}": ("page", "handler") for manner in _MANNERS},
    **{f"RedirectToRoute{manner}": ("name",) for manner in _MANNERS},
    **dict.fromkeys(("Action", "CreatedAtAction", "AcceptedAtAction", "RedirectToActionResult"), _OF_AN_ACTION),
    **dict.fromkeys(("GetPathByAction", "GetUriByAction", "BeginForm"), _OF_AN_ACTION),
    "ActionLink": ("text", *_OF_AN_ACTION),
    **dict.fromkeys(("Page", "PageLink", "GetPathByPage", "GetUriByPage", "RedirectToPageResult"), ("page", "handler")),
    **dict.fromkeys(("RouteUrl", "Link", "CreatedAtRoute", "AcceptedAtRoute", "BeginRouteForm"), ("name",)),
    **dict.fromkeys(("GetPathByName", "GetUriByName", "GetPathByRouteValues", "GetUriByRouteValues"), ("name",)),
    "RouteLink": ("text", "name"),
}
_PARAMETERS = {
    "action": ("action", "actionName"),
    "controller": ("controller", "controllerName"),
    "page": ("page", "pageName"),
    "handler": ("handler", "pageHandler"),
    "name": ("routeName", "endpointName"),
}
_REDIRECTS = tuple(f"{local}Redirect{manner}" for local in ("", "Local") for manner in _MANNERS)
_RESULTS = ("ControllerBase", "Controller", "PageModel", "Results", "TypedResults", "HttpResponse")
_HELPERS = ("IUrlHelper", "UrlHelper", "IHtmlHelper", "HtmlHelper", "LinkGenerator")
_OF_RESULTS = tuple(name for name in _BY_NAME if name.startswith(("Redirect", "Created", "Accepted")))
_ATTRIBUTES = {
    "area": "asp-area",
    "controller": "asp-controller",
    "action": "asp-action",
    "page": "asp-page",
    "handler": "asp-page-handler",
    "name": "asp-route",
}
_SCRIPTED = re.compile(r"\{\{.*?\}\}|\$\{.*?\}")  # a piece that a script's template fills
_MOST_LINKS = 16  # of one site


class Links(Framework):
    language = "csharp"
    calls = (
        CallPattern("*", "<>"),
        CallPattern(_RESULTS, (*_OF_RESULTS, *_REDIRECTS)),
        CallPattern(_HELPERS, tuple(_BY_NAME)),
        CallPattern("?", ("Action", "ActionLink")),
        CallPattern("Microsoft.AspNetCore.Mvc", ("RedirectToActionResult", "RedirectToPageResult", "RedirectResult")),
        CallPattern("NavigationManager", ("NavigateTo", "NavigateToLogin", "NavigateToLogout")),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            return
        if call.name == "<>":
            found = _of_element(call)
        elif call.name not in _BY_NAME:
            found = _by_url(call.argument(0), None)
        elif call.callee or call.name in _OF_RESULTS or _is_on_a_helper(call):
            found = _of_call(call)
        else:
            return
        for record in found:
            out.report(call.source, call.line, record)


def _is_on_a_helper(call: BoundCall) -> bool:
    return call.is_on(*_HELPERS) or any(
        getattr(each, "name", "") in ("Url", "Html") for each in call.receiver.options()
    )


def _of_call(call: BoundCall) -> Iterator[facts.Link]:
    if call.callee:
        given = {name: call.argument(None, *_PARAMETERS[name]) for name in _BY_NAME[call.name] if name in _PARAMETERS}
    else:
        written = {name: call.argument(position) for position, name in enumerate(_BY_NAME[call.name])}
        given = {name: value for name, value in written.items() if name in _PARAMETERS and _is_text(value)}
    for argument in [call.argument(None, "routeValues", "values")] if call.callee else call.arguments:
        for record in (option for option in argument.options() if isinstance(option, Record)):
            for field in record.names():
                if field.lower() in ("area", "controller", "action", "page", "handler") and not given.get(
                    field.lower()
                ):
                    given[field.lower()] = record.field(field)
    verb = None
    if call.name.startswith("Begin"):
        is_get = any(getattr(each, "name", "") == "Get" for value in call.arguments for each in value.options())
        verb = "GET" if is_get else "POST"
    own = "page" if "Page" in call.name else "action"
    for link in _links(call, given, verb):
        yield link if link.name or link.values else replace(link, values={own: ""})


def _is_text(value: Value) -> bool:
    return not any(
        isinstance(option, Record) or (option.type and option.type.name != "String") for option in value.options()
    )


def _links(call: BoundCall, given: Mapping[str, Value], verb: str | None) -> Iterator[facts.Link]:
    options = {name: value.texts() for name, value in given.items() if value}
    is_in_base = "controller" not in ambient(call.caller) or "abstract" in (call.caller.owner or call.caller).modifiers
    if is_in_base and options.keys().isdisjoint(("controller", "name", "page")) and is_helper(call.caller):
        call.depends_on_caller()
    for chosen in list(product(*options.values()))[:_MOST_LINKS]:
        values = dict(zip(options, chosen, strict=True))
        yield facts.Link(values.pop("name", None), verb, values, ambient(call.caller))


def _of_element(call: BoundCall) -> Iterator[FactRecord]:
    tag = (call.argument(0).text() or "").lower()

    def attribute(name: str) -> Value:
        return call.argument(None, name)

    for sent in ("get", "post", "put", "patch", "delete"):
        yield from _by_url(attribute(f"hx-{sent}"), sent.upper())
    named = {name: attribute(written) for name, written in _ATTRIBUTES.items() if attribute(written)}
    if tag not in ("form", "button", "input"):
        yield from _links(call, named, None) if named else _by_url(attribute("href"), None)
        return
    url = attribute("action" if tag == "form" else "formaction")
    # The tag helper's default is POST, and HTML's is GET. A button is told its form's method.
    methods = (attribute("formmethod") or attribute("method")).texts() or ["post" if named else "get"]
    for method in methods:
        verb = method.upper() if method.lower() in ("get", "post") else "*"
        if method == "dialog":
            continue
        if named or (tag == "form" and verb == "POST" and not url.text()):
            yield from _links(call, named, verb)
        else:
            yield from _by_url(url, verb)


def _by_url(url: Value, verb: str | None) -> Iterator[FactRecord]:
    """A URL that a helper makes is that helper's link, which a form only sends with its own verb."""
    makers = [each for each in url.known_calls() if each.name in _BY_NAME and not (each.callee and each.callee.key)]
    for maker in makers if verb else ():
        yield from (replace(link, verb=verb) for link in _of_call(maker))
    if makers or not url:
        return
    for spelled in url.urls():
        written = _SCRIPTED.sub("{}", spelled).strip()
        yield facts.HttpRequest(verb, written) if verb else facts.Navigation(written)
