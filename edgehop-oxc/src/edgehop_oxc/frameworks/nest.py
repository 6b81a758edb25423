"""The controllers of NestJS."""

from edgehop import BoundCall, BoundDeclaration, DeclarationPattern, Fragment, Framework, Record, facts
from edgehop_oxc.frameworks.http import VERBS, templates

_CONTROLLER = "@nestjs/common.Controller"
_ROUTES = [f"@nestjs/common.{verb.capitalize()}" for verb in (*VERBS, "all")]


class NestControllers(Framework):
    language = "js"
    declarations = (DeclarationPattern(attribute=_ROUTES),)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        if declaration.owner is None or declaration.key is None:
            return
        prefixes = [path for controller in declaration.owner.attributes(_CONTROLLER) for path in _paths(controller)]
        for route in declaration.attributes(*_ROUTES):
            verb = "*" if route.name == "All" else route.name.upper()
            for prefix in prefixes:
                for path in _paths(route):
                    template = "/" + "/".join(filter(None, (prefix.strip("/"), path.strip("/"))))
                    out.report(declaration.key, declaration.line, facts.HttpEndpoint(verb, template))


def _paths(decorator: BoundCall) -> list[str]:
    given = decorator.argument(0)
    return templates(given.field("path") if isinstance(given, Record) else given) or [""]
