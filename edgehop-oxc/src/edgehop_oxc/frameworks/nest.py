"""The controllers of NestJS, under the application's prefix and their versions."""

from edgehop import BoundCall, BoundDeclaration, CallPattern, DeclarationPattern, Fragment, Framework, Value, facts
from edgehop_oxc.frameworks.http import VERBS, is_record, written_texts
from edgehop_oxc.frameworks.routing import templates

_CONTROLLER = "@nestjs/common.Controller"
_ROUTES = [f"@nestjs/common.{verb.capitalize()}" for verb in (*VERBS, "all", "sse")]
_VERBS = {"All": "*", "Sse": "GET"}


class NestControllers(Framework):
    """Each route is a group of its own, which is within its application's unless the prefix excludes it."""

    language = "js"
    declarations = (DeclarationPattern(attribute=_ROUTES),)
    calls = (CallPattern("*", ("setGlobalPrefix", "enableVersioning")),)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        if declaration.owner is None or declaration.key is None:
            return
        application = _application(declaration)
        for controller in declaration.owner.attributes(_CONTROLLER):
            versions = _versions(declaration, controller)
            parent = application if versions else f"{application} unversioned"
            mounts = [facts.HttpMount(f"{application} unversioned", "", application, fallback=True)]
            for route in declaration.attributes(*_ROUTES):
                verb = _VERBS.get(route.name, route.name.upper())
                for path in (_joined(a, b) for a in _paths(controller.argument(0)) for b in _paths(route.argument(0))):
                    for template in [_joined(version, path) for version in versions] or [path]:
                        group = f"{application} {template}"
                        mounts.append(facts.HttpMount(group, "", parent, fallback=True))
                        out.report(declaration.key, declaration.line, facts.HttpEndpoint(verb, template, group=group))
            for mount in mounts:
                out.report(declaration.key, declaration.line, mount)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        application = _application(call.caller)
        if call.name == "setGlobalPrefix":
            mounts = [facts.HttpMount(application, prefix) for prefix in templates(call.argument(0))]
            excluded = [path for each in call.argument(1).field("exclude").items() for path in _paths(each)]
            mounts += [facts.HttpMount(f"{application} {_joined(path)}", "") for path in excluded]
        else:
            defaults = _spelt(call.argument(0).field("defaultVersion"))
            mounts = [facts.HttpMount(f"{application} unversioned", version, application) for version in defaults]
        for mount in mounts:
            out.report(call.source, call.line, mount)


def _application(declaration: BoundDeclaration) -> str:
    return f"nest {declaration.project.path if declaration.project else ''}"


def _versions(action: BoundDeclaration, controller: BoundCall) -> list[str]:
    """As segments of the path, where Nest puts them by default. That of a neutral route is empty."""
    marks = [mark.argument(0) for mark in action.attributes("@nestjs/common.Version")]
    if not marks and is_record(controller.argument(0)):
        marks = [controller.argument(0).field("version")]
    return _spelt(marks[0]) if marks else []


def _spelt(versions: Value) -> list[str]:
    return [next((f"v{text}" for text in written_texts(each)), "") for each in versions.items()]


def _paths(given: Value) -> list[str]:
    return templates(given.field("path") if is_record(given) else given) or [""]


def _joined(*parts: str) -> str:
    return "/" + "/".join(filter(None, (part.strip("/") for part in parts)))
