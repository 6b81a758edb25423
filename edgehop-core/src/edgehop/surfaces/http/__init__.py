"""HTTP_CALLS and NAVIGATES: from a request or a link to the code that serves its route."""

from collections.abc import Mapping, Sequence

from edgehop import Fact, Fragment, Surface, hookimpl

EDGEHOP_API = 1


class HttpSurface(Surface):
    name = "http"
    fact_kinds = (
        *("http.endpoint", "http.handler", "http.mount", "http.action", "http.convention", "http.transformer"),
        *("http.rule", "http.versioning", "http.service", "project", "http.request", "http.base"),
        *("http.page", "http.navigation", "http.link", "http.view", "http.rendering", "http.view_location"),
        *("http.tag_helper", "http.tag_helper_import", "http.element"),
    )
    completes_facts = True

    def link(self, facts: Sequence[Fact], settings: Mapping[str, str], out: Fragment) -> None:
        from edgehop.surfaces.http.linking import link

        link(facts, out)


@hookimpl
def edgehop_surfaces() -> list[Surface]:
    return [HttpSurface()]
