"""The services of `.proto` files. They are no nodes: they tell the `grpc` surface which package a stub belongs to."""

import re
from typing import Any, Final

from edgehop import Extractor, Fragment, Index, Summary, Unit, facts, hookimpl, lazy_pattern

EDGEHOP_API = 1

_COMMENT_OR_TEXT: Final = lazy_pattern(
    r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|//[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL
)
_PACKAGE: Final = lazy_pattern(r"\bpackage\s+([\w.]+)\s*;")
_SCOPE: Final = lazy_pattern(r"""\boption\s+(?:csharp_namespace|go_package|java_package)\s*=\s*["']([^"']*)""")
_SERVICE: Final = lazy_pattern(r"\bservice\s+(\w+)\s*\{")
_METHOD: Final = lazy_pattern(r"\brpc\s+(\w+)\s*\(")


class Protos(Extractor):
    name = "protos"
    suffixes = (".proto",)

    def summarize(self, unit: Unit, text: str) -> Summary:
        return Summary(body=_COMMENT_OR_TEXT.sub(lambda match: match[1] or " ", text), literals=[])

    def bind(self, unit: Unit, body: Any, index: Index, out: Fragment) -> None:
        package = next(iter(_PACKAGE.findall(body)), "")
        scopes = [*_SCOPE.findall(body), unit.path.removesuffix(".proto")]  # Python's module follows the path
        _, *pieces = _SERVICE.split(body)
        for name, rest in zip(pieces[::2], pieces[1::2], strict=True):
            out.report("", 0, facts.GrpcService(name, package, _METHOD.findall(rest), scopes))


@hookimpl
def edgehop_extractors() -> list[Extractor]:
    return [Protos()]
