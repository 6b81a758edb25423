"""Summarises the input of a generator as the C# that it would write."""

from edgehop import Summary, Unit
from edgehop_roslyn.generators import protobuf, resx
from edgehop_roslyn.syntax.summary import summarize


def read_input(unit: Unit, text: str) -> tuple[bytes, Summary]:
    """The C# text, and its summary."""
    if unit.path.lower().endswith(".proto"):
        code, problem = protobuf.translate(text, unit.options["types"])
    else:
        code, problem = resx.translate(text, unit.options["namespace"], unit.options["class_name"])
    source = code.encode("utf-8", "replace")
    summary = summarize(unit, source)
    summary.problem = problem or summary.problem
    return source, summary
