"""The metadata names of operators."""

from typing import Final

BINARY: Final = {
    "+": "op_Addition",
    "-": "op_Subtraction",
    "*": "op_Multiply",
    "/": "op_Division",
    "%": "op_Modulus",
    "&": "op_BitwiseAnd",
    "|": "op_BitwiseOr",
    "^": "op_ExclusiveOr",
    "<<": "op_LeftShift",
    ">>": "op_RightShift",
    ">>>": "op_UnsignedRightShift",
    "==": "op_Equality",
    "!=": "op_Inequality",
    "<": "op_LessThan",
    ">": "op_GreaterThan",
    "<=": "op_LessThanOrEqual",
    ">=": "op_GreaterThanOrEqual",
}
UNARY: Final = {
    "+": "op_UnaryPlus",
    "-": "op_UnaryNegation",
    "!": "op_LogicalNot",
    "~": "op_OnesComplement",
    "++": "op_Increment",
    "--": "op_Decrement",
    "true": "op_True",
    "false": "op_False",
}
COMPOUND: Final = {
    **{sign + "=": name + "Assignment" for sign, name in BINARY.items() if sign not in ("<", ">") and "=" not in sign},
    "*=": "op_MultiplicationAssignment",
}
IN_PLACE: Final = {"++": "op_IncrementAssignment", "--": "op_DecrementAssignment"}
_SIGNS: Final = {name: sign for table in (BINARY, UNARY, COMPOUND, IN_PLACE) for sign, name in table.items()}


def metadata_name(sign: str, parameters: int, checked: bool) -> str:
    name = COMPOUND.get(sign) or (IN_PLACE, UNARY, BINARY)[min(parameters, 2)].get(sign, "op_Unknown")
    return "op_Checked" + name[3:] if checked else name


def spelling(name: str) -> str:
    """What follows the keyword `operator`."""
    plain = name.replace("op_Checked", "op_")
    return ("" if plain == name else "checked ") + _SIGNS.get(plain, "?")
