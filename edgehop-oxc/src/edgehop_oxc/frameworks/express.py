"""Express's applications and routers."""

from typing import NamedTuple

from edgehop import BoundCall, CallPattern, Fragment, Framework, Parameter, Text, Unknown, Value, facts
from edgehop_oxc.frameworks.http import VERBS, report_endpoint, templates

_METHODS = (*VERBS, "all", "use")
_MAKERS = ("express.default", "express.Router")
_TYPES = ("express.Express", "express.Application", "express.Router", "express.IRouter")
_CUSTOMARY_NAMES = ("app", "router")  # of a parameter that has no type
_LONGEST_CHAIN = 64


class _Router(NamedTuple):
    group: str | None  # None: a parameter, so where it is mounted is not known
    paths: list[str] | None = None  # of `router.route(path)`


class Express(Framework):
    language = "js"
    calls = (CallPattern("?", _METHODS), CallPattern(_TYPES, _METHODS))

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        for router in _routers(call.receiver):
            if call.name == "use":
                _mount(call, router, out)
            elif len(call.arguments) > (0 if router.paths else 1):
                verb = "*" if call.name == "all" else call.name.upper()
                for template in router.paths or templates(call.argument(0)):
                    report_endpoint(call, verb, template, router.group, call.argument(-1), out)


def _routers(value: Value, depth: int = 0) -> list[_Router]:
    found = []
    for option in value.options():
        makers = option.known_calls()
        if makers and makers[0].is_named(*_MAKERS):
            found.append(_Router(makers[0].identity))
        elif makers and makers[0].name in (*_METHODS, "route") and makers[0].arguments and depth < _LONGEST_CHAIN:
            paths = templates(makers[0].argument(0)) if makers[0].name == "route" else None
            found += [_Router(each.group, paths or each.paths) for each in _routers(makers[0].receiver, depth + 1)]
        elif (option.type and option.type.is_a(*_TYPES)) or _is_named_as_router(option):
            found.append(_Router(None))
    return found


def _is_named_as_router(value: Value) -> bool:
    return isinstance(value, Parameter) and not value.type and not value.holder and value.name in _CUSTOMARY_NAMES


def _mount(call: BoundCall, parent: _Router, out: Fragment) -> None:
    mounted = [router.group for argument in call.arguments for router in _routers(argument) if router.group]
    if not mounted:
        return
    first = call.argument(0)
    has_path = len(call.arguments) > 1 and all(isinstance(each, Text | Unknown) for each in first.items())
    for prefix in templates(first) if has_path else [""]:
        for group in mounted:
            out.report(call.source, call.line, facts.HttpMount(group, prefix, parent.group))
