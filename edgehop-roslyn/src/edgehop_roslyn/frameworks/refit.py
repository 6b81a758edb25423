"""Refit, whose interfaces' methods are requests."""

import re

from edgehop import BoundDeclaration, DeclarationPattern, Fragment, Framework, facts

_VERBS = ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")


class Refit(Framework):
    language = "csharp"
    declarations = (DeclarationPattern(attribute=_VERBS),)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        client = declaration.owner
        if not (declaration.key and client and client.kind == "interface"):
            return
        for attribute in declaration.attributes(*_VERBS):
            if attribute.name in _VERBS and (path := attribute.argument(0).text()) is not None:
                # Refit appends even a rooted path to that of the base address.
                url = _PLACEHOLDER.sub("{}", path).removeprefix("/")
                out.report(
                    declaration.key, declaration.line, facts.HttpRequest(attribute.name.upper(), url, client.key)
                )
