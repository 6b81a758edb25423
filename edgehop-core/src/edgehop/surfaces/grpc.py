"""RPC_CALLS: from a call of a gRPC stub to the methods that implement it, in any language."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from edgehop import Fact, Fragment, Surface, hookimpl, lazy_pattern
from edgehop import facts as records

EDGEHOP_API = 1

_VERSION = lazy_pattern(r"v\d+(?:(?:alpha|beta)\d*)?")


class GrpcSurface(Surface):
    name = "grpc"
    fact_kinds = ("grpc.service", "grpc.call", "grpc.method")

    def link(self, facts: Sequence[Fact], settings: Mapping[str, str], out: Fragment) -> None:
        contracts = _Contracts([fact.read(records.GrpcService) for fact in facts if fact.kind == "grpc.service"])
        served: dict[tuple[str, str], list[tuple[str, records.GrpcMethod]]] = defaultdict(list)
        for fact in facts:
            if fact.kind == "grpc.method":
                method = fact.read(records.GrpcMethod)
                served[_name(method)].append((fact.node, method))
                if contracts.packages(method):
                    out.entry_point(fact.node, f"serves the gRPC method {method.service}/{method.method}")
        for fact in facts:
            if fact.kind == "grpc.call":
                _link(fact, served, contracts, out)


@hookimpl
def edgehop_surfaces() -> list[Surface]:
    return [GrpcSurface()]


class _Contracts:
    """The services of the repository's `.proto` files. Several packages may have one of the same name."""

    def __init__(self, services: Sequence[records.GrpcService]) -> None:
        self._by_method: dict[tuple[str, str], list[records.GrpcService]] = defaultdict(list)
        for service in services:
            for method in service.methods:
                self._by_method[_plain(service.name), _plain(method)].append(service)

    def packages(self, side: records.GrpcCall | records.GrpcMethod) -> set[str]:
        """Those whose generated code is most like where this side's is."""
        words = _words(side.scope)

        def likeness(service: records.GrpcService) -> float:
            spellings = [_words(scope) for scope in (service.package, *service.scopes)]
            return max(len(words & each) / (len(words | each) or 1) for each in spellings)

        services = self._by_method.get(_name(side), [])
        best = max(map(likeness, services), default=0)
        return {service.package for service in services if likeness(service) == best}


def _link(
    fact: Fact,
    served: Mapping[tuple[str, str], list[tuple[str, records.GrpcMethod]]],
    contracts: _Contracts,
    out: Fragment,
) -> None:
    call = fact.read(records.GrpcCall)
    packages = contracts.packages(call)
    is_followed = False
    for node, method in served.get(_name(call), ()):
        theirs = contracts.packages(method)
        is_other = packages.isdisjoint(theirs) if packages else _versions_differ(call.scope, method.scope)
        if is_other:
            continue
        trust = "ambiguous" if len(packages | theirs) > 1 else "inferred"
        is_followed |= trust == "inferred"
        site = fact.line, trust, "grpc", fact.details.get("condition")
        out.edge("RPC_CALLS", fact.node, node, *site, source_doc=fact.path, target_lines=method.lines)
    if not is_followed and (packages or not call.is_presumed):
        out.unbound(fact.node, call.method, fact.line, "RPC_CALLS", source_doc=fact.path)


def _name(side: records.GrpcCall | records.GrpcMethod) -> tuple[str, str]:
    return _plain(side.service), _plain(side.method)


def _plain(name: str) -> str:
    """Each language's generator spells a name in its own way."""
    return name.replace("_", "").lower()


def _words(scope: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", scope.lower()))


def _versions_differ(first: str, second: str) -> bool:
    ours, theirs = ({word for word in _words(scope) if _VERSION.fullmatch(word)} for scope in (first, second))
    return bool(ours and theirs) and ours.isdisjoint(theirs)
