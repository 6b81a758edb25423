"""Query expressions: the types of their variables and of their result, and the methods that they stand for."""

from edgehop_roslyn.binding.binder import Binder, Local, binds
from edgehop_roslyn.binding.operands import Operand
from edgehop_roslyn.binding.protocols import iterated_type
from edgehop_roslyn.binding.query_calls import Clause, record_calls
from edgehop_roslyn.symbols import known, metadata
from edgehop_roslyn.symbols.types import UNKNOWN, Type, construct
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.ir import Code


@binds(ir.QUERY)
def _query(binder: Binder, code: Code) -> Operand:
    outer, binder.locals = binder.locals, binder.locals.copy()
    first: Type | None = None
    selected = UNKNOWN
    clauses: list[Clause] = []
    for keyword, variable, written, expressions, into, at, descending in code[1]:
        clause = Clause(keyword, variable, into is not None, at, descending, expressions)
        clauses.append(clause)
        if keyword in ("from", "join"):
            source = binder.value(expressions[0])
            first = first or source
            element = binder.scope.resolve(written) if written else _element(binder, source)
            binder.locals[variable] = Local(element, binder.is_shaped and not written)
            is_shaped = binder.is_shaped
            clause.types = [source, *[binder.value(key) for key in expressions[1:]]]
            clause.cast = element if written else None
            if into:
                binder.locals[into] = Local(construct(known.ENUMERABLE, (element,)), is_shaped)
            continue
        values = clause.types = [binder.value(expression) for expression in expressions]
        if keyword == "select":
            selected = values[0]
        elif keyword == "group" and len(values) == 2:
            selected = construct(metadata.definition("System.Linq.IGrouping`2"), (values[1], values[0]))
        elif variable:
            binder.locals[variable] = Local(values[0] if values else selected, binder.is_shaped)
    binder.locals = outer
    record_calls(binder, clauses)
    queryable = metadata.definition("System.Linq.IQueryable`1")
    if first is None or first.kind == "unknown":
        return UNKNOWN
    if len(first.arguments) == 1 and first.kind != "array" and not first.seen_as(known.ENUMERABLE):
        return construct(first.definition, (selected,))  # an option, a parser or the like selects into its own kind
    return construct(queryable if first.seen_as(queryable) else known.ENUMERABLE, (selected,))


def _element(binder: Binder, source: Type) -> Type:
    found = iterated_type(binder, source, 0)
    if found is UNKNOWN and len(source.arguments) == 1 and source.kind != "unknown":
        return source.arguments[0]  # an observable, an asynchronous stream or the like
    return found
