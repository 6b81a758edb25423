"""Laravel's routes. Those of one file are a group, which the call that loads the file mounts."""

import re
from collections.abc import Iterator

from edgehop import (
    BoundCall,
    BoundDeclaration,
    CallPattern,
    DeclarationPattern,
    Fragment,
    Framework,
    Record,
    Value,
    facts,
)
from edgehop_polyglot.frameworks.inflection import singular
from edgehop_polyglot.frameworks.routing import VERBS, enclosing_calls, joined, listed_texts, report_endpoint

_ROUTERS = ("Illuminate.Support.Facades.Route", "Route", "Illuminate.Routing.Router")
_VERBS = {verb.lower(): verb for verb in VERBS} | {"any": "*", "view": "GET", "redirect": "*", "permanentRedirect": "*"}
_RESOURCES = ("resource", "apiResource", "resources", "apiResources")
_ACTIONS = {
    "index": ("GET", ""),
    "create": ("GET", "create"),
    "store": ("POST", ""),
    "show": ("GET", "$"),
    "edit": ("GET", "$/edit"),
    "update": ("PUT PATCH", "$"),
    "destroy": ("DELETE", "$"),
}


class LaravelRoutes(Framework):
    language = "php"
    calls = (CallPattern("*", (*_VERBS, *_RESOURCES, "match", "fallback", "group", "withRouting")),)
    declarations = (DeclarationPattern(name="*Controller"),)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        """A route may name its action in a string, in full or from the namespace of controllers."""
        names = {declaration.qualified_name, declaration.qualified_name.rpartition("Controllers.")[2]}
        methods = {each.name: each for each in reversed(declaration.as_type().members()) if each.kind == "method"}
        for name, method in ((name, method) for name in sorted(names) for method in methods.values()):
            if method.key and "public" in method.modifiers:
                out.report(method.key, declaration.line, facts.HttpHandler(f"{name}@{method.name}"))

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name == "withRouting":
            prefix = call.argument(None, "apiPrefix").text()
            _mount(call, listed_texts(call.argument(None, "api")), "api" if prefix is None else prefix, out)
        elif not call.chain()[-1].is_on(*_ROUTERS):
            return
        elif call.name == "group":
            loaded = call.argument(-1)
            paths = [each for function in loaded.functions() for each in function.body()] + loaded.known_calls()
            files = [text for each in paths if each.name == "base_path" for text in each.argument(0).texts()]
            _mount(call, files or loaded.texts(), _prefix(call), out)
        elif call.name in _RESOURCES:
            _resources(call, out)
        elif call.name == "match":
            _route(call, listed_texts(call.argument(0)), call.argument(1).texts(), call.argument(2), out)
        elif call.name == "fallback":
            _route(call, ["GET"], ["{*rest}"], call.argument(0), out)
        elif len(call.arguments) > 1:
            _route(call, [_VERBS[call.name]], call.argument(0).texts(), call.argument(1), out)


def _group(path: str | None) -> str:
    return "laravel " + f"/{path}".rpartition("/routes/")[2]


def _mount(call: BoundCall, files: list[str], prefix: str, out: Fragment) -> None:
    for file in files:
        if file.endswith(".php"):
            out.report(call.source, call.line, facts.HttpMount(_group(file), prefix, _group(call.caller.path)))


def _settings(call: BoundCall, name: str) -> Iterator[Value]:
    """What the groups around a call, and the calls before it, say: `prefix('a')`, or `group(['prefix' => 'a'], …)`."""
    for link in (link for each in [*enclosing_calls(call), call] for link in reversed(each.chain())):
        if link.name == name:
            yield link.argument(0)
        elif link.name == "group" and isinstance(link.argument(0), Record) and link.argument(0).field(name):
            yield link.argument(0).field(name)


def _prefix(call: BoundCall) -> str:
    return "/".join(filter(None, ((each.text() or "").strip("/") for each in _settings(call, "prefix"))))


def _route(call: BoundCall, verbs: list[str], paths: list[str], action: Value, out: Fragment) -> None:
    action = action.field("uses") if isinstance(action, Record) else action
    controller, *method = action.items() or [action]
    name = method[0].text() if method else "__invoke"
    if "@" in (text := controller.text() or ""):
        name = text.partition("@")[2]
    elif not method and text.isidentifier() and (around := list(_settings(call, "controller"))):
        controller, name = around[-1], text
    wheres = [each for each in call.followers() if each.name == "where"]
    for path in paths:
        for where in (each for each in wheres if (each.argument(1).text() or "").strip("^$") in (".*", ".+")):
            path = re.sub(rf"\{{({re.escape(where.argument(0).text() or '')})\??\}}$", r"{*\1}", path)
        for verb in verbs:
            _serve(call, verb.upper(), path, controller, name or "", out)


def _resources(call: BoundCall, out: Fragment) -> None:
    first, options = call.argument(0), call.argument(2)
    listed = [(name, first.field(name)) for name in first.names()] if isinstance(first, Record) else []
    limits = {name: listed_texts(options.field(name)) for name in ("only", "except")}
    limits |= {
        each.name: [text for given in each.arguments for text in listed_texts(given)] for each in call.followers()
    }
    left_out = [*limits["except"], *(("create", "edit") if call.name.startswith("api") else ())]
    for name, controller in listed or [(name, call.argument(1)) for name in first.texts()]:
        *parents, own = name.split(".")
        base = "/".join([*(f"{parent}/{_parameter(parent)}" for parent in parents), own])
        for action, (verbs, path) in _ACTIONS.items():
            if action in (limits["only"] or _ACTIONS) and action not in left_out:
                for verb in verbs.split():
                    _serve(call, verb, joined(base, path.replace("$", _parameter(own))), controller, action, out)


def _parameter(resource: str) -> str:
    return "{" + singular(resource.rpartition("/")[2]).replace("-", "_") + "}"


def _serve(call: BoundCall, verb: str, path: str, controller: Value, action: str, out: Fragment) -> None:
    template, group = re.sub(r"\{(\w+):\w+", r"{\1", joined(_prefix(call), path)), _group(call.caller.path)
    if group == _group("routes/api.php"):
        out.report(call.source, call.line, facts.HttpMount(group, "api", fallback=True))
    is_implied, name = call.name in _RESOURCES, (controller.text() or "").partition("@")[0]
    if key := next((member.key for type in controller.types() for member in type.members(action) if member.key), None):
        out.report(key, call.line, facts.HttpEndpoint(verb, template, None, call.source, group))
        out.edge("CALLS", call.source, key, call.line, "inferred", "route")
    elif name.endswith("Controller"):
        spaces = [] if name.startswith("\\") else [each.text() or "" for each in _settings(call, "namespace")]
        handler = re.sub(r"\\+", ".", "\\".join([*spaces, name])).strip(".") + f"@{action}"
        endpoint = facts.HttpEndpoint(verb, template, group=group, handler=handler, is_implied=is_implied)
        out.report(call.source, call.line, endpoint)
    elif not is_implied:
        report_endpoint(call, out, verb, template, controller, group)
