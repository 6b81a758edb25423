"""Links and renderings that name their target, and leave the rest to the current request.

    <a asp-action="Edit">

names no controller. It means that of the request, so of each action that renders the view, directly or through other
views. These *ambient* values flow along the renderings, before any link is resolved.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from edgehop import Fact, Fragment, facts
from edgehop.surfaces.http.edges import write_edge
from edgehop.surfaces.http.routing import ANY_VERB
from edgehop.surfaces.http.served import PAGE, Served, Target

T = TypeVar("T")
MAX_REQUESTS = 12  # that lead to one view; a layout has hundreds, and its links seldom depend on them
_TOKEN = re.compile(r"\[(area|controller|action|folder)\]")


class Values(NamedTuple):
    """Route values, which pick an action or a page's handler."""

    area: str = ""
    controller: str = ""
    action: str = ""
    page: str = ""
    handler: str = ""

    @staticmethod
    def of(values: Mapping[str, str]) -> "Values":
        return Values(*(values.get(name, "") for name in Values._fields))

    def lowered(self) -> "Values":
        return Values(*(value.lower() for value in self))

    def __str__(self) -> str:
        return self.page or "/".join(filter(None, (self.area, self.controller, self.action)))


class Names:
    def __init__(self, served: Served, by_kind: Mapping[str, list[Fact]]) -> None:
        self._applications, self._locations = served.applications, by_kind["http.view_location"]
        self._targets: dict[str | Values, list[Target]] = defaultdict(list)
        self._requests: dict[str, dict[Values, None]] = defaultdict(dict)  # those in which each node runs
        for target in served.targets:
            for name in target.names:
                self._targets[name.lower()].append(target)
            if target.values:
                self._targets[Values.of(target.values).lowered()].append(target)
                self._requests[target.route.endpoint.node][Values.of(target.values)] = None
        self._views: dict[str, list[Fact]] = defaultdict(list)
        for view in by_kind["http.view"]:
            self._views[view.details["name"].lower()].append(view)
            if values := view.details.get("values"):
                self._requests[view.node][Values.of(values)] = None
        self._has_own_request = set(self._requests)
        renderings = by_kind["http.rendering"]
        wholes = [each for each in renderings if each.details.get("is_whole")]
        whole = {
            view.node for each in wholes for request in self._ambient(each) for view in self._rendered(each, request)
        }
        whole |= self._has_own_request
        self._renderings = [each for each in renderings if each.node in whole or not each.details.get("if_whole")]

    def link(self, links: Iterable[Fact], out: Fragment) -> None:
        self._spread_requests()
        for rendering in self._renderings:
            self._render(rendering, out)
        for link in links:
            self._follow(link, out)

    def _spread_requests(self) -> None:
        by_node = defaultdict(list)
        for rendering in self._renderings:
            by_node[rendering.node].append(rendering)
        pending = [(node, request) for node, requests in self._requests.items() for request in requests]
        views = {view.node for namesakes in self._views.values() for view in namesakes}
        pending += [
            (node, self._ambient(renderings[0])[0])
            for node, renderings in by_node.items()
            if node not in self._requests
            and node not in views
            and "controller" in renderings[0].details.get("ambient", {})
        ]
        for node, request in pending:
            for rendering in by_node.get(node, ()):
                for view in self._rendered(rendering, request):
                    known = self._requests[view.node]
                    if view.node not in self._has_own_request and request not in known and len(known) <= MAX_REQUESTS:
                        known[request] = None
                        pending.append((view.node, request))

    def _ambient(self, site: Fact) -> list[Values]:
        return list(self._requests.get(site.node) or [Values.of(site.details.get("ambient", {}))])

    def _rendered(self, rendering: Fact, request: Values) -> list[Fact]:
        tokens = {**request._asdict(), "folder": posixpath.dirname(request.page)}
        names = list(rendering.details["names"])
        if searched := rendering.details.get("searched"):
            names += [each.details["pattern"].replace("[name]", searched) for each in self._locations]
        for name in names:
            if not all(tokens[token] for token in _TOKEN.findall(name)):
                continue
            filled = _TOKEN.sub(lambda token: tokens[token[1]], name).lower()
            filled = posixpath.normpath("/" + filled.lstrip("/")) if filled.startswith("/") else filled
            found = self._views.get(filled, [])
            if "{}" in filled and not searched and filled.partition("{}")[0].count("/") > 1:  # any of a folder's
                pattern = re.compile("[^/]+".join(map(re.escape, filled.split("{}"))))
                found = [
                    view for each, namesakes in self._views.items() if pattern.fullmatch(each) for view in namesakes
                ]
            views = self._nearest(rendering, found, lambda view: self._applications.home(view.path))
            if views:
                return views
        return []

    def _render(self, rendering: Fact, out: Fragment) -> None:
        written = Values.of(rendering.details.get("ambient", {}))
        found = [self._rendered(rendering, request) for request in self._ambient(rendering)]
        if not any(found):
            found = [self._rendered(rendering, written)]
        for views in found:
            trust = "inferred" if len({view.path for view in views}) == 1 else "ambiguous"
            for view in views:
                out.edge("RENDERS", rendering.node, view.node, rendering.line, trust, "name", source_doc=rendering.path)
        if not any(found) and not rendering.details.get("is_optional"):
            name = posixpath.basename(rendering.details["names"][0]).replace("[action]", written.action or "{}")
            name = "{}" if "{}" in name else name
            out.unbound(rendering.node, name, rendering.line, "RENDERS", source_doc=rendering.path)

    def _follow(self, site: Fact, out: Fragment) -> None:
        link = site.read(facts.Link)
        edge_type = "HTTP_CALLS" if link.verb else "NAVIGATES"
        wanted: list[str | Values] = [link.name.lower()] if link.name else []
        wanted = wanted or list(dict.fromkeys(_completed(link.values, each).lowered() for each in self._ambient(site)))
        has_values = bool(link.values) or not link.name
        if has_values and "area" not in link.values and not any(key in self._targets for key in wanted):
            # We may not know all the requests that lead here.
            written = Values.of(link.ambient)
            wanted += [_completed(link.values, each).lowered() for each in (written, written._replace(area=""))]
        is_linked = False
        for key in wanted:
            targets = self._reached(site, link, key)
            is_certain = len({target.route.application for target in targets}) == 1
            for target in targets:
                write_edge(edge_type, site, target.route, "name", is_certain, out)
            is_linked |= is_certain
        # A form that names nothing is as often sent by a script.
        if not is_linked and (link.name or link.values):
            shown = link.name or str(_completed(link.values, self._ambient(site)[0]))
            if "{}" in shown:
                shown = "{}"
            out.unbound(site.node, f"{link.verb or ''} {shown}".strip(), site.line, edge_type, source_doc=site.path)

    def _reached(self, site: Fact, link: facts.Link, key: str | Values) -> list[Target]:
        targets = self._nearest(site, self._targets.get(key, []), lambda target: target.route.application)
        if isinstance(key, Values) and key.handler:  # the handler with no name takes what no other does
            unnamed = self._reached(site, link, key._replace(handler=""))
            named = [target for target in targets if target.route.verb == (link.verb or "GET")]
            if "{}" in key.handler:
                return []
            return [target for target in unnamed if target.route.verb == PAGE or not named] + named
        verb = link.verb or "GET"
        fitting = [target for target in targets if target.route.verb == verb or verb == ANY_VERB]
        fitting = fitting or [target for target in targets if target.route.verb == ANY_VERB]
        if verb == "GET":
            fitting += [target for target in targets if target.route.verb == PAGE]
        # A URL that is made for a script, or for a dialogue's form, may be of any verb.
        return fitting or ([] if link.verb or getattr(key, "page", "") else targets)

    def _nearest(self, site: Fact, found: list[T], application: Callable[[T], str]) -> list[T]:
        """Those of the site's own application. Razor and MVC see no other's."""
        for scope in self._applications.nearest_first(site.path) if found else ():
            if near := [each for each in found if application(each) in scope]:
                return near
        return found if not site.path.endswith((".cs", ".cshtml")) else []


def _completed(given: Mapping[str, str], request: Values) -> Values:
    """The values of a link, with those of the request for what it leaves out."""
    area = given.get("area", request.area)
    if "page" in given or "handler" in given or (request.page and not given.keys() & {"action", "controller"}):
        page = posixpath.join(posixpath.dirname(request.page), given["page"]) if given.get("page") else request.page
        return Values(area, page=posixpath.normpath(page) if page else "", handler=given.get("handler", ""))
    controller = given.get("controller") or request.controller
    # Once a value differs from the request's, those after it take their defaults.
    action = given.get("action") or (request.action if controller.lower() == request.controller.lower() else "Index")
    return Values(area, controller, action)
