"""The methods that ASP.NET finds by their names alone."""

import re

from edgehop import BoundDeclaration, DeclarationPattern, Fragment, Framework
from edgehop_roslyn.frameworks.razor_pages import HANDLER

_STARTUP = re.compile(r"Configure\w*")


class AspNetConventions(Framework):
    language = "csharp"
    declarations = (
        DeclarationPattern(name=("Startup*", "*Startup")),
        DeclarationPattern(base="PageModel"),
        DeclarationPattern(takes="RequestDelegate"),
    )

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        if declaration.kind == "constructor" and declaration.owner:
            for method in (
                declaration,
                *declaration.owner.members("Invoke"),
                *declaration.owner.members("InvokeAsync"),
            ):
                _mark(method, "is a part of a middleware", out)
        elif declaration.kind == "class":
            is_page = declaration.as_type().is_a("PageModel")
            for method in declaration.members():
                if method.kind == "method" and (HANDLER if is_page else _STARTUP).fullmatch(method.name):
                    _mark(method, "is a page's handler" if is_page else "is called by the host at startup", out)


def _mark(method: BoundDeclaration, reason: str, out: Fragment) -> None:
    if method.key and "public" in method.modifiers:
        out.entry_point(method.key, reason)
