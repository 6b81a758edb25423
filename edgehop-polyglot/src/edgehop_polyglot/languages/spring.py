"""Spring's mapping annotations, for Java and Kotlin alike."""

import re

from edgehop_polyglot.engine import http, ir
from edgehop_polyglot.engine.binder import Binder
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.values import Call

_MAPPINGS = {f"{verb.title()}Mapping": verb for verb in http.VERBS} | {"RequestMapping": ""}


def report(binder: Binder, symbol: Symbol, annotations: dict[str, Call]) -> None:
    if symbol.kind != ir.FUNCTION:
        return
    of_type = binder.annotations[-2]
    client = of_type.get("FeignClient")
    prefixes = [client.text(None, "path") or ""] if client else _paths(of_type.get("RequestMapping"))
    for name in sorted(annotations.keys() & _MAPPINGS.keys()):
        mapping = annotations[name]
        listed = [verb for verb in http.VERBS if verb in str(binder.constants.get((name, "method")))]
        for verb in [_MAPPINGS[name]] if _MAPPINGS[name] else listed or ["*"]:
            for template in (_template(http.joined(prefix, path)) for prefix in prefixes for path in _paths(mapping)):
                if client:
                    http.request(binder, verb, template, mapping.line)
                else:
                    http.endpoint(binder, verb, template, mapping.line)


def _paths(mapping: Call | None) -> list[str]:
    if mapping is None or not any(
        label in ("", "value", "path") for label in mapping.labels or [""] * len(mapping.values)
    ):
        return [""]
    return http.texts(mapping.get(0, "value", "path")) or ["{}"]


def _template(path: str) -> str:
    path = re.sub(r"\$\{[^}]*\}", "{}", path)  # a configured value
    path = re.sub(r"\{(\w+):(?:[^{}]|\{[^{}]*\})*\}", r"{\1}", path)
    return re.sub(r"(?<=/)\*(?=/|$)", "{any}", re.sub(r"\*\*$", "{*rest}", path))
