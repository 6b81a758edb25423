"""Query expressions: the types of their variables and of their result. `query_calls` finds the methods."""

from edgehop_roslyn.binding import protocols
from edgehop_roslyn.binding.binder import Binder, Local
from edgehop_roslyn.binding.query_calls import BoundClause, record_calls
from edgehop_roslyn.binding.values import Bound, Value, any_shaped, derived, shaped
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.types import UNKNOWN, Type, construct
from edgehop_roslyn.syntax import ir

_QUERYABLE = metadata.definition("System.Linq.IQueryable`1")
_GROUPING = metadata.definition("System.Linq.IGrouping`2")


def query(binder: Binder, code: ir.Query) -> Bound:
    outer, binder.locals = binder.locals, binder.locals.copy()
    selected: Value = UNKNOWN
    clauses = []
    for clause in code.clauses:
        if clause.keyword in ("from", "join"):
            clauses.append(_range_over(binder, clause))
            continue
        values = [binder.value(value) for value in clause.values]
        clauses.append(BoundClause(clause, values))
        if clause.keyword == "select":
            selected = values[0]
        elif clause.keyword == "group" and len(values) == 2:
            element, key = values
            selected = shaped(construct(_GROUPING, (key.type, element.type)), any_shaped(values))
        elif clause.variable:
            binder.locals[clause.variable] = Local(values[0] if values else selected)
    binder.locals = outer
    if not clauses or clauses[0].syntax.keyword != "from":
        return UNKNOWN
    record_calls(binder, clauses)
    return derived(_result(clauses[0].values[0].type, selected.type), selected)


def _range_over(binder: Binder, clause: ir.Clause) -> BoundClause:
    """Bind a `from` or a `join`, whose keys see its variable."""
    source, *keys = clause.values
    collection = binder.value(source)
    element = binder.scope.resolve(clause.type) if clause.type else _element(binder, collection)
    binder.locals[clause.variable or ""] = Local(element)
    values = [collection, *[binder.value(key) for key in keys]]
    if clause.into:
        binder.locals[clause.into] = Local(derived(construct(known.ENUMERABLE, (element.type,)), collection))
    return BoundClause(clause, values, element.type if clause.type else None)


def _element(binder: Binder, collection: Value) -> Value:
    found, source = protocols.iterated(binder, collection, 0), collection.type
    if found.type is UNKNOWN and len(source.arguments) == 1 and source.kind != "unknown":
        return derived(source.arguments[0], collection)  # an observable, an asynchronous stream or the like
    return found


def _result(source: Type, selected: Type) -> Type:
    if source.kind == "unknown":
        return UNKNOWN
    if len(source.arguments) == 1 and source.kind != "array" and not source.seen_as(known.ENUMERABLE):
        return construct(source.definition, (selected,))  # an option, a parser or the like selects into its own kind
    return construct(_QUERYABLE if source.seen_as(_QUERYABLE) else known.ENUMERABLE, (selected,))
