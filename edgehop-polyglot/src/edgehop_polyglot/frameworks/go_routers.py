"""gin, echo, chi, Fiber and gorilla/mux.

A router that a function takes as a parameter is a group, which each call of that function mounts.
"""

import re
from typing import NamedTuple

from edgehop import BoundCall, BoundDeclaration, CallPattern, Fragment, Framework, Parameter, Value, facts
from edgehop_polyglot.frameworks.net_http import verbs
from edgehop_polyglot.frameworks.routing import VERBS, joined, report_endpoint, unwrapped

_ECHO = ("github.com/labstack/echo", "github.com/labstack/echo/v4", "github.com/labstack/echo/v5")
_PACKAGES = {
    **dict.fromkeys(_ECHO, "Echo Group"),
    "github.com/gin-gonic/gin": "Engine RouterGroup IRouter IRoutes",
    **dict.fromkeys(("github.com/go-chi/chi", "github.com/go-chi/chi/v5"), "Router Mux"),
    **dict.fromkeys(("github.com/gofiber/fiber/v2", "github.com/gofiber/fiber/v3"), "App Router"),
    "github.com/gorilla/mux": "Router",
}
_TYPES = tuple(f"{package}.{name}" for package, names in _PACKAGES.items() for name in names.split())
_VERBS = {spelling: verb for verb in VERBS for spelling in (verb, verb.title())} | {"Any": "*", "All": "*"}
_HANDLERS = ("Handle", "HandleFunc", "Handler", "HandlerFunc", "Method", "MethodFunc", "Add", "Match")
_PREFIXING = ("Group", "Route", "PathPrefix", "Path")
_PASSING = (*_VERBS, "With", "Use", "Subrouter", "StrictSlash", "SkipClean", "NewRoute", "Methods", "Host", "Name")
_PARAMETER = re.compile(r"\{(\w+)(?::((?:[^{}]|\{[^{}]*\})*))?\}|:(\w+\??)|\*(\w*)")
_LONGEST_CHAIN = 32


class _Router(NamedTuple):
    package: str
    group: str | None
    prefix: str = ""


class GoRouters(Framework):
    language = "go"
    calls = (
        CallPattern(("?", *_TYPES), (*_VERBS, *_HANDLERS, "Mount", "Route", "Group")),
        CallPattern("*", takes=_TYPES),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            for position, argument in enumerate(call.arguments):
                for router in _routers(argument):
                    _mount(call, _parameter_group(call.callee, position), router, "", out)
            return
        for router in _routers(call.receiver):
            path = call.argument(0).text() if len(call.arguments) > 1 else ""
            if call.name in ("Route", "Group"):  # chi may be given a function by name
                named = [each.declaration for each in call.argument(-1).functions() if not each.is_lambda]
                for function in filter(None, named):
                    _mount(call, _parameter_group(function, 0), router, path or "", out)
            elif call.name == "Mount" and (inner := _routers(call.argument(1))):
                for each in inner:
                    _mount(call, each.group, router, path or "", out)
            elif call.arguments:
                _route(call, router, out)


def _mount(call: BoundCall, group: str | None, router: _Router, path: str, out: Fragment) -> None:
    if group and group != router.group:
        out.report(call.source, call.line, facts.HttpMount(group, _template(joined(router.prefix, path)), router.group))


def _route(call: BoundCall, router: _Router, out: Fragment) -> None:
    arguments, methods = call.arguments, [_VERBS.get(call.name, "*")]
    is_gin = router.package.endswith("gin")
    if call.name in ("Method", "MethodFunc", "Add", "Match") or (call.name == "Handle" and is_gin):
        if len(arguments) < 3 or (call.name == "Match" and "chi" in router.package):  # there it looks a route up
            return
        methods = [verb for item in arguments.pop(0).items() for verb in verbs(item)]
    around = [*call.chain(), *call.followers()] if router.package.endswith("mux") else []
    stated = [verb for each in around if each.name == "Methods" for given in each.arguments for verb in verbs(given)]
    paths = arguments.pop(0).texts() if len(arguments) > 1 else [""]
    if len(arguments) == len(call.arguments) and call.name not in ("Handler", "HandlerFunc"):
        return
    is_subtree = call.name == "Mount" or (paths == [""] and any(each.name == "PathPrefix" for each in around))
    handler = unwrapped(arguments[0 if router.package in _ECHO else -1], call)  # echo takes its middleware last
    handler = handler if handler.functions() else handler.field("ServeHTTP")
    for path in paths:
        template = _template(joined(joined(router.prefix, path), "*" if is_subtree else ""))
        for verb in stated or methods:
            report_endpoint(call, out, verb, template, handler, router.group)


def _routers(value: Value, depth: int = 0) -> list[_Router]:
    found: list[_Router] = []
    for option in value.options() if depth < _LONGEST_CHAIN else ():
        function = option.function if isinstance(option, Parameter) and not option.holder else None
        maker = next(iter(option.known_calls()), function.passed_to if function else None)
        package = next((name for name in _PACKAGES if maker and not function and maker.is_on(name)), None)
        if maker and package and maker.name in ("New", "Default", "NewRouter", "NewMux"):
            found.append(_Router(package, maker.identity))
        elif maker and maker.name in (*_PREFIXING, *_PASSING) and (outer := _routers(maker.receiver, depth + 1)):
            first = maker.argument(0)
            paths = first.texts() if maker.name in _PREFIXING and not first.functions() else []
            found += [each._replace(prefix=joined(each.prefix, path)) for each in outer for path in paths or [""]]
        elif option.type and (known := option.type.seen_as(*_TYPES)):
            package = known[0].declaration.qualified_name.rpartition(".")[0]
            group = None
            if isinstance(option, Parameter) and option.declared_by:
                group = _parameter_group(option.declared_by, option.position)
            found.append(_Router(package, group))
    return found


def _parameter_group(function: BoundDeclaration, position: int | None) -> str:
    return f"{function.key} {position}"


def _template(path: str) -> str:
    def parameter(found: re.Match[str]) -> str:
        braced, pattern, named, rest = found.groups("")
        if pattern in (".*", ".+") or not (braced or named):
            return f"{{*{braced or rest or 'rest'}}}"
        return f"{{{braced or named}{':int' if pattern == '[0-9]+' else ''}}}"

    return _PARAMETER.sub(parameter, path)
