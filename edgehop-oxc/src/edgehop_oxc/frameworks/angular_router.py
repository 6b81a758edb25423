"""Angular's router.

A component is a group with one page in it. The routes that the root's table leads to mount it. A table that we cannot
reach from there does so only as a fallback, since it may lie under any prefix.
"""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from edgehop import BoundCall, BoundFile, CallPattern, Fragment, Framework, TypeValue, Value, facts
from edgehop_oxc.frameworks import http, navigation

_PACKAGE = "@angular/router"
_DEEPEST = 8  # lazy tables within lazy tables


class _Page(NamedTuple):
    key: str  # of its component
    template: str  # of its route
    markup: str | None


class AngularRouter(Framework):
    language = "js"
    files = ("*.ts",)
    calls = (
        CallPattern((_PACKAGE, f"{_PACKAGE}.RouterModule"), ("provideRouter", "forRoot")),
        CallPattern("*", ("navigate", "navigateByUrl", "createUrlTree", "parseUrl", "routerLink=")),
    )

    def on_file(self, file: BoundFile, out: Fragment) -> None:
        for each in file.declarations:
            if each.kind == "field" and each.type and each.type.is_a(f"{_PACKAGE}.Routes"):
                for page in _pages(each.value(), "", 0):
                    if page.template[:1].isalnum():
                        _report(page, each.line, out, is_fallback=True)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name in ("provideRouter", "forRoot"):
            for page in _pages(call.argument(0), "", 0):
                _report(page, call.line, out, is_fallback=False)
        elif call.name == "routerLink=":
            navigation.report_urls(call, _urls(call.argument(0)), out)
        elif f"{_PACKAGE}.Router" in http.lineage(call.receiver):
            urls = _urls(call.argument(0))
            if not (http.is_record(call.argument(1)) and call.argument(1).field("relativeTo")):
                urls = [url if url.startswith(("/", "{")) else f"/{url}" for url in urls]
            navigation.report_urls(call, urls, out)


def _report(page: _Page, line: int, out: Fragment, *, is_fallback: bool) -> None:
    group = f"angular {page.key}"
    out.report(page.key, line, facts.Page("", group, markup=page.markup))
    out.report(page.key, line, facts.HttpMount(group, page.template, fallback=is_fallback))


def _pages(table: Value, prefix: str, depth: int) -> Iterator[_Page]:
    for template, route in navigation.page_routes(table, prefix) if depth < _DEEPEST else ():
        for shown in [route.field("component"), *navigation.loaded(route.field("loadComponent"))]:
            yield from (_Page(key, template, _markup(shown)) for key in navigation.components(shown))
        for lazy in navigation.loaded(route.field("loadChildren")):
            for children in _tables(lazy, 0):
                yield from _pages(children, template, depth + 1)


def _markup(component: Value) -> str | None:
    """The key of the file that its `templateUrl` names."""
    if not isinstance(component, TypeValue):
        return None
    declaration = component.type.declaration
    for decorator in declaration.attributes("Component"):
        if declaration.path and (url := decorator.argument(0).field("templateUrl").text()):
            return "Namespace:js|" + posixpath.normpath(posixpath.join(posixpath.dirname(declaration.path), url))
    return None


def _tables(lazy: Value, depth: int) -> list[Value]:
    """A table itself; or those that a module, and the routing module that it imports, give to `forChild`."""
    if not isinstance(lazy, TypeValue):
        return [lazy]
    found = []
    for module in lazy.type.declaration.attributes("NgModule") if depth < 2 else ():
        for imported in module.argument(0).field("imports").items():
            found += [call.argument(0) for call in imported.known_calls() if call.name == "forChild"]
            found += _tables(imported, depth + 1) if isinstance(imported, TypeValue) else []
    return found


def _urls(commands: Value) -> list[str]:
    """Of `["/boats", id, { matrix: 1 }]`, or of one text."""
    found = []
    for option in commands.options():
        urls = [""]
        for command in (each for each in option.items() if not http.is_record(each)):
            urls = [f"{url}/{part}" if url else part for url in urls for part in command.urls()][:16]
        found += [url.replace("//", "/") for url in urls if url]
    return found
