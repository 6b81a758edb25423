"""The tables that dispatch on a kind of node leave none out, and name none that does not exist."""

from importlib import import_module
from typing import get_args

import pytest

from edgehop_polyglot import edgehop_extractors
from edgehop_polyglot.engine import expressions, ir
from edgehop_polyglot.engine.syntax import grammar
from edgehop_polyglot.hosting import translation


@pytest.mark.parametrize("module", [expressions, translation], ids=["evaluator", "translator"])
def test_every_expression_has_a_handler(module):
    assert {*module.HANDLERS, type(None)} == set(get_args(ir.Expr))


@pytest.mark.parametrize("extractor", edgehop_extractors(), ids=lambda extractor: extractor.name)
def test_a_lowerer_names_only_its_grammars_nodes(extractor):
    lowerer = import_module(f"edgehop_polyglot.languages.{extractor.name}").LANGUAGE.lowerer
    grammars = map(grammar, extractor.framework_languages)
    known = {each.node_kind_for_id(number) for each in grammars for number in range(each.node_kind_count)}
    handled = [name.removeprefix("on_") for name in dir(lowerer) if name.startswith("on_")]
    listed = f"{lowerer.transparent} {lowerer.blocks} {lowerer.ignored}".split()
    assert {*handled, *listed, *lowerer.literals, *lowerer.string_marks} - known == set()
