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
        options = {option.name: option for meta in declaration.members("Meta") for option in meta.members()}
        if not declaration.key or "abstract" in options or "proxy" in options:
            return
        label = options["app_label"].value().text() if "app_label" in options else None
        label = label or next(iter(_APPLICATION.findall(declaration.path or "")), "")
        table = options["db_table"].value().text() if "db_table" in options else None
        columns = {}
        for member in declaration.as_type().members():
            for field in member.value().known_calls() if member.key and member.kind in ("field", "property") else ():
                if member.key and field.name.endswith(("Field", "ForeignKey")) and field.name != "ManyToManyField":
                    by_convention = member.name + ("_id" if field.name in _REFERENCES else "")
                    columns[member.key] = field.argument(None, "db_column").text() or by_convention
        name = Name.of(table or f"{label}_{declaration.name}".lower().lstrip("_"))
        out.report(declaration.key, declaration.line, Entity(declaration.key, [name], True, columns))
