"""The area, controller, action and page that a declaration's place and name imply."""

from edgehop import BoundCall, BoundDeclaration, lazy_pattern

_VIEW = lazy_pattern(r"(?:.*/)?Views/(?P<controller>[^/]+)/(?:.*/)?(?P<action>[^/]+)\.cshtml")
_PAGE = lazy_pattern(r"(?:.*?/)??Pages(?P<page>/.+?)(?:\.cshtml(?:\.cs)?|\.cs)")
_AREA = lazy_pattern(r"(?:^|/)Areas/([^/]+)/")


def ambient(member: BoundDeclaration) -> dict[str, str]:
    """Of the request in which a member is likely to run. The surface knows better where an endpoint leads to it."""
    owner, path = member.owner or member, member.path or ""
    if owner.name.endswith("Controller"):
        return action_values(owner, member, [member, *(each.declaration for each in owner.ancestors())])
    found = _VIEW.fullmatch(path) or _PAGE.fullmatch(path)
    area = _AREA.search(path)
    return (found.groupdict() if found else {}) | ({"area": area[1]} if area else {})


def is_helper(member: BoundDeclaration) -> bool:
    """Whether it is a controller's method and no action, so that only its callers know the request."""
    is_action = "public" in member.modifiers and not member.attributes("NonAction")
    return not is_action and member.owner is not None and member.owner.as_type().is_a("ControllerBase")


def action_values(
    controller: BoundDeclaration, method: BoundDeclaration, around: list[BoundDeclaration]
) -> dict[str, str]:
    values = {"controller": controller.name.removesuffix("Controller"), "action": method.name.removesuffix("Async")}
    for name, token, parameter in (("ActionName", "action", "name"), ("Area", "area", "areaName")):
        for attribute in nearest(around, name)[:1]:
            values[token] = (attribute.as_base(name) or attribute).argument(0, parameter).text() or "{}"
    return values


def nearest(declarations: list[BoundDeclaration], name: str) -> list[BoundCall]:
    return next(filter(None, (each.attributes(name) for each in declarations if each.key)), [])
