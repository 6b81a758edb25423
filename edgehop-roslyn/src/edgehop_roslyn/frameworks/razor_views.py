"""MVC's views, and what renders them by name: actions, partials, layouts and view components."""

import posixpath
import re
from collections.abc import Iterator

from edgehop import BoundCall, BoundDeclaration, CallPattern, DeclarationPattern, Fragment, Framework, Value, facts
from edgehop_roslyn.frameworks.route_values import ambient, is_helper

_PARTIALS = ("Partial", "PartialAsync", "RenderPartial", "RenderPartialAsync")
_HOSTS = ("Controller", "ViewComponent", "PageModel", "RazorPageBase", "?")
_LOCATIONS = (
    "/Areas/[area]/Views/[controller]",
    "/Areas/[area]/Views/Shared",
    "/Areas/[area]/Pages/Shared",
    "/Views/[controller]",
    "/Views/Shared",
    "/Pages/Shared",
)
_PLACES = {"{0}": "[name]", "{1}": "[controller]", "{2}": "[area]"}


class RazorViews(Framework):
    language = "csharp"
    calls = (
        CallPattern("*", "<>"),
        CallPattern(_HOSTS, ("View", "PartialView", "Partial", "ViewComponent", "Layout=")),
        CallPattern(("IHtmlHelper", "HtmlHelper"), _PARTIALS),
        CallPattern("IViewComponentHelper", "InvokeAsync"),
    )
    declarations = (
        DeclarationPattern(name="*ViewComponent"),
        DeclarationPattern(base="ViewComponent"),
        DeclarationPattern(attribute="ViewComponent"),
    )

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        methods = [each for name in ("Invoke", "InvokeAsync") for each in declaration.as_type().members(name)]
        if "abstract" in declaration.modifiers or declaration.attributes("NonViewComponent") or not methods:
            return
        view = facts.View(_component(_component_name(declaration)))
        for node in filter(None, (declaration.key, methods[0].key)):
            out.report(node, declaration.line, view)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name == "<>":
            renderings = _of_element(call, out)
        elif call.callee and call.callee.key:
            return
        elif call.name in ("ViewComponent", "InvokeAsync"):
            renderings = _of_component(call)
        else:
            renderings = _of_call(call)
        for rendering in renderings:
            out.report(call.source, call.line, rendering)


class ViewLocations(Framework):
    """The places that an application adds to those where views are looked for."""

    language = "csharp"
    calls = (CallPattern("*", ("Configure", "AddRazorOptions")),)
    declarations = (DeclarationPattern(base="IViewLocationExpander"),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name == "AddRazorOptions" or any(each.name == "RazorViewEngineOptions" for each in call.type_arguments):
            for function in call.argument(-1).functions():
                _report_locations([each.argument(-1) for each in function.body()], call.source, call.line, out)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for method in declaration.members("ExpandViewLocations"):
            given = [value for call in method.calls() for value in (call.receiver, *call.arguments)]
            _report_locations([method.value(), *given], declaration.key or "", declaration.line, out)


def _report_locations(values: list[Value], node: str, line: int, out: Fragment) -> None:
    for text in dict.fromkeys(text for value in values for item in value.items() for text in item.texts()):
        if "{0}" in text:
            pattern = re.sub(r"\{[012]\}", lambda place: _PLACES[place[0]], text.removeprefix("~"))
            out.report(node, line, facts.ViewLocation(pattern.removesuffix("{}").removesuffix(".cshtml") + ".cshtml"))


def _of_element(call: BoundCall, out: Fragment) -> Iterator[facts.Rendering]:
    tag = call.argument(0).text() or ""
    if tag == "@view":
        path = "/" + (call.argument(None, "path").text() or "")
        out.report(call.source, call.line, facts.View(path))
        starts = [f"{folder}/_ViewStart.cshtml" for folder in _upwards(posixpath.dirname(path))]
        if not path.endswith(("/_ViewStart.cshtml", "/_ViewImports.cshtml")):
            yield facts.Rendering(starts, is_optional=True, if_whole=True)
    elif tag.startswith("vc:"):
        yield facts.Rendering([_component(tag.removeprefix("vc:"))])
    elif tag == "partial":
        yield from (_named(call, name) for name in call.argument(None, "name").texts())


def _of_component(call: BoundCall) -> Iterator[facts.Rendering]:
    named = call.argument(0)
    types = call.type_arguments or [each for each in named.types() if each.key]
    for name in [_component_name(each.declaration) for each in types] or named.texts():
        yield facts.Rendering([_component(name)])


def _of_call(call: BoundCall) -> Iterator[facts.Rendering]:
    owner = call.caller.owner or call.caller
    if call.name == "Layout=":
        if owner.as_type().is_a("RazorPageBase"):
            yield from (_named(call, name) for name in call.argument(0).texts() if name)
        return
    given = call.argument(None, "viewName", "partialViewName")
    if call.callee is None:  # `View(model)` or `View("Name")`
        given = call.argument(0)
        if any(each.name != "String" for each in given.types()) or given.text() == "{}":
            given = call.argument(None)
        if not (owner.name.endswith(("Controller", "ViewComponent")) or owner.as_type().is_a(*_HOSTS)):
            return
    if is_helper(call.caller):
        call.depends_on_caller()
    if owner.as_type().is_a("ViewComponent"):
        for name in given.texts() or ["Default"]:
            is_path = name.endswith(".cshtml")
            yield _named(call, name if is_path else f"Components/{_component_name(owner)}/{name}")
    else:
        yield from (_named(call, name, is_whole=call.name == "View") for name in given.texts() or ["[action]"])


def _named(call: BoundCall, name: str, *, is_whole: bool = False) -> facts.Rendering:
    """A name with a suffix is a path. Any other is looked for in the places of the current request."""
    around, folder = ambient(call.caller), posixpath.dirname(_path_in_project(call.caller))
    if name.startswith(("/", "~/")):
        return facts.Rendering([name.removeprefix("~").removesuffix(".cshtml") + ".cshtml"], around, is_whole=is_whole)
    if name.endswith(".cshtml"):
        return facts.Rendering([f"{folder}/{name}", f"/{name}"], around, is_whole=is_whole)
    # A page looks in its own folder, and in each above it.
    of_pages = [each for each in _upwards(folder) if "/Pages/" in each + "/"]
    places = [*of_pages, "/Areas/[area]/Pages[folder]", "/Pages[folder]", *_LOCATIONS]
    return facts.Rendering([f"{place}/{name}.cshtml" for place in places], around, searched=name, is_whole=is_whole)


def _path_in_project(member: BoundDeclaration) -> str:
    root = posixpath.dirname(member.project.path) if member.project else ""
    return "/" + (member.path or "").removeprefix(root).lstrip("/")


def _upwards(folder: str) -> list[str]:
    names = folder.rstrip("/").split("/")
    return ["/".join(names[:depth]) for depth in range(len(names), 0, -1)]


def _component_name(declaration: BoundDeclaration) -> str:
    named = (each.assigned("Name").text() for each in declaration.attributes("ViewComponent"))
    return next(filter(None, named), declaration.name.removesuffix("ViewComponent"))


def _component(name: str) -> str:
    """`<vc:title-header>` is `TitleHeader`."""
    return "vc:" + name.replace("-", "").rpartition(".")[-1]
