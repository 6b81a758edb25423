"""Django's models. A table is named after the application, which is the folder that holds `models`."""

import re

from edgehop import BoundDeclaration, DeclarationPattern, Fragment, Framework
from edgehop_wiring.sql.records import Entity, Name

_APPLICATION = re.compile(r"([^/]+)/models(?:\.py|/.*)$")
_REFERENCES = ("ForeignKey", "OneToOneField")


class DjangoModels(Framework):
    language = "python"
    declarations = (DeclarationPattern(base=("django.db.models.Model", "AbstractUser", "AbstractBaseUser")),)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        if not declaration.key or _is_set(declaration, "abstract") or _is_set(declaration, "proxy"):
            return
        options = _options(declaration)
        label = options["app_label"].value().text() if "app_label" in options else None
        label = label or next(iter(_APPLICATION.findall(declaration.path or "")), "")
        table = options["db_table"].value().text() if "db_table" in options else None
        columns = {}
        for member in _stored_members(declaration):
            for field in member.value().known_calls() if member.key and member.kind in ("field", "property") else ():
                if member.key and field.name.endswith(("Field", "ForeignKey")) and field.name != "ManyToManyField":
                    by_convention = member.name + ("_id" if field.name in _REFERENCES else "")
                    columns[member.key] = field.argument(None, "db_column").text() or by_convention
        name = Name.of(table or f"{label}_{declaration.name}".lower().lstrip("_"))
        out.report(declaration.key, declaration.line, Entity(declaration.key, [name], True, columns))


def _options(model: BoundDeclaration) -> dict[str, BoundDeclaration]:
    return {option.name: option for meta in model.members("Meta") for option in meta.members()}


def _is_set(model: BoundDeclaration, flag: str) -> bool:
    option = _options(model).get(flag)
    return option is not None and (option.value().text() or "").lower() != "false"


def _stored_members(model: BoundDeclaration) -> list[BoundDeclaration]:
    """Its own and those of its abstract bases. Any other base keeps its fields in a table of its own."""
    bases = [base.declaration for base in model.bases if _is_set(base.declaration, "abstract")]
    inherited = {member.name: member for base in reversed(bases) for member in _stored_members(base)}
    return list((inherited | {member.name: member for member in model.members()}).values())
