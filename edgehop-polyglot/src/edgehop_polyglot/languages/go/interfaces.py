"""Finds the interfaces that a type satisfies."""

from collections.abc import Iterator

from edgehop import Fragment
from edgehop_polyglot.engine import dispatch, ir
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.program import Program
from edgehop_polyglot.engine.values import Bindings, Member, Type, Variable, substitute
from edgehop_polyglot.languages.go.lowerer import EMBEDDERS, INTERFACES, METHOD_PATHS, in_path_order

# The standard library calls these through its own interfaces.
STANDARD_METHODS = (
    r"String|GoString|Format|Error|Unwrap|Is|As|Timeout|Temporary|Len|Less|Swap|Push|Pop|Set|Scan|Value|LogValue"
    r"|(?:Marshal|Unmarshal|Append)(?:JSON|Text|Binary|XML|XMLAttr|YAML|TOML)|Gob(?:En|De)code|Lock|Unlock"
    r"|Read(?:At|From|Byte|Rune|Dir|File|dir)?|Write(?:At|To|Byte|String|Header)?|Close|Seek|Flush|Open|Stat"
    r"|ServeHTTP|RoundTrip|Header|Hijack|Deadline|Done|Err|Accept|(?:Local|Remote)?Addr|Set(?:Read|Write)?Deadline"
)


def report(program: Program, symbol: Symbol, line: int, out: Fragment) -> None:
    offered = method_set(program, Type(symbol.name, symbol))
    variables = [parameter.name for parameter in symbol.type_parameters]
    candidates = list(_reached_by(program, in_path_order(offered), ""))
    seen = set()
    for interface in candidates:
        if interface.key in seen:
            continue
        seen.add(interface.key)
        wanted = method_set(program, Type(interface.name, interface))
        arguments: Bindings = {}
        if not wanted or not wanted.keys() <= offered.keys():
            continue
        if not all(_satisfies(program, offered[name], method, arguments) for name, method in wanted.items()):
            continue
        candidates += EMBEDDERS.items(program.index, interface.name)
        constructed = Type(interface.name, interface, tuple([arguments.get(p.name) for p in interface.type_parameters]))
        out.edge("IMPLEMENTS", symbol.key, interface.key, line)
        out.supertypes(symbol.key, [dispatch.type_ref(program, constructed, variables)])
        for method in wanted.values():
            own = offered[method.symbol.name].symbol
            if not own.flags & ir.IS_ABSTRACT:
                receiver = dispatch.implemented(program, constructed)
                out.edge("METHOD_IMPLEMENTS", own.key, method.symbol.key, source_doc=own.path, receiver=receiver)


def _reached_by(program: Program, names: list[str], start: str) -> Iterator[Symbol]:
    """The interfaces whose paths go on from a start by these names alone."""
    for place, name in enumerate(names):
        yield from INTERFACES.items(program.index, start + name)
        if METHOD_PATHS.has(program.index, start + name):
            yield from _reached_by(program, names[place + 1 :], f"{start}{name} ")


def is_found_by_its_types(program: Program, type: Type) -> bool:
    """Whether this is an interface that `report` lists for each type that satisfies it."""
    ancestors = program.members.ancestors(type)
    return all(a.symbol and a.symbol.flags & ir.IS_INTERFACE and not a.symbol.flags & ir.IS_HIDDEN for a in ancestors)


def method_set(program: Program, type: Type) -> dict[str, Member]:
    def gather() -> dict[str, Member]:
        found: dict[str, Member] = {}
        for ancestor in program.members.ancestors(type):
            for name, symbols in program.scopes.table(ancestor.identity).items() if ancestor.symbol else ():
                found.setdefault(name, Member(symbols[0], program.types.bindings(ancestor)))
        return {name: member for name, member in found.items() if member.symbol.kind == ir.FUNCTION}

    return program.index.cached(("methods", type.key), gather)


def _satisfies(program: Program, method: Member, wanted: Member, arguments: Bindings) -> bool:
    """It adds what the interface's type parameters must be."""
    one, other = method.symbol, wanted.symbol
    if not one.name[:1].isupper() and one.path.rpartition("/")[0] != other.path.rpartition("/")[0]:
        return False
    if bool(one.type) != bool(other.type) or [p.mode for p in one.parameters] != [p.mode for p in other.parameters]:
        return False
    return _same(_shape(program, method), _shape(program, wanted), arguments)


def _shape(program: Program, member: Member) -> Type | None:
    signature = program.types.signature(member.symbol)
    return substitute(Type(ir.FUNCTION_TYPE, None, (*signature.parameters, signature.result)), member.bindings)


def _same(one: Type | None, other: Type | None, arguments: Bindings) -> bool:
    if isinstance(other, Variable):
        arguments.setdefault(other.name, one)
    if one is None or other is None or isinstance(one, Variable) or isinstance(other, Variable):
        return True
    if one.identity != other.identity or len(one.arguments) != len(other.arguments):
        return False
    return all(_same(a, b, arguments) for a, b in zip(one.arguments, other.arguments, strict=True))
