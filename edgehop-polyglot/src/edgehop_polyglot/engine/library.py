"""The shapes of a standard library's types: just enough to follow a value through a list, an option or a lambda.

    List ArrayList <E> : Collection<E>      types that share a shape, their parameters and their bases
      get remove () E                       methods and their result; parameters matter only if they tell a type
      map (fn<E,R>) List<R>                 a capital letter alone is a type variable
      first $each E                         properties, and the protocols of `ir`

The type `*` holds what every value has, and `global` what needs no receiver.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.values import Signature, Static, Type, Variable

ANY = "*"
GLOBAL = "global"
_HEADING = re.compile(r"([^<:]+)(?:<([^>]*)>)?\s*(?::(.*))?")
_MEMBERS = re.compile(r"\s+([^(]+?)\s+(?:\((.*)\)\s*)?(\S*)")


class Shape(NamedTuple):
    variables: tuple[str, ...]
    bases: tuple[Type, ...]
    members: dict[str, list[Symbol]]


class Library:
    def __init__(self, text: str) -> None:
        self.shapes: dict[str, Shape] = {}
        self.signatures: dict[Symbol, Signature] = {}
        members: dict[str, list[Symbol]] = {}
        for line in filter(str.strip, text.splitlines()):
            if described := _MEMBERS.fullmatch(line):
                names, parameters, result = described.groups()
                signature = Signature(_types(parameters or ""), next(iter(_types(result)), None))
                for name in names.split():
                    symbol = Symbol(ir.FIELD if parameters is None else ir.FUNCTION, name, "", "", "")
                    members.setdefault(name, []).append(symbol)
                    self.signatures[symbol] = signature
            elif heading := _HEADING.fullmatch(line):
                names, variables, bases = heading.groups("")
                members = {}
                shape = Shape(tuple(re.findall(r"\w+", variables)), tuple(filter(None, _types(bases))), members)
                self.shapes.update(dict.fromkeys(names.split(), shape))

    def members(self, type_name: str, name: str) -> list[Symbol]:
        shape = self.shapes.get(type_name)
        return shape.members.get(name, []) if shape else []


def _types(text: str) -> tuple[Type | None, ...]:
    return _read(iter(re.findall(r"[\w$]+|[<>]", text)))


def _read(tokens: Iterator[str]) -> tuple[Type | None, ...]:
    types: list[Type | None] = []
    for token in tokens:
        if token == ">":
            break
        if token == "<" and (generic := types[-1]):
            arguments = _read(tokens)
            types[-1] = Static(arguments[0]) if generic.name == ir.CLASS_OF else Type(generic.name, None, arguments)
        elif token == "_":
            types.append(None)
        else:
            types.append(Variable(token) if len(token) == 1 or token == ir.SELF_TYPE else Type(token))
    return tuple(types)
