"""Persistence: tables, columns, views and routines, and the entities and SQL text that reach them.

tokens.py -> definitions.py -> schema.py      what the scripts leave in the database
tokens.py -> usage.py       -> binding.py     what a piece of SQL reads, writes and calls
frameworks/ -> linking.py                     the same for SQL in code, and for entities
"""

from edgehop import Extractor, LazyFramework, Surface, hookimpl
from edgehop_wiring.sql.frameworks import FRAMEWORKS
from edgehop_wiring.sql.linking import PersistenceSurface
from edgehop_wiring.sql.prisma import PrismaSchemas
from edgehop_wiring.sql.scripts import SqlScripts

EDGEHOP_API = 1


@hookimpl
def edgehop_extractors() -> list[Extractor]:
    return [SqlScripts(), PrismaSchemas()]


@hookimpl
def edgehop_surfaces() -> list[Surface]:
    return [PersistenceSurface()]


@hookimpl
def edgehop_frameworks() -> list[LazyFramework]:
    return FRAMEWORKS
