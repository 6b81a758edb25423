"""Prisma's generated client: `prisma.order.findMany(…)` reads the table of the model `Order`."""

from edgehop import BoundCall, CallPattern, Fragment, Framework, Unknown
from edgehop_wiring.sql.records import Access

_READS = (
    "findMany",
    "findFirst",
    "findUnique",
    "findFirstOrThrow",
    "findUniqueOrThrow",
    "count",
    "aggregate",
    "groupBy",
)
_WRITES = ("create", "createMany", "update", "updateMany", "upsert", "delete", "deleteMany")
_CLIENTS = ("PrismaClient", "TransactionClient")


class PrismaClient(Framework):
    language = "js"
    calls = (CallPattern("*", (*_READS, *_WRITES)),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        for model in call.receiver.options():
            if isinstance(model, Unknown) and model.name and not (call.callee and call.callee.key):
                clients = model.holder.options()
                is_made = any(made.is_named(*_CLIENTS) for made in model.holder.known_calls())
                if is_made or any(client.type and client.type.is_a(*_CLIENTS) for client in clients):
                    out.report(call.source, call.line, Access(model.name, is_write=call.name in _WRITES))
