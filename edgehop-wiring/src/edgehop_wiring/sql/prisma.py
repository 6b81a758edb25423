"""Prisma's schema files. Their grammar has one declaration to a line, and Python has no maintained parser of it."""

import re
from typing import Final

from edgehop import Extractor, Fragment, Index, Node, Summary, Unit, lazy_pattern
from edgehop_wiring.sql.records import Entity, Name

_MODEL: Final = lazy_pattern(r"^[ \t]*(?:model|view)\s+(\w+)\s*\{(.*?)^[ \t]*\}", re.MULTILINE | re.DOTALL)
_FIELD: Final = lazy_pattern(r"\s*(\w+)\s+(\w+)")
_MAP: Final = r'map\(\s*(?:name:\s*)?"([^"]+)"'
_COMMENT: Final = lazy_pattern(r'("(?:[^"\\\n]|\\.)*")|//.*')


class PrismaSchemas(Extractor):
    name = "prisma"
    suffixes = (".prisma",)

    def summarize(self, unit: Unit, text: str) -> Summary:
        text = _COMMENT.sub(lambda match: match[1] or "", text)
        return Summary(entries={model[1]: True for model in _MODEL.finditer(text)}, body=text, literals=[])

    def bind(self, unit: Unit, body: str, index: Index, out: Fragment) -> None:
        def declare(kind: str, name: str, line: int, end_line: int) -> str:
            key, flavor = f"{kind}:prisma|{unit.path}#{name}", "field" if kind == "Field" else "model"
            out.node(Node(key, name, name.rpartition(".")[2], kind, flavor, "prisma", unit.path, line, end_line), key)
            return key

        for model in _MODEL.finditer(body):
            name, first = model[1], body.count("\n", 0, model.start(2)) + 1
            key, columns = declare("NamedType", name, first, first + model[2].count("\n")), {}
            for line, text in enumerate(model[2].split("\n"), first):
                if field := _FIELD.match(text):
                    member = declare("Field", f"{name}.{field[1]}", line, line)
                    out.edge("CONTAINS", key, member)
                    out.entry_point(member, "is a member of a generated client")
                    if not index.get(field[2]):  # a relation is no column
                        columns[member] = next(iter(re.findall("@" + _MAP, text)), field[1])
            table = next(iter(re.findall("@@" + _MAP, model[2])), name)
            out.report(key, first, Entity(key, [Name.of(table)], True, columns, alias=name[0].lower() + name[1:]))
