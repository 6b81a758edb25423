"""Vue Router, and Nuxt's navigation."""

from edgehop import BoundCall, CallPattern, Fragment, Framework, facts
from edgehop_oxc.frameworks import http, navigation

_LINKS = ("<routerlink>", "<nuxtlink>")


class VueRouter(Framework):
    language = "js"
    calls = (
        CallPattern("vue-router", ("createRouter", "default")),
        CallPattern("?", ("push", "replace", "addRoute")),
        CallPattern("*", "to="),
        CallPattern(("", "#app", "#imports"), "navigateTo"),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        target = call.argument(0)
        if call.name in ("createRouter", "default", "addRoute"):
            for template, route in navigation.page_routes(
                target if call.name == "addRoute" else target.field("routes")
            ):
                for shown in navigation.loaded(route.field("component")):
                    for key in navigation.components(shown):
                        out.report(key, call.line, facts.Page(template, name=route.field("name").text()))
        elif call.name == "to=":  # a component library's buttons take it too
            element = navigation.element_of(call)
            is_link = element is not None and element.name.lower().replace("-", "") in _LINKS
            if is_link or (element and (http.written_paths(target) or http.is_record(target))):
                navigation.report_navigation(call, target, out)
        elif call.name == "navigateTo" or _is_router(call):
            navigation.report_navigation(call, target, out)


def _is_router(call: BoundCall) -> bool:
    return not {"$router", "useRouter", "vue-router", "vue-router.default"}.isdisjoint(http.lineage(call.receiver))
