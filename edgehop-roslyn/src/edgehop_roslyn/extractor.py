"""The extractor. Every command builds one, so each step imports its machinery only when it runs."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from edgehop import Extractor, Fragment, Index, Occurrence, Plan, PluginError, SourceTree, Summary, Unit

_GENERATOR_INPUTS = (".proto", ".resx")
_MARKUP = (".xaml", ".axaml")


class RoslynExtractor(Extractor):
    name = "roslyn"
    suffixes = (".cs", ".razor", ".cshtml", *_MARKUP)
    target_suffixes = (".sln", ".slnx", ".slnf", ".csproj")
    framework_languages = ("csharp",)
    libraries = ("tree_sitter", "tree_sitter_c_sharp", "tree_sitter_xml")

    def plan(self, tree: SourceTree) -> Plan:
        from edgehop_roslyn import projects

        return projects.plan(tree)

    def summarize(self, unit: Unit, text: str) -> Summary:
        if unit.path.lower().endswith(_MARKUP):
            from edgehop_roslyn.xaml.summary import summarize

            return summarize(unit, text)
        return self._read(unit, text, mentions=False)[1]

    def body_type(self) -> Any:
        from edgehop_roslyn.syntax.records import FileBody

        return FileBody

    def entry_type(self, key: str) -> Any:
        return _entry_type(key.partition(":")[0])

    def shape_entries(self, unit: Unit, text: str) -> dict[str, Any]:
        from edgehop_roslyn.syntax import records
        from edgehop_roslyn.syntax.summary import summarize

        summary = summarize(unit, text.encode())
        if summary.problem:
            raise PluginError(f"its shapes have a {summary.problem}")
        return {**summary.entries, records.SHAPES_KEY: True}

    def bind(self, unit: Unit, body: Any, index: Index, out: Fragment) -> None:
        from edgehop_roslyn.graph import writer

        if _is_generated(unit):
            from edgehop_roslyn.generators.left import GeneratedCode

            out = GeneratedCode(unit.path, out)
        writer.write(unit, body, index, out)

    def occurrences(self, unit: Unit, text: str, index: Index, name: str) -> Iterable[Occurrence] | None:
        from edgehop_roslyn.graph import occurrences

        if _is_generated(unit) or unit.path.lower().endswith(_GENERATOR_INPUTS):
            return ()
        if unit.path.lower().endswith(_MARKUP):
            from edgehop_roslyn.binding.file import SourceFile
            from edgehop_roslyn.graph import markup

            return markup.occurrences(SourceFile(unit, self.summarize(unit, text).body, index), text, name)
        source, summary = self._read(unit, text, mentions=True)
        return occurrences.find(unit, source, summary.body, index, name)

    def _read(self, unit: Unit, text: str, *, mentions: bool) -> tuple[bytes, Summary]:
        """The C# text of a unit, and its summary."""
        from edgehop_roslyn.syntax.summary import summarize

        if unit.path.lower().endswith(_GENERATOR_INPUTS):
            from edgehop_roslyn.generators.translation import read_input

            return read_input(unit, text)
        if not unit.path.lower().endswith(".cs"):
            from edgehop_roslyn.razor.summary import read

            return read(unit, text, mentions=mentions)
        source = text.encode("utf-8", "replace")
        return source, summarize(unit, source, mentions=mentions)


@cache
def _entry_type(prefix: str) -> Any:
    from edgehop_roslyn import settings
    from edgehop_roslyn.syntax import records

    return records.entry_type(prefix) or settings.entry_type(prefix)


def _is_generated(unit: Unit) -> bool:
    return "is_generated" in (unit.options or ())
