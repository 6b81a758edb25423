"""All that is known across files. Whatever it remembers goes through `Index.cached`, so that updates stay exact."""

from edgehop import Index
from edgehop_polyglot.engine import ir
from edgehop_polyglot.engine.expressions import Evaluator
from edgehop_polyglot.engine.language import Engine, Language
from edgehop_polyglot.engine.members import MemberFinder
from edgehop_polyglot.engine.overloads import OverloadChooser
from edgehop_polyglot.engine.questions import Questions
from edgehop_polyglot.engine.scopes import NameResolver
from edgehop_polyglot.engine.types import TypeResolver
from edgehop_polyglot.engine.values import Value


class Analysis(Engine):
    def __init__(self, language: Language, index: Index) -> None:
        self.language = language
        self.index = index
        self.questions = Questions(index)
        self.scopes = NameResolver(self)
        self.types = TypeResolver(self)
        self.members = MemberFinder(self)
        self.overloads = OverloadChooser(self)

    def evaluate(self, sketch: ir.Sketch, owner: ir.Symbol) -> Value:
        evaluator = Evaluator(self, self.scopes.frame(sketch.frame))
        evaluator.enter(owner)
        return evaluator.evaluate(sketch.value)
