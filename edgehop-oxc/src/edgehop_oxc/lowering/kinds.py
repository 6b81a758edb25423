"""Groups of the grammars' node types that several rules ask about."""

FUNCTION_VALUES = frozenset(("arrow_function", "function_expression", "generator_function"))
FUNCTION_DECLARATIONS = frozenset(("function_declaration", "generator_function_declaration", "function_signature"))
CLASS_DECLARATIONS = frozenset(("class_declaration", "abstract_class_declaration"))
VARIABLE_DECLARATIONS = frozenset(("lexical_declaration", "variable_declaration", "using_declaration"))
# Only these make use of the type that is expected of them.
CONTEXTUAL = FUNCTION_VALUES | {
    "object",
    "array",
    "ternary_expression",
    "parenthesized_expression",
    "as_expression",
    "binary_expression",
}
ACCESSES = ("member_expression", "subscript_expression")
