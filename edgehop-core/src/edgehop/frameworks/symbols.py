"""The class that a language derives its declarations from."""

from collections.abc import Sequence
from functools import cache

from edgehop.frameworks import terms
from edgehop.frameworks.calls import BoundCall
from edgehop.frameworks.declarations import TYPE_KINDS, BoundDeclaration
from edgehop.frameworks.evaluation import Evaluator
from edgehop.frameworks.values import Value


@cache
def last_names(names: tuple[str, ...]) -> frozenset[str]:
    """For a first sieve, which spares most declarations the comparing of whole names."""
    return frozenset(name.rpartition(".")[-1].removesuffix("Attribute") for name in names)


def names_borne(attribute: terms.Invoke) -> list[str]:
    kinds = attribute.type.declaration.ancestors() if attribute.type else ()
    return [name.removesuffix("Attribute") for name in (attribute.name, *(kind.name for kind in kinds))]


class Symbol(BoundDeclaration):
    """A language sets `name`, `kind`, `key` and `path`, and overrides what else it knows.

    A symbol may outlive the binding of one file, so it must remember nothing that it learnt from the index.
    """

    def written_attributes(self) -> Sequence[terms.Invoke]:
        """Each is a `new` of its type, or the call of a decorator."""
        return ()

    def attributes(self, *names: str, inherited: bool = False) -> list[BoundCall]:
        found = []
        for site in self.written_attributes():
            if names and last_names(names).isdisjoint(names_borne(site)):
                continue
            evaluator = Evaluator(self, self.line)
            attribute = BoundCall(evaluator, site, evaluator.root)
            if not names or attribute.is_named(*names):
                found.append(attribute)
        if found or not inherited:
            return found
        if self.kind in TYPE_KINDS:
            origins = [base.declaration for base in self.ancestors()[1:] if base.declaration.kind != "interface"]
        else:
            origins = [each for each in self.overridden() if each.owner and each.owner.kind != "interface"]
        return next(filter(None, (origin.attributes(*names) for origin in origins)), [])

    def calls(self, *names: str) -> list[BoundCall]:
        code, evaluator = self.code(), Evaluator(self, self.line)
        sites = [site for site in (code.calls if code else ()) if not names or site.name in names]
        return [BoundCall(evaluator, site, evaluator.root) for site in sites]

    def value(self) -> Value:
        evaluator = Evaluator(self, self.line)
        code = self.code() if self.kind == "method" else None
        return evaluator.evaluate(terms.Either(code.results if code else self.held()), evaluator.root)
