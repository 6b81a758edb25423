"""React Router, and the navigation of Next.js and SvelteKit."""

from edgehop import BoundCall, CallPattern, Fragment, Framework, Value, facts
from edgehop_oxc.frameworks import http, navigation
from edgehop_oxc.frameworks.routing import nested, templates

_PACKAGES = ("react-router", "react-router-dom", "@remix-run/react", "@remix-run/node")
_TABLES = ("createBrowserRouter", "createHashRouter", "useRoutes")
_SPLAT = "{*rest}"
_SHOWN = ("element", "Component", "component", "render")


class ReactRouter(Framework):
    language = "js"
    calls = (
        CallPattern(_PACKAGES, (*_TABLES, "redirect")),
        CallPattern("*", ("path=", "index=", "to=")),
        CallPattern("useNavigate()", "default"),
        CallPattern("?", ("push", "replace")),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        element = navigation.element_of(call) if call.name.endswith("=") else None
        if call.name in _TABLES:
            for template, route in navigation.page_routes(call.argument(0)):
                _report(call, template, route, out)
        elif call.name in ("path=", "index="):
            if element and element.name.endswith("Route>"):  # an application's `<PrivateRoute>` too
                for template in _templates(element):
                    _report(call, template, element.argument(0), out)
        elif call.name == "to=":
            if element and (element.is_on(*_PACKAGES) or http.written_paths(call.argument(0))):
                navigation.report_navigation(call, call.argument(0), out)
        elif call.name in ("default", "redirect") or _is_on_history(call):
            navigation.report_navigation(call, call.argument(0), out)


class FileRouters(Framework):
    """Their links are plain `href`s."""

    language = "js"
    calls = (
        CallPattern(("next/navigation", "@sveltejs/kit"), ("redirect", "permanentRedirect")),
        CallPattern(("next/router", "next/router.useRouter()", "next/navigation.useRouter()"), ("push", "replace")),
        CallPattern("$app/navigation", "goto"),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        navigation.report_navigation(call, call.argument(1 if call.is_on("@sveltejs/kit") else 0), out)


def _is_on_history(call: BoundCall) -> bool:
    """An array may be called `history` too."""
    names = set(http.lineage(call.receiver))
    return "useHistory" in names or ("history" in names and bool(http.written_paths(call.argument(0))))


def _templates(element: BoundCall) -> list[str]:
    outer = element.enclosing
    while outer and not outer.name.endswith("Route>"):
        outer = outer.enclosing
    paths = templates(element.argument(0).field("path")) or [""]
    prefixes = [each.removesuffix(_SPLAT) for each in _templates(outer)] if outer else [""]
    return [path if path.startswith("/") else nested(prefix, path) for prefix in prefixes for path in paths]


def _report(call: BoundCall, template: str, route: Value, out: Fragment) -> None:
    shown = [route.field(name) for name in _SHOWN]
    for module in navigation.loaded(route.field("lazy")):
        shown.append(module.field("Component") if http.is_record(module) else module)
    if not any(shown) and call.name.endswith("="):  # version 5 shows its children
        shown = [route.field("children")]
    for key in (key for each in shown for key in navigation.components(each)):
        group = f"react {call.source}"
        out.report(key, call.line, facts.Page(template, group))
        if template.endswith(_SPLAT):  # the `<Routes>` in that component continue it
            out.report(key, call.line, facts.HttpMount(f"react {key}", template.removesuffix(_SPLAT), group))
