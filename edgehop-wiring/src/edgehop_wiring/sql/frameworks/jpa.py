"""JPA's entities, in Java and Kotlin."""

from typing import Final

from edgehop import BoundDeclaration, DeclarationPattern, Fragment, Framework
from edgehop_wiring.sql.records import Entity, Name

_NO_COLUMN: Final = ("Transient", "OneToMany", "ManyToMany", "ManyToOne", "OneToOne", "Embedded", "ElementCollection")


class Jpa(Framework):
    language = ("java", "kotlin")
    declarations = (DeclarationPattern(attribute="Entity"),)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        if declaration.key is None:
            return
        table = _given(declaration, "Table") or _given(declaration, "Entity") or declaration.name
        name = Name.of(_given(declaration, "Table", "schema") or "", table)
        columns = {}
        for member in declaration.members():
            if member.key is None or member.kind not in ("field", "property"):
                continue
            is_stored = {"static", "transient"}.isdisjoint(member.modifiers) and not member.attributes(*_NO_COLUMN)
            if column := _given(member, "Column") or _given(member, "JoinColumn", only_if="ManyToOne"):
                columns[member.key] = column
            elif is_stored:
                columns[member.key] = member.name
        out.report(declaration.key, declaration.line, Entity(declaration.key, [name], columns=columns))


def _given(declaration: BoundDeclaration, annotation: str, element: str = "name", only_if: str = "") -> str | None:
    if only_if and not declaration.attributes(only_if):
        return None
    texts = (each.argument(None, element).text() for each in declaration.attributes(annotation))
    return next((text for text in texts if text and "{}" not in text), None)
