"""Every kind of row, site, key and syntax node has its rule."""

import inspect
from typing import get_args

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language

from edgehop import Unit
from edgehop_oxc import OxcExtractor, keys, rows
from edgehop_oxc.binding import links
from edgehop_oxc.body import Role
from edgehop_oxc.checker import evaluation
from edgehop_oxc.lowering.rules import RULES

GRAMMARS = [
    Language(tree_sitter_javascript.language()),
    Language(tree_sitter_typescript.language_typescript()),
    Language(tree_sitter_typescript.language_tsx()),
]
# These are read by the rule for what they are part of, or hold nothing but other statements.
PARTS = """
abstract_method_signature accessibility_modifier arguments array_pattern asserts asserts_annotation assignment_pattern
call_signature catch_clause class_body class_heritage class_static_block computed_property_name construct_signature
debugger_statement empty_statement enum_assignment enum_body escape_sequence existential_type export_clause
export_specifier extends_clause extends_type_clause field_definition formal_parameters hash_bang_line
html_character_reference html_comment implements_clause import_attribute import_clause import_require_clause
import_specifier index_signature interface_body jsx_attribute jsx_closing_element jsx_expression jsx_namespace_name
jsx_opening_element jsx_text mapped_type_clause method_definition method_signature named_imports namespace_export
namespace_import nested_identifier object_assignment_pattern object_pattern optional_chain override_modifier pair
pair_pattern private_property_identifier program property_identifier property_signature public_field_definition
regex_flags regex_pattern rest_pattern shorthand_property_identifier shorthand_property_identifier_pattern
statement_identifier string_fragment switch_body switch_case switch_default template_substitution type_arguments
type_parameter type_parameters type_predicate type_predicate_annotation variable_declarator
"""


def test_every_kind_of_syntax_has_a_rule_or_is_part_of_one_that_has():
    kinds = {
        grammar.node_kind_for_id(number)
        for grammar in GRAMMARS
        for number in range(grammar.node_kind_count)
        if grammar.node_kind_is_named(number) and grammar.node_kind_is_visible(number)
    }
    assert {*RULES.expressions, *RULES.types, *RULES.statements} == kinds - set(PARTS.split())


def test_every_row_can_be_stored_and_has_a_type():
    abstract = {rows.Row, rows.Declaration, rows.Structure, rows.Invocation}
    kinds = {each for each in vars(rows).values() if inspect.isclass(each) and issubclass(each, rows.Row)} - abstract
    assert kinds == set(get_args(rows.Stored)) == set(evaluation.RULES)


def test_every_role_is_linked_or_left_out_by_name():
    assert set(links.RULES) == set(get_args(Role))


def test_every_key_has_a_type():
    extractor = OxcExtractor()
    made = [keys.DOTNET, *extractor.summarize(Unit("a.ts"), "export class A { static a; b }").entries]
    no_keys = (keys.element, keys.pipe, keys.member, keys.class_members, keys.is_of_package, keys.is_selected)
    for _, function in inspect.getmembers(keys, inspect.isfunction):
        if function not in no_keys:
            made.append(function(*inspect.signature(function).parameters))
    assert all(extractor.entry_type(key) for key in made)
