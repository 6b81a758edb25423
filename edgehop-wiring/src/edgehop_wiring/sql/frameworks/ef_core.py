"""EF Core's model: the conventions, the attributes and the fluent API, in rising order of authority."""

from typing import Final

from edgehop import BoundCall, BoundDeclaration, BoundType, CallPattern, DeclarationPattern, Fragment, Framework, Value
from edgehop_wiring.sql.records import Access, Entity, Name

_WRITES: Final = [
    verb + many + suffix for verb in ("Add", "Update", "Remove") for many in ("", "Range") for suffix in ("", "Async")
]
_BULK_WRITES: Final = ("ExecuteUpdate", "ExecuteUpdateAsync", "ExecuteDelete", "ExecuteDeleteAsync")


class EfCore(Framework):
    language = "csharp"
    declarations = (
        DeclarationPattern(base="DbContext"),
        DeclarationPattern(name=("*Context", "*Db")),  # its base may be another package's, such as IdentityDbContext
        DeclarationPattern(attribute="Table"),
    )
    calls = (
        CallPattern("EntityTypeBuilder", ("ToTable", "ToView", "Ignore")),
        CallPattern(("DbSet", "DbContext"), (*_WRITES, "Set")),
        CallPattern("*", ("HasColumnName", *_BULK_WRITES)),
    )
    ignored_files = (".Designer.cs", "ModelSnapshot.cs")  # they repeat the model, once for each migration

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        if declaration.attributes("Table"):
            _report_entity(declaration.as_type(), [], declaration, None, out)
        for member in declaration.members():
            if member.type and member.type.is_a("DbSet") and member.type.arguments:
                entity = member.type.arguments[0]
                _report_entity(entity, [Name.of(member.name), Name.of(entity.name)], declaration, member.key, out)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name in ("ToTable", "ToView", "Ignore", "HasColumnName"):
            _configure(call, out)
            return
        types = list(call.receiver_type.arguments) if call.receiver_type else []
        if call.name == "Set" or not types:
            types = call.type_arguments or [type_ for value in call.argument(0).items() for type_ in value.types()]
        for entity in types:
            if entity.key:
                out.report(call.source, call.line, Access(entity.key, is_write=call.name != "Set"))


def _report_entity(
    entity: BoundType, names: list[Name], at: BoundDeclaration, holder: str | None, out: Fragment
) -> None:
    for table in entity.declaration.attributes("Table"):
        if name := table.argument(0).text():
            names = [Name.of(table.assigned("Schema").text() or "", name)]
    if entity.key and at.key:
        out.report(at.key, at.line, Entity(entity.key, names, columns=_columns(entity), holder=holder))


def _columns(entity: BoundType) -> dict[str, str]:
    columns = {}
    classes = [each.declaration for each in entity.ancestors() if each.declaration.kind != "interface"]
    for member in (member for each in classes for member in each.members()):
        modifiers = set(member.modifiers)
        is_mapped = member.kind == "property" and "public" in modifiers and modifiers.isdisjoint(("static", "computed"))
        if member.key and is_mapped and _is_scalar(member.type) and not member.attributes("NotMapped"):
            names = [column.argument(0, "name").text() for column in member.attributes("Column")]
            columns[member.key] = next(filter(None, names), member.name)
    return columns


def _is_scalar(declared: BoundType | None) -> bool:
    """Anything that holds a class of the repository's is a navigation."""
    if declared is None:
        return True
    is_class = declared.key is not None and declared.declaration.kind not in ("enum", "struct")
    return not is_class and all(map(_is_scalar, declared.arguments))


def _configure(call: BoundCall, out: Fragment) -> None:
    selector = call
    if call.name == "HasColumnName":
        selector = next((each for each in call.chain() if each.name == "Property"), call)
    built = selector.receiver_type.arguments if selector.receiver_type else ()
    if not built or built[0].key is None:
        return
    entity, key = built[0], built[0].key
    name = call.argument(0, "name").text()
    if call.name in ("Ignore", "HasColumnName"):
        column = "" if call.name == "Ignore" else name or "{}"
        columns = {member: column for member in _selected(selector.argument(0), entity) if "{}" not in column}
        out.report(call.source, call.line, Entity(key, is_explicit=True, columns=columns, is_model=False))
    elif name and "{}" not in name:
        schema = (call.argument(1, "schema").text() or "").replace("{}", "")
        out.report(call.source, call.line, Entity(key, [Name.of(schema, name)], is_explicit=True))
        out.report(call.source, call.line, Entity(key, columns=_columns(entity)))


def _selected(selector: Value, entity: BoundType) -> list[str]:
    """The member that `e => e.Name` or `"Name"` means."""
    results = [option for function in selector.functions() for option in function.result().options()]
    names = [getattr(result, "name", "") for result in results] or selector.texts()
    return [member.key for name in names if name for member in entity.members(name)[:1] if member.key]
