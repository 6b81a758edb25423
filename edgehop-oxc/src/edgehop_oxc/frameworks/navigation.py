"""What the routers of pages have in common."""

from collections.abc import Iterator
from typing import NamedTuple

from edgehop import BoundCall, Fragment, Function, Record, TypeValue, Value, facts
from edgehop_oxc.frameworks import http
from edgehop_oxc.frameworks.routing import nested, templates

_DEEPEST = 12  # routes within routes, and loaders within loaders
_LOADERS = ("lazy", "dynamic", "loadable", "defineAsyncComponent")


class PageRoute(NamedTuple):
    template: str
    route: Value  # its record


def page_routes(table: Value, prefix: str = "", depth: int = 0) -> Iterator[PageRoute]:
    """Each route of a table, and its `children`. A layout that has no path of its own is not one."""
    for route in _records(table, depth) if depth < _DEEPEST else ():
        children = route.field("children")
        for path in templates(route.field("path")) or [""]:
            template = path if path.startswith("/") else nested(prefix, path)
            if route.field("path") or not children:
                yield PageRoute(template, route)
            yield from page_routes(children, template, depth + 1)


def _records(table: Value, depth: int) -> Iterator[Value]:
    for item in (option for each in table.items() for option in each.options()):
        if isinstance(item, Record):
            yield item
        elif depth < _DEEPEST and item.items() != [item]:
            yield from _records(item, depth + 1)


def loaded(value: Value) -> list[Value]:
    """What `() => import(…)` gives, or else the value itself."""
    found: list[Value] = []
    for option in value.options():
        found += option.result().options() if isinstance(option, Function) else [option]
    return found


def components(value: Value, depth: int = 0) -> list[str]:
    """The keys of those that a route shows: a component, or an element with those inside it."""
    found: list[str | None] = []
    for option in (each for item in value.items() for each in item.options()) if depth < _DEEPEST else ():
        if isinstance(option, TypeValue):
            found.append(option.type.key)
        elif isinstance(option, Function):
            found += components(option.result(), depth + 1) if option.is_lambda else [option.key]
        for call in option.known_calls():
            if call.name in _LOADERS:
                return components(call.argument(0), depth + 1)
            given = call.argument(0)
            if call.name.startswith("<"):
                inner = [call.receiver, given.field("component"), given.field("children")]
            else:  # `memo(Page)`, `connect(…)(Page)`
                inner = [given]
            found += [key for each in inner for key in components(each, depth + 1)]
    return list(dict.fromkeys(filter(None, found)))


def report_navigation(call: BoundCall, target: Value, out: Fragment) -> None:
    """To a URL, or to a record with its `path` or its route's `name`."""
    if not http.is_record(target):
        report_urls(call, [url for url in target.urls() if not url.lstrip("-").isdigit()] if target else [], out)
    elif path := target.field("path") or target.field("pathname") or target.field("to"):
        report_urls(call, path.urls(), out)
    else:
        for name in http.written_texts(target.field("name")):
            out.report(call.source, call.line, facts.Link(name))


def report_urls(call: BoundCall, urls: list[str], out: Fragment) -> None:
    """A relative one continues the route of the component that it is written in, if that has one."""
    component = (call.caller.owner or call.caller).key
    for url in urls:
        out.report(call.source, call.line, facts.Navigation(url, component, is_routed=True))


def element_of(attribute: BoundCall) -> BoundCall | None:
    """None if it is an assignment to a property, which has the same name."""
    return next((each for each in attribute.receiver.known_calls() if each.name.startswith("<")), None)
