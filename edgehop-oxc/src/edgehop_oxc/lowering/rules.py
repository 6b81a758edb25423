"""Every rule of lowering, by the kind of syntax node that it is for. A test holds these against the grammars."""

from edgehop_oxc.lowering import (
    assignments,
    classes,
    expressions,
    functions,
    literals,
    modules,
    statements,
    type_syntax,
    variables,
)
from edgehop_oxc.lowering.state import Rules

RULES = Rules(
    expressions={
        **assignments.EXPRESSIONS,
        **classes.EXPRESSIONS,
        **expressions.EXPRESSIONS,
        **functions.EXPRESSIONS,
        **literals.EXPRESSIONS,
    },
    types=type_syntax.TYPES,
    statements={
        **classes.STATEMENTS,
        **functions.STATEMENTS,
        **modules.STATEMENTS,
        **statements.STATEMENTS,
        **variables.STATEMENTS,
    },
)
