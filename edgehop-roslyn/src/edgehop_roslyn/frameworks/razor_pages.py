"""Razor Pages, whose handlers are the endpoints of their routes, and Blazor's routable components."""

from collections.abc import Iterator

from edgehop import (
    BoundCall,
    BoundDeclaration,
    CallPattern,
    DeclarationPattern,
    Fragment,
    Framework,
    facts,
    lazy_pattern,
)
from edgehop_roslyn.frameworks import authorization

HANDLER = lazy_pattern(r"On(?P<verb>Get|Post|Put|Patch|Delete|Head|Options)(?P<name>(?:[A-Z]\w*?)??)(?:Async)?")
_PLACE = lazy_pattern(r"(?:Areas/(?P<area>[^/]+)/)?(?:Pages/)?(?P<page>.*)\.cshtml")


class RazorPages(Framework):
    language = "csharp"
    calls = (CallPattern("*", "<>"),)
    declarations = (DeclarationPattern(attribute="Route", base="ComponentBase"),)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for route in declaration.attributes("Route"):
            if declaration.key and (template := route.argument(0).text()):
                out.report(declaration.key, declaration.line, facts.Page(template, is_served=True))

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        page = call.caller.owner
        place = (
            _PLACE.fullmatch(call.argument(None, "path").text() or "") if call.argument(0).text() == "@page" else None
        )
        if not (page and page.key and place):
            return
        values = {"page": "/" + place["page"]} | ({"area": place["area"]} if place["area"] else {})
        templates = (call.argument(None, "routes").text() or "").split("\n")
        for template in templates:
            out.report(page.key, call.line, facts.Page(template, values=values, is_served=True))
        out.report(call.source, call.line, facts.View("", values))
        models = [base.arguments[0] for base in page.as_type().seen_as("RazorPage") if base.arguments]
        holders = [each.declaration for model in (*models, page.as_type()) for each in model.ancestors() if each.key]
        names = f"{place['area'] or ''}:/{place['page']}".lower().split("/")
        scopes = ["*", "*pages", *("*folder " + "/".join(names[:end]) for end in range(1, len(names)))]
        scopes.append("*page " + "/".join(names))
        for key, verb, handler, method in _handlers(holders):
            for template in templates:
                endpoint = facts.HttpEndpoint(
                    verb,
                    template,
                    application=page.project.name if page.project else None,
                    authorization=authorization.of_declarations(holders),
                    values=values | ({"handler": handler} if handler else {}),
                    scopes=scopes,
                    is_open=True,
                )
                out.report(key, call.line, endpoint)
            if _shows_its_page(method):
                out.edge("RENDERS", key, call.source, 0, "inferred", "page", source_doc=method.path)


def _handlers(holders: list[BoundDeclaration]) -> Iterator[tuple[str, str, str, BoundDeclaration]]:
    replaced: set[BoundDeclaration] = set()
    for method in (member for holder in holders for member in holder.members()):
        name = HANDLER.fullmatch(method.name)
        if not (name and method.key and method.kind == "method") or method in replaced:
            continue
        replaced.update(method.overridden())
        if "public" in method.modifiers and "static" not in method.modifiers and not method.attributes("NonHandler"):
            yield method.key, name["verb"].upper(), name["name"], method


def _shows_its_page(handler: BoundDeclaration) -> bool:
    result = handler.type
    returns_nothing = result is None or (result.name in ("Void", "void", "Task", "ValueTask") and not result.arguments)
    return returns_nothing or bool(handler.calls("Page"))
