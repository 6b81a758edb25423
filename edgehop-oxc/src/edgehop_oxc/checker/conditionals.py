"""Conditional types, and the others that can be worked out only once their type parameters are filled in.

`T extends Promise<infer U> ? U : T` is `Pending` while T is. Given `Promise<A> | B`, each alternative is tried alone:
the first infers U and fits, the second does not, and the result is `A | B`.
"""

from edgehop_oxc import rows as r
from edgehop_oxc.checker import generics, inference, members, relations
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import (
    ANY,
    ArrayOf,
    Pending,
    Ref,
    Type,
    TypeVariable,
    alternatives,
    is_oversized,
    is_unknown,
    union,
)


def resume(ch: Checker, type: Pending, arguments: tuple[Type, ...]) -> Type:
    if isinstance(type.operation, Ref):
        return conditional(ch, type.operation, arguments)
    return members.indexed(ch, *arguments) if type.operation == "index" else members.key_type(ch, *arguments)


def conditional(ch: Checker, written: Ref, arguments: tuple[Type, ...]) -> Type:
    return ch.once((written, arguments), ANY, _conditional, written, arguments)


def _conditional(ch: Checker, written: Ref, arguments: tuple[Type, ...]) -> Type:
    table = written.table
    row = table.at(written.index, r.Conditional)
    if is_oversized(arguments, 60):
        return ANY
    bindings = dict(zip(generics.keys_of(table, row.generics), arguments, strict=True))
    checked = generics.instantiate(ch, table, row.checked, bindings)
    heads = checked.items if isinstance(checked, ArrayOf) and checked.items else (checked,)
    if any(isinstance(part, (TypeVariable, Pending)) for head in heads for part in alternatives(head)):
        return Pending(arguments, written)
    if is_unknown(checked):
        return ANY
    subject = table.rows[row.checked]
    distributed = subject.key if isinstance(subject, r.TypeParameter) else None
    results = []
    for part in alternatives(checked) if distributed else (checked,):
        each = bindings | {distributed: part} if distributed else bindings
        target = generics.instantiate(ch, table, row.extends, each)
        if unknowns := generics.keys_of(table, row.inferred):
            found = inference.Inference(ch, unknowns)
            found.match(target, part)
            each = each | {key: found.get(key) or ANY for key in unknowns}
            target = generics.substitute(ch, target, dict.fromkeys(unknowns, ANY))
        branch = row.then if relations.is_assignable(ch, part, target) else row.otherwise
        results.append(generics.instantiate(ch, table, branch, each))
    return union(results)
