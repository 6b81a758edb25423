"""All that a repository serves, and the choice among it: by application, API version and path."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from edgehop import Endpoint, Fact, Fragment, facts
from edgehop.surfaces.http import groups
from edgehop.surfaces.http.applications import Applications, Scope
from edgehop.surfaces.http.constraints import plain_version
from edgehop.surfaces.http.conventions import conventional_templates, spellings, transformed_values
from edgehop.surfaces.http.routing import Match, Route, Wanted
from edgehop.surfaces.http.tables import Choice, Table
from edgehop.surfaces.http.urls import Url

PAGE = ""  # the verb of a page's route


class Target(NamedTuple):
    """What a link may ask for by name."""

    route: Route
    names: Sequence[str]
    values: Mapping[str, str]


class Served:
    def __init__(self, by_kind: Mapping[str, list[Fact]], out: Fragment) -> None:
        self.applications = Applications(by_kind["project"], by_kind["http.service"])
        self.targets: list[Target] = []
        self.page_templates: dict[str, list[str]] = defaultdict(list)  # by the page's key
        self._out, self._endpoints, self._pages = out, Table(), Table()
        self._groups = groups.Groups(by_kind["http.mount"])
        self._rules = groups.Rules(by_kind["http.rule"], self.applications)
        self._versioning = [
            (self.applications.home(f.path), f.read(facts.HttpVersioning)) for f in by_kind["http.versioning"]
        ]
        self._version_parameters = {name.lower() for _, each in self._versioning for name in each.parameters}
        for fact in _at_handlers(by_kind["http.endpoint"], by_kind["http.handler"], self.applications):
            endpoint = fact.read(facts.HttpEndpoint)
            self._register(fact, endpoint, endpoint.tokens if by_kind["http.transformer"] else ())
        self._register_actions(by_kind["http.action"], by_kind["http.convention"])
        for fact in by_kind["http.page"]:
            self._register_page(fact, fact.read(facts.Page))

    def _register_actions(self, actions: Iterable[Fact], conventions: Iterable[Fact]) -> None:
        patterns = defaultdict(list)
        for convention in conventions:
            patterns[convention.details["app"]].append(convention.details)
        for fact in actions:
            action = fact.read(facts.HttpAction)
            endpoint = action.endpoint or facts.HttpEndpoint(action.verb, "")
            count = len(self.targets)
            for pattern in patterns[action.app]:
                for template in conventional_templates(pattern, fact.details):
                    self._register(
                        fact, replace(endpoint, template=template), transformed_values(pattern, fact.details)
                    )
            if len(self.targets) == count:  # we saw no pattern for it, but its name still means it
                application = endpoint.application or self.applications.home(fact.path)
                self.targets.append(Target(Route(action.verb, "", fact, application), (), endpoint.values))

    def _register(self, fact: Fact, endpoint: facts.HttpEndpoint, transformed: Sequence[str]) -> None:
        """A route that is too little known to match anything is still shown, since it makes an entry point."""
        verb, application = endpoint.verb.upper(), endpoint.application or self.applications.home(fact.path)
        for place in self._groups.places(endpoint.group):
            template = groups.join(place.prefix, endpoint.template).replace("[type]", endpoint.type_name or "{}")
            path = template if template.startswith("{}") else "/" + template
            rules = self._rules.of((*endpoint.scopes, *place.scopes), application)
            versions, is_mapped = groups.versions(endpoint, rules)
            handler = endpoint.values.get("handler", "")
            if handler and "{handler" not in path:
                path += "?handler=" + handler
            route = Route(verb, f"{verb} {path}", fact, application, versions, is_mapped)
            if versions:
                template = template.replace(":apiVersion}", f":apiVersion({','.join(versions)})}}")
            for spelling in sorted(spellings(template, transformed)):
                self._endpoints.add(spelling, route)
            names = [name for name in (endpoint.name, *(rule.name for rule in rules)) if name]
            self.targets.append(Target(route, names, endpoint.values))
            shown = self.applications.shown(application)
            self._out.endpoint(
                fact.node, Endpoint(verb, path, endpoint.lines, shown, groups.authorization(endpoint, rules))
            )
            if endpoint.registrar:
                self._out.route(endpoint.registrar, route.shown)

    def _register_page(self, fact: Fact, page: facts.Page) -> None:
        for place in self._groups.places(page.group):
            template = groups.join(place.prefix, page.template)
            shown = page.template if page.template.startswith("/") and not place.prefix else "/" + template
            route = Route(PAGE, shown, fact, self.applications.home(fact.path))
            self._pages.add(template, route)
            for key in filter(None, (fact.node, page.markup)):
                self.page_templates[key].append(route.shown)
            self.targets.append(Target(route, [page.name] if page.name else [], page.values))
            self._out.route(fact.node, route.shown)

    def endpoints(self, verb: str, url: Url, preferred: Sequence[Scope], version: str | None = None) -> Choice:
        """`version` is that which the client adds."""
        asked = [value for name, value in url.query if name == "api-version" or name in self._version_parameters]
        return self._choose(self._endpoints, verb, url, preferred, next(iter(asked), version))

    def pages(self, url: Url, preferred: Sequence[Scope]) -> Choice:
        return self._choose(self._pages, PAGE, url, preferred, None)

    def _choose(self, table: Table, verb: str, url: Url, preferred: Sequence[Scope], version: str | None) -> Choice:
        version = version and plain_version(version)

        def within(scope: Scope | None) -> Choice:
            def admits(route: Route) -> bool:
                is_served = not (version and route.versions) or version in route.versions
                return is_served and (scope is None or route.application in scope)

            choice = table.choose(Wanted(verb, admits), url)
            if verb == PAGE and scope:  # a library's link leads to the page of each application that shows it
                return choice
            return self._narrowed(_by_handler(choice, url), version)

        if named := self.applications.at(url.host):
            url = url._replace(foreign=False)
            choice = within(named)
            # What the application does not serve itself, it may pass on.
            return choice if choice.matches else within(None)._replace(certain=False)
        anywhere = within(None)
        for scope in preferred if anywhere.matches else ():
            choice = within(scope)
            is_as_good = choice.is_anchored or not anywhere.is_anchored
            if choice.is_sure and is_as_good and choice.rule in ("route", anywhere.rule):
                return choice
        return anywhere

    def _narrowed(self, choice: Choice, version: str | None) -> Choice:
        """Routes that tie are rivals if they are of several applications, or of several versions."""
        matches = list(choice.matches)
        is_in_path = all(":apiversion}" in route.shown.lower() for route, _ in matches)
        if version or is_in_path:
            shared = set.intersection(*(set(route.versions) for route, _ in matches)) if matches else set()
            matches = _preferring(matches, [route.is_mapped and bool(shared) for route, _ in matches])
        else:
            matches = _preferring(matches, [self._default(route) in route.versions for route, _ in matches])
        versions = [set(route.versions) for route, _ in matches if route.versions]
        has_rivals = len({route.application for route, _ in matches}) > 1
        has_rivals |= bool(versions) and not is_in_path and not set.intersection(*versions)
        # So are handlers of one route, among which only a constraint that we do not know can choose.
        has_rivals |= not versions and len({route.shown for route, _ in matches}) == 1
        handlers = {
            (route.endpoint.node, route.endpoint.details.get("lines") and route.endpoint.line) for route, _ in matches
        }
        return Choice(matches, choice.rule, choice.certain and not (has_rivals and len(handlers) > 1))

    def _default(self, route: Route) -> str | None:
        """The version that its application takes a request without one to ask for."""
        own = [
            each for home, each in self._versioning if route.application in (home, *self.applications.references(home))
        ]
        if not any(each.assumes_default for each in own):
            return None
        return plain_version(next((each.default for each in own if each.default), "1.0"))


def _at_handlers(endpoints: Iterable[Fact], handlers: Iterable[Fact], applications: Applications) -> Iterator[Fact]:
    """An endpoint that names its handler moves to the members of that name, those of its own application first."""
    by_name = defaultdict(list)
    for handler in handlers:
        by_name[handler.details["name"]].append(handler)
    for fact in endpoints:
        named = by_name.get(fact.details.get("handler"), [])
        own = [each for each in named if applications.home(each.path) == applications.home(fact.path)]
        for handler in own or named:
            yield replace(fact, node=handler.node, details=fact.details | {"registrar": fact.node})
        if not named and not fact.details.get("is_implied"):
            yield fact


def _by_handler(choice: Choice, url: Url) -> Choice:
    """The handlers of a Razor Page share its path. `?handler=` picks one, and the one with no name takes the rest."""
    asked = dict(url.query).get("handler") or (url.segments[-1].text if url.segments else "")
    names = [route.endpoint.details.get("values", {}).get("handler", "").lower() for route, _ in choice.matches]
    chosen = asked if asked in names else ""
    if chosen not in names and "handler" not in dict(url.query):
        return choice._replace(certain=choice.certain and not names)
    return choice._replace(matches=[match for match, name in zip(choice.matches, names, strict=True) if name == chosen])


def _preferring(matches: list[Match], are_better: Sequence[bool]) -> list[Match]:
    return [match for match, is_better in zip(matches, are_better, strict=True) if is_better] or matches
