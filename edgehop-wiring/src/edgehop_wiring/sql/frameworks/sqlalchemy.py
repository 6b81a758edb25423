"""The declarative models of SQLAlchemy, Flask-SQLAlchemy and SQLModel."""

from edgehop import BoundDeclaration, DeclarationPattern, Fragment, Framework
from edgehop_wiring.sql.records import Entity, Name, snake_case

_COLUMNS = ("Column", "mapped_column")
_RELATIONS = ("relationship", "Relationship")


class SqlAlchemy(Framework):
    language = "python"
    declarations = (DeclarationPattern(name="*"),)  # a base is often made at run time, so it is known by its members

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        named = [member.value().text() for member in declaration.members("__tablename__")]
        table = next((name for name in named if name and "{}" not in name), None)
        is_sqlmodel = declaration.as_type().is_a("sqlmodel.SQLModel")
        # SQLModel's plain schemas have the same base as its tables; only a table has a primary key.
        if not declaration.key or not (table or is_sqlmodel or declaration.as_type().is_a("Model")):
            return
        columns, has_key = {}, False
        for member in declaration.as_type().members():
            if not member.key or member.kind not in ("field", "property") or member.name.startswith("__"):
                continue
            calls = member.value().known_calls()
            has_key |= any(call.argument(None, "primary_key") for call in calls)
            if any(call.name in _RELATIONS for call in calls):
                continue
            given = [call.argument(0, "name").text() or "{}" for call in calls if call.name in _COLUMNS]
            if given or is_sqlmodel or (member.type and member.type.name == "Mapped"):
                columns[member.key] = next((name for name in given if "{}" not in name), member.name)
        if table or (has_key and columns):
            by_convention = declaration.name.lower() if is_sqlmodel else snake_case(declaration.name)
            name = Name.of(_schema(declaration), table or by_convention)
            out.report(declaration.key, declaration.line, Entity(declaration.key, [name], True, columns))


def _schema(model: BoundDeclaration) -> str:
    """`__table_args__` is a dictionary, or a tuple that ends with one."""
    options = [item for member in model.members("__table_args__") for item in member.value().items()[-1:]]
    return next((name for each in options if (name := each.field("schema").text()) and "{}" not in name), "")
