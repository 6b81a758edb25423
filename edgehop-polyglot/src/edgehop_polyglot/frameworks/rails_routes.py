"""Rails' `config/routes.rb`. A route names its action, and `rails` reports the method that has that name."""

import re
from typing import NamedTuple

from edgehop import BoundCall, CallPattern, Fragment, Framework, Record, Text, facts
from edgehop_polyglot.frameworks.inflection import camel_case, plural, singular
from edgehop_polyglot.frameworks.routing import VERBS, enclosing_calls, joined, listed_texts

_ACTIONS = {
    "index": ("GET", "collection", ""),
    "create": ("POST", "collection", ""),
    "new": ("GET", "collection", "new"),
    "edit": ("GET", "member", "edit"),
    "show": ("GET", "member", ""),
    "update": ("PATCH PUT", "member", ""),
    "destroy": ("DELETE", "member", ""),
}


class _Scope(NamedTuple):
    path: str = ""
    module: str = ""
    controller: str = ""
    shallow_path: str = ""  # without the resources around it
    is_shallow: bool = False
    collection: str = ""  # the paths of the innermost resource
    member: str = ""

    def on(self, part: str | None) -> str:
        return {"collection": self.collection, "member": self.member}.get(part or "", self.path)


class RailsRoutes(Framework):
    language = "ruby"
    calls = (CallPattern("", (*(verb.lower() for verb in VERBS), "match", "root", "resources", "resource")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if not re.search(r"(?:^|/)config/routes[./]", call.caller.path or ""):
            return
        scope = _scope_of(call)
        if call.name.startswith("resource"):
            for name in _names(call):
                _resource(call, _within_resource(scope, call, name), out)
        else:
            _route(call, scope, out)


def _scope_of(call: BoundCall) -> _Scope:
    scope = _Scope()
    for outer in enclosing_calls(call):
        name = next(iter(_names(outer)), "")
        if outer.name == "concern":
            scope = scope._replace(path="{}")  # whichever resource lists it
        elif outer.name in ("resources", "resource"):
            scope = _within_resource(scope, outer, name)
        elif outer.name in ("member", "collection"):
            scope = scope._replace(path=scope.on(outer.name))
        elif outer.name in ("namespace", "scope"):
            path = _option(outer, "path", name)
            scope = scope._replace(
                path=joined(scope.path, path),
                shallow_path=joined(scope.shallow_path, path),
                module=joined(scope.module, _option(outer, "module", name if outer.name == "namespace" else "")),
                controller=_option(outer, "controller", scope.controller),
            )
        elif outer.name == "controller":
            scope = scope._replace(controller=name)
        if outer.name == "shallow" or _option(outer, "shallow") == "true":
            scope = scope._replace(is_shallow=True)
    return scope


def _within_resource(scope: _Scope, call: BoundCall, name: str) -> _Scope:
    segment, parameter = _option(call, "path", name), _option(call, "param", "id")
    collection = member = nested = joined(scope.path, segment)
    if call.name == "resources":
        is_shallow = _option(call, "shallow", str(scope.is_shallow).lower()) == "true"
        base = joined(scope.shallow_path, segment) if is_shallow else collection
        member, nested = f"{base}/:{parameter}", f"{base}/:{singular(name)}_{parameter}"
    controller = _option(call, "controller", name if call.name == "resources" else plural(name))
    module = joined(scope.module, _option(call, "module"))
    return scope._replace(path=nested, module=module, controller=controller, collection=collection, member=member)


def _resource(call: BoundCall, scope: _Scope, out: Fragment) -> None:
    only, left_out = call.argument(None, "only"), listed_texts(call.argument(None, "except"))
    for action, (verbs, part, suffix) in _ACTIONS.items():
        is_wanted = (not only or action in listed_texts(only)) and action not in left_out
        if is_wanted and (call.name, action) != ("resource", "index"):
            _serve(call, scope, verbs.split(), joined(scope.on(part), suffix), f"{scope.controller}#{action}", out)


def _route(call: BoundCall, scope: _Scope, out: Fragment) -> None:
    first, target = call.argument(0), _option(call, "to")
    path = next(iter(_names(call)), "")
    if isinstance(first, Record) and first.names():  # `get "about" => "pages#about"`
        path = first.names()[0]
        target = first.field(path).text() or ""
    elif call.name == "root":
        path, target = "", target or path
    if not target:
        controller, _, action = path.strip("/").replace("-", "_").rpartition("/")
        target = f"{_option(call, 'controller', controller or scope.controller)}#{_option(call, 'action', action)}"
    elif target.isidentifier():
        target = f"{scope.controller}#{target}"
    verbs = listed_texts(call.argument(None, "via")) or [call.name.replace("root", "get")]
    _serve(call, scope, verbs, joined(scope.on(_option(call, "on")), _option(call, "path", path)), target, out)


def _serve(call: BoundCall, scope: _Scope, verbs: list[str], path: str, target: str, out: Fragment) -> None:
    controller, _, action = target.partition("#")
    name = camel_case(controller if controller.startswith("/") else joined(scope.module, controller))
    handler = f"{name}Controller#{action}".lower()  # an application may declare acronyms
    path = re.sub(r"\(/?:(\w+)\)", r"/:\1?", path.replace("(.:format)", ""))
    template = re.sub(r":(\w+\??)|(\*\w+)", r"{\1\2}", re.sub(r"//+", "/", re.sub(r"[()]", "", path)))
    is_implied = call.name.startswith("resource")
    for verb in (each.upper() if each.upper() in VERBS else "*" for each in verbs):
        out.report(call.source, call.line, facts.HttpEndpoint(verb, template, handler=handler, is_implied=is_implied))


def _names(call: BoundCall) -> list[str]:
    return [text for argument in call.arguments if isinstance(argument, Text) for text in argument.texts()]


def _option(call: BoundCall, name: str, default: str = "") -> str:
    text = call.argument(None, name).text()
    return default if text is None else text
