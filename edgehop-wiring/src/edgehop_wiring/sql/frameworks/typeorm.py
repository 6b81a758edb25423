"""TypeORM's entities."""

from edgehop import BoundCall, BoundDeclaration, DeclarationPattern, Fragment, Framework
from edgehop_wiring.sql.records import Entity, Name, snake_case

_ENTITIES = ("typeorm.Entity", "typeorm.ViewEntity")


class TypeOrm(Framework):
    language = "js"
    declarations = (DeclarationPattern(attribute=_ENTITIES),)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        columns = {}
        for member in declaration.as_type().members():
            for decorator in member.attributes():
                if member.key and decorator.name.endswith("Column"):
                    by_convention = member.name + ("Id" if decorator.name == "JoinColumn" else "")
                    columns[member.key] = _option(decorator, "name") or by_convention
        for entity in declaration.attributes(*_ENTITIES) if declaration.key else ():
            assert declaration.key
            table = _option(entity, "name") or _known(entity.argument(0).text()) or snake_case(declaration.name)
            name = Name.of(_option(entity, "schema") or "", table)
            out.report(declaration.key, declaration.line, Entity(declaration.key, [name], True, columns))


def _option(decorator: BoundCall, name: str) -> str | None:
    return _known(decorator.argument(-1).field(name).text())


def _known(text: str | None) -> str | None:
    return None if text is None or "{}" in text else text
