"""What the routers of HTTP have in common."""

import re
from typing import NamedTuple

from edgehop import BoundCall, Fragment, Framework, Function, Parameter, Text, Unknown, Value, facts, lazy_pattern
from edgehop_oxc.frameworks.http import VERBS

METHODS = (*VERBS, "all")
_OPTIONAL_PARAMETER = lazy_pattern(r"\{/:(\w+)\}")
_PARAMETER = lazy_pattern(r":(\w+)(\([^()]*\)|\{[^{}]*\})?([?*+])?|\(\.\*\)|\{\*(\w+)\}|\*+(\w*)")
_DIGITS = (r"\d+", r"\\d+", "[0-9]+")
_LONGEST_CHAIN = 64
_MOST_GUARDS = 8  # around a handler


class Router(NamedTuple):
    group: str | None  # None if where it is mounted cannot be known
    prefixes: tuple[str, ...] = ("",)

    def under(self, paths: list[str]) -> "Router":
        return Router(self.group, tuple(nested(prefix, path) for prefix in self.prefixes for path in paths))


class RouterFramework(Framework):
    """A library whose routers are objects, with a method for each verb that takes a path and handlers."""

    language = "js"
    makers: tuple[str, ...] = ()  # the calls and classes that make a router
    types: tuple[str, ...] = ()
    customary_names: tuple[str, ...] = ()  # of a parameter that has no type
    chained: tuple[str, ...] = ()  # the methods that give the router back

    def routers(self, value: Value, depth: int = 0) -> list[Router]:
        found = []
        for option in value.options():
            maker = next(iter(option.known_calls()), None)
            if maker and maker.is_named(*self.makers):
                found.append(Router(maker.identity))
            elif maker and maker.name in self.chained and depth < _LONGEST_CHAIN:
                found += [self.after(maker, router) for router in self.routers(maker.receiver, depth + 1)]
            elif option.type.is_a(*self.types) if option.type else self._is_named_as_router(option):
                given_to = option.function if isinstance(option, Parameter) and not option.holder else None
                found.append(Router(group_of(given_to) if given_to else None))
        return found

    def after(self, call: BoundCall, router: Router) -> Router:
        """What one of the `chained` methods gives."""
        return router

    def _is_named_as_router(self, value: Value) -> bool:
        return isinstance(value, Parameter) and not value.holder and value.name in self.customary_names


def group_of(function: Function) -> str | None:
    """Of the routes that a function adds to the router that it is given."""
    return function.passed_to.identity if function.passed_to else function.key


def nested(prefix: str, path: str) -> str:
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if prefix and path else prefix or path


def templates(paths: Value) -> list[str]:
    """From a path, or a list of them, in Express's spelling (`/:id`) to the graph's (`/{id}`)."""
    written = (text for path in paths.items() for text in path.texts())
    return [_PARAMETER.sub(_parameter, _OPTIONAL_PARAMETER.sub(r"/:\1?", text)) for text in written]


def _parameter(found: re.Match[str]) -> str:
    name, pattern, modifier, braced, bare = found.groups("")
    if not name or modifier in ("*", "+") or pattern[1:-1] in (".*", ".+"):
        return f"{{*{name or braced or bare or 'rest'}}}"
    constraint = ":int" if pattern[1:-1].strip("^$") in _DIGITS else ""
    return f"{{{name}{constraint}{modifier}}}"


def leading_paths(call: BoundCall) -> list[str]:
    """Those of `use(path, …)`, which may have none."""
    first = call.argument(0)
    has_path = len(call.arguments) > 1 and all(isinstance(each, Text | Unknown) for each in first.items())
    return templates(first) if has_path else [""]


def report_mount(call: BoundCall, group: str | None, place: Router, out: Fragment) -> None:
    for prefix in place.prefixes if group else ():
        out.report(call.source, call.line, facts.HttpMount(group or "", prefix, place.group))


def report_endpoint(call: BoundCall, method: str, place: Router, handler: Value, out: Fragment) -> None:
    """A handler that has a name serves the route. A lambda does so as part of the code that registers it."""
    verb = "*" if method == "all" else method.upper()
    functions = [function for function in unwrapped(handler).functions() if function.key]
    named = next((function.key for function in functions if not function.is_lambda), None)
    lines = next((function.lines for function in functions if function.lines), (call.line, call.line))
    for template in place.prefixes:
        if named:
            out.report(named, call.line, facts.HttpEndpoint(verb, template, registrar=call.source, group=place.group))
        else:
            out.report(call.source, call.line, facts.HttpEndpoint(verb, template, lines, group=place.group))


def unwrapped(handler: Value) -> Value:
    """The handler in `guard(handler)`."""
    for _ in range(_MOST_GUARDS):
        wrappers = [call for call in handler.known_calls() if len(call.arguments) == 1]
        if not wrappers or len(handler.options()) > 1:
            break
        handler = wrappers[0].argument(0)
    return handler
