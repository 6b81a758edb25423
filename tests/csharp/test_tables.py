"""Every kind of syntax has a function that lowers it, and every lowered form one that binds it."""

import inspect
from typing import get_args, get_type_hints

import pytest
import tree_sitter_c_sharp
from tree_sitter import Language

from edgehop_roslyn.binding.handlers import HANDLERS
from edgehop_roslyn.syntax import ir
from edgehop_roslyn.syntax.handlers import BY_NAME

# The first two stand only inside a chain, which reads them itself, and the last only in `#if`, which is blanked.
NEVER_ALONE = {"member_binding_expression", "element_binding_expression", "unary_expression"}


def test_every_expression_and_statement_is_lowered():
    grammar = Language(tree_sitter_c_sharp.language())
    shown = [
        k for k in range(grammar.node_kind_count) if grammar.node_kind_is_named(k) and grammar.node_kind_is_visible(k)
    ]
    kinds = {
        name
        for name in map(grammar.node_kind_for_id, shown)
        if name.endswith(("_expression", "_statement", "_literal"))
    }
    assert kinds - set(BY_NAME) == NEVER_ALONE


def test_every_form_of_code_is_bound():
    assert set(HANDLERS) == set(get_args(ir.Code))


@pytest.mark.parametrize("form", HANDLERS, ids=lambda form: form.__name__)
def test_a_function_takes_the_form_that_it_is_listed_under(form):
    handler = HANDLERS[form]
    taken = get_type_hints(handler.__init__ if inspect.isclass(handler) else handler)["code"]
    assert form in (get_args(taken) or [taken])


def test_every_form_is_in_a_union_that_can_be_stored():
    unions = (ir.Code, ir.Step, ir.Pattern, ir.TypeSyntax, ir.Designation)
    assert set(ir.Form.__subclasses__()) <= {form for union in unions for form in get_args(union)}
