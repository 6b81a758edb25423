"""Spring's mapping annotations, for Java and Kotlin alike. On a Feign client they are requests."""

import re

from edgehop import BoundCall, BoundDeclaration, DeclarationPattern, Fragment, Framework, facts
from edgehop_polyglot.frameworks.routing import VERBS, joined

_MAPPINGS = {f"{verb.title()}Mapping": verb for verb in VERBS} | {"RequestMapping": ""}


class Spring(Framework):
    language = ("java", "kotlin")
    declarations = (DeclarationPattern(attribute=tuple(_MAPPINGS)),)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        owner, key = declaration.owner, declaration.key
        if declaration.kind != "method" or owner is None or key is None:
            return
        clients = owner.attributes("FeignClient")
        if clients:
            prefixes = [clients[0].argument(None, "path").text() or ""]
        else:
            prefixes = [path for mapping in owner.attributes("RequestMapping") for path in _paths(mapping)] or [""]
        for mapping in declaration.attributes(*_MAPPINGS):
            templates = [_template(joined(prefix, path)) for prefix in prefixes for path in _paths(mapping)]
            for verb in _verbs(mapping):
                for template in templates:
                    if clients:
                        out.report(key, mapping.line, facts.HttpRequest(verb, re.sub(r"\{\w*\}", "{}", template)))
                    else:
                        out.report(key, mapping.line, facts.HttpEndpoint(verb, template))


def _verbs(mapping: BoundCall) -> list[str]:
    named = [type.name for item in mapping.argument(None, "method").items() for type in item.types()]
    own = _MAPPINGS.get(mapping.name)
    return [own] if own else [verb for verb in VERBS if verb in named] or ["*"]


def _paths(mapping: BoundCall) -> list[str]:
    return [path for item in mapping.argument(0, "value", "path").items() for path in item.texts()] or [""]


def _template(path: str) -> str:
    path = re.sub(r"\\?\$\{[^}]*\}", "{}", path)  # a configured value
    path = re.sub(r"\{(\w+):(?:[^{}]|\{[^{}]*\})*\}", r"{\1}", path)
    return re.sub(r"(?<=/)\*(?=/|$)", "{any}", re.sub(r"\*\*$", "{*rest}", path))
