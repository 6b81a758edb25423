"""The endpoints of controllers, by the rules of ASP.NET's application model."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from edgehop import BoundDeclaration, DeclarationPattern, FactRecord, Fragment, Framework, facts
from edgehop_roslyn.frameworks import api_versions, authorization
from edgehop_roslyn.frameworks.route_attributes import VERBS, combined, filled, routing, selectors, template_of
from edgehop_roslyn.frameworks.route_values import action_values, nearest

_MARKS = ("Controller", "ApiController")


class Controllers(Framework):
    language = "csharp"
    declarations = (
        DeclarationPattern(name="*Controller"),
        DeclarationPattern(base="ControllerBase"),
        DeclarationPattern(attribute=(*_MARKS, *VERBS)),
    )

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        controller = declaration
        if declaration.kind == "method" and declaration.owner:
            # Its base is a package's. The first action speaks for the class.
            controller = declaration.owner
            if _is_marked(controller) or declaration != next(m for m in controller.members() if m.attributes(*VERBS)):
                return
        if controller.kind == "class" and "abstract" not in controller.modifiers and not controller.type_parameters:
            for method, fact in _actions(controller):
                out.report(method.key or "", declaration.line, fact)


def _is_marked(controller: BoundDeclaration) -> bool:
    is_named = controller.name.endswith("Controller")
    return is_named or controller.as_type().is_a("ControllerBase") or bool(controller.attributes(*_MARKS))


def _actions(controller: BoundDeclaration) -> Iterator[tuple[BoundDeclaration, FactRecord]]:
    """Its own and its inherited ones."""
    lineage = [each.declaration for each in controller.ancestors() if each.key and each.declaration.kind == "class"]
    if nearest(lineage, "NonController") or not (project := controller.project):
        return
    # `RoutePrefix` and `ApiController` as a base are those of ASP.NET on the .NET Framework.
    is_web_api = controller.as_type().is_a("ApiController") and not controller.as_type().is_a("ControllerBase")
    routes = next(filter(None, map(routing, lineage)), [])
    prefix_only = [] if routes else controller.attributes("RoutePrefix")
    prefixes = [template_of(route) for route in routes or prefix_only] or [None]
    is_conventional = not is_web_api and _follows_conventions(controller)
    # A package's base class may demand anything.
    is_seen_whole = all(base.key or base.declaration.kind != "unknown" for base in lineage[-1].bases[:1])
    for declared in _methods(lineage):
        method, around = declared[0], [*declared, *lineage]
        if nearest(declared, "NonAction"):
            continue
        values = action_values(controller, method, around)
        versions, is_mapped = api_versions.of_action(declared, controller)
        endpoint = facts.HttpEndpoint(
            "*",
            "",
            versions=versions,
            is_mapped=is_mapped,
            application=project.name,
            authorization=authorization.of_declarations(around),
            values=values,
            scopes=("*", "*controllers"),
            is_open=is_seen_whole,
        )
        # Routes come from the method or from its first declaration, never from an override in between.
        written = routing(method) or routing(declared[-1])
        name = next(filter(None, (attribute.assigned("Name").text() for attribute in written)), None)
        for verb, template in selectors(written, _verb_by_name(method) if is_web_api else "*"):
            applying = [None] if template is None and prefix_only else prefixes
            for route in dict.fromkeys(combined(prefix, template) for prefix in applying):
                if route is not None:
                    path, used = filled(route, values)
                    yield method, replace(endpoint, verb=verb, template=path, tokens=used, name=name)
                elif is_conventional:
                    yield method, facts.HttpAction(project.path, verb, endpoint=replace(endpoint, verb=verb), **values)


def _follows_conventions(controller: BoundDeclaration) -> bool:
    """Only public top-level classes do. A name alone is not enough for us: much else is called a controller."""
    if "public" not in controller.modifiers or controller.owner:
        return False
    bases = [each.declaration for each in controller.ancestors()]
    is_unseen = any(base.kind == "unknown" and "abstract" not in base.modifiers for base in bases)
    return is_unseen or controller.as_type().is_a("ControllerBase") or bool(controller.attributes("Controller"))


def _methods(lineage: Sequence[BoundDeclaration]) -> Iterator[list[BoundDeclaration]]:
    """Each method that can be an action, followed by those that it overrides."""
    replaced: set[BoundDeclaration] = set()
    for method in (member for each in lineage for member in each.members()):
        is_callable = "public" in method.modifiers and "static" not in method.modifiers and not method.type_parameters
        if method.kind != "method" or not is_callable or method in replaced or method.name in ("Dispose", "Finalize"):
            continue
        overridden = method.overridden() if "override" in method.modifiers else []
        overridden = [each for each in overridden if each.owner and each.owner.kind == "class"]
        replaced.update(overridden)
        if method.key and all(each.key for each in overridden):  # the framework's own methods are no actions
            yield [method, *overridden]


def _verb_by_name(method: BoundDeclaration) -> str:
    return next((verb for verb in VERBS.values() if method.name.upper().startswith(verb)), "POST")
