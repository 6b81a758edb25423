"""The frameworks that one extractor runs on one repository, and which of them want a call or a declaration."""

from collections.abc import Container, Iterable, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from edgehop.edge_types import EdgeType
from edgehop.frameworks import terms
from edgehop.frameworks.calls import BoundCall
from edgehop.frameworks.contract import CallPattern, DeclarationPattern, Framework, Names, each
from edgehop.frameworks.declarations import TYPE_KINDS, BoundDeclaration
from edgehop.frameworks.evaluation import Evaluator
from edgehop.frameworks.symbols import Symbol, last_names, names_borne


class _Patterns(dict[str, list[tuple[Framework, CallPattern]]]):
    """The patterns that may match a call, by its name."""

    def __init__(self, patterns: list[tuple[Framework, CallPattern]]) -> None:
        self._patterns = patterns

    def __missing__(self, name: str) -> list[tuple[Framework, CallPattern]]:
        found = self[name] = [pair for pair in self._patterns if _fits(name, pair[1].member)]
        return found

    def __contains__(self, name: object) -> bool:
        return bool(self[str(name)])


class _Wanted(NamedTuple):
    framework: Framework
    pattern: DeclarationPattern
    sieve: frozenset[str]  # the last names of its attributes or bases


class Roster:
    def __init__(self, frameworks: Iterable[Framework], edge_types: Mapping[str, EdgeType]) -> None:
        self.frameworks, self.edge_types = list(frameworks), edge_types
        calls = [(framework, pattern) for framework in self.frameworks for pattern in framework.calls]
        self._by_name = _Patterns([pair for pair in calls if not _goes_by_callee(pair[1])])
        self._by_callee = [pair for pair in calls if _goes_by_callee(pair[1])]
        self._tests = [pattern.where for _, pattern in self._by_callee if pattern.where]
        self._declarations = [
            _Wanted(framework, pattern, last_names(tuple(each(pattern.attribute or pattern.base))))
            for framework in self.frameworks
            for pattern in framework.declarations
        ]
        names = frozenset(name for _, pattern in calls if not _goes_by_callee(pattern) for name in each(pattern.member))
        self.names: Container[str] = self._by_name if any("*" in name for name in names) else names
        taken = [pattern.takes for _, pattern in calls] + [row.pattern.takes for row in self._declarations]
        self.taken = frozenset(name.rpartition(".")[-1] for names in taken for name in each(names))

    def for_call(self, site: terms.Invoke, caller: BoundDeclaration) -> list[Framework]:
        candidates = self._by_name[site.name]
        if self._by_callee and site.callee and site.callee.key:
            candidates = candidates + [
                (framework, pattern)
                for framework, pattern in self._by_callee
                if _fits(site.name, pattern.member) and (not pattern.takes or _takes(site.callee, pattern.takes))
            ]
        candidates = [pair for pair in candidates if not (caller.path or "").endswith(pair[0].ignored_files)]
        if not candidates:
            return []
        with Evaluator(caller) as evaluator:
            call = BoundCall(evaluator, site, evaluator.root)
            passed = (pair for pair in candidates if not pair[1].where or pair[1].where(call))
            return _distinct(framework for framework, pattern in passed if call.is_on(*each(pattern.owner)))

    def accepts(self, callee: BoundDeclaration) -> bool:
        """Whether the `where` of a pattern for any member holds of a function."""
        if not self._tests:
            return False
        with Evaluator(callee) as evaluator:
            call = BoundCall(evaluator, terms.Invoke(callee.name, callee=callee), evaluator.root)
            return any(test(call) for test in self._tests)

    def for_declaration(self, declaration: BoundDeclaration) -> list[Framework]:
        if not self._declarations:
            return []
        is_type = declaration.kind in TYPE_KINDS
        bases = [base.declaration for base in declaration.ancestors()[1:]] if is_type else []
        written = declaration.written_attributes() if isinstance(declaration, Symbol) else ()
        borne = {name for attribute in written for name in names_borne(attribute)}
        borne.update(base.name.removesuffix("Attribute") for base in bases)

        def matches(pattern: DeclarationPattern) -> bool:
            if pattern.name and not (is_type and _fits(declaration.name, pattern.name)):
                return False
            if pattern.base and not any(base.is_named(*each(pattern.base)) for base in bases):
                return False
            if pattern.attribute and not declaration.attributes(*each(pattern.attribute)):
                return False
            return not pattern.takes or _takes(declaration, pattern.takes)

        sieved = (row for row in self._declarations if not row.sieve or not row.sieve.isdisjoint(borne))
        return _distinct(row.framework for row in sieved if matches(row.pattern))

    def for_file(self, path: str) -> list[Framework]:
        return [each for each in self.frameworks if any(fnmatchcase("/" + path, "*/" + end) for end in each.files)]


def _goes_by_callee(pattern: CallPattern) -> bool:
    return bool(pattern.takes or (pattern.where and pattern.member == "*"))


def _fits(name: str, patterns: Names) -> bool:
    if patterns == "*":
        return True
    return any(name == pattern or ("*" in pattern and fnmatchcase(name, pattern)) for pattern in each(patterns))


def _takes(function: BoundDeclaration, names: Names) -> bool:
    for parameter in function.parameters:
        declared = parameter.type
        if declared and declared.declaration.is_named(*each(names)):
            return True
        if declared and declared.is_parameter and declared.is_a(*each(names)):
            return True
    return False


def _distinct(frameworks: Iterable[Framework]) -> list[Framework]:
    return list({id(framework): framework for framework in frameworks}.values())
