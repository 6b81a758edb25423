"""Writes a Razor file as the C# class that the compiler would make of it, less the plumbing."""

import json
import posixpath
import re
from typing import NamedTuple

from edgehop_roslyn.razor.directives import Directives, InForce, RazorOptions, identifier
from edgehop_roslyn.razor.markup import MarkupWriter
from edgehop_roslyn.razor.scanner import scan
from edgehop_roslyn.razor.syntax import Code, Expression, Part, Tag
from edgehop_roslyn.razor.writer import Writer
from edgehop_roslyn.syntax.ir import PRINT_CALL
from edgehop_roslyn.syntax.records import PAGE_ROUTE, TagRecord

_COMPONENTS = "global::Microsoft.AspNetCore.Components"
_MVC = "global::Microsoft.AspNetCore.Mvc"
_SYSTEM_USINGS = ("System", "System.Collections.Generic", "System.Linq", "System.Threading.Tasks")
_VIEW_HELPERS = {
    "Html": f"{_MVC}.Rendering.IHtmlHelper<{{}}>",
    "Json": f"{_MVC}.Rendering.IJsonHelper",
    "Url": f"{_MVC}.IUrlHelper",
    "Component": f"{_MVC}.IViewComponentHelper",
}
_LAST_WORD = re.compile(r"(?<=[\s>\]?)])@?(\w++)$")
_FIRST_WORD = re.compile(r"\w*")


class Translation(NamedTuple):
    source: bytes
    pieces: list[tuple[int, int, int]]
    tags: tuple[TagRecord, ...]
    problem: str | None
    words: list[tuple[int, str]]  # see `MarkupWriter.words`


def translate(text: str, options: RazorOptions) -> Translation:
    is_component = options["path"].lower().endswith(".razor")
    document = scan(text, is_component)
    out = Writer(text)
    markup = MarkupWriter(out, is_component)
    directives = Directives(document.directives, options, is_component)
    shape = (_Component if is_component else _View)(out, directives)

    shape.open_class()
    markup.statements(document.members)
    out.move_to(0)
    shape.open_method()
    if isinstance(shape, _View):
        shape.describe(markup)
    markup.statements(document.markup)
    out.move_to(_end(document.markup))
    out.write("\n}")
    out.move_to(len(text.rstrip()))
    out.write("}}" if shape.namespace else "}")
    return Translation(bytes(out.source), out.pieces, markup.tags(), document.problem, markup.words)


def _end(parts: list[Part]) -> int:
    last = parts[-1] if parts else Code(0, 0)
    if isinstance(last, Tag):
        return last.closing or last.start
    return last.end if isinstance(last, Code | Expression) else last.start


class _Class:
    """What components and views share."""

    namespace: str
    name: str

    def __init__(self, out: Writer, directives: Directives) -> None:
        self.out, self.directives = out, directives
        injections = [(found, _LAST_WORD.search(found.value)) for found in directives.all("inject")]
        self.injected = {name[1]: found for found, name in injections if name}

    def put(self, before: str, found: InForce, after: str = "", part: slice = slice(None)) -> None:
        """Write a directive's value, or a part of it."""
        first, last, _ = part.indices(len(found.value))
        self.out.move_to(found.start or 0)
        self.out.write(before)
        if found.start is None:
            self.out.write(found.value[part])
        else:
            self.out.copy(found.start + first, found.start + last)
            self.out.move_to(found.start)
        self.out.write(after)

    def open_namespace(self, *usings: str) -> None:
        if self.namespace:
            self.out.write(f"namespace @{self.namespace.replace('.', '.@')} {{\n")
        self.out.write("".join(f"using {name};\n" for name in (*(f"global::{n}" for n in _SYSTEM_USINGS), *usings)))
        for found in self.directives.all("using"):
            self.put("using ", found, ";\n")
        for found in self.directives.all("attribute"):
            self.put("", found, "\n")

    def put_interfaces(self) -> None:
        for found in self.directives.all("implements"):
            self.put(", ", found)
        self.out.move_to(0)


class _Component(_Class):
    def __init__(self, out: Writer, directives: Directives) -> None:
        super().__init__(out, directives)
        root = [identifier(part) for part in directives.root_namespace.split(".") if part]
        self.namespace = directives.declared_namespace() or ".".join(root + directives.folders())
        self.name = identifier(posixpath.basename(directives.path)[: -len(".razor")])
        self._is_imports = self.name == "_Imports"

    def open_class(self) -> None:
        out, directives = self.out, self.directives
        self.open_namespace(_COMPONENTS)
        for page in directives.all("page"):
            self.put(f"[{_COMPONENTS}.Route(", page, ")]\n")
        if layout := directives.last("layout"):
            self.put(f"[{_COMPONENTS}.Layout(typeof(", layout, "))]\n")
        if mode := directives.last("rendermode"):
            self.put(f"[{_COMPONENTS}.RenderMode(", mode, ")]\n", slice(mode.value.startswith("@"), None))
        out.move_to(0)
        out.write(f"public partial class {_escaped(self.name)}")
        parameters = [(found, _first_word_end(found.value)) for found in directives.all("typeparam")]
        for position, (found, end) in enumerate(parameters):
            self.put(", " if position else "<", found, "" if position + 1 < len(parameters) else ">", slice(end))
        if base := directives.last("inherits"):
            self.put(" : ", base)
        else:
            out.write(" : object" if self._is_imports else f" : {_COMPONENTS}.ComponentBase")
        self.put_interfaces()
        for found, end in parameters:
            self.put("", found, "", slice(end, None))
        out.write("\n{\n")
        for found in self.injected.values():
            self.put(f"[{_COMPONENTS}.Inject] private ", found, " { get; set; }\n")

    def open_method(self) -> None:
        if self._is_imports:
            self.out.write("\nprotected void Execute() {")
        else:
            parameter = f"{_COMPONENTS}.Rendering.RenderTreeBuilder __builder"
            self.out.write(f"\nprotected override void BuildRenderTree({parameter}) {{")


class _View(_Class):
    """A page gets a view's base class too, since `Model` is then no member that its author did not write."""

    def __init__(self, out: Writer, directives: Directives) -> None:
        super().__init__(out, directives)
        self.namespace = directives.declared_namespace() or "AspNetCoreGeneratedDocument"
        self._stem = directives.path[: -len(".cshtml")]
        self.name = identifier(self._stem)
        self._model = directives.last("model")
        self._model_type = self._model.value if self._model else "dynamic"

    def _routes(self) -> tuple[str, ...]:
        """A page answers at its path below `Pages`, and an `Index` page at its folder too."""
        page = self.directives.last("page")
        if page is None:
            return ()
        template = page.value.strip('"').removeprefix("~")
        if template.startswith("/"):
            return (template,)
        names = self._stem.removeprefix("Areas/").split("/")
        if "Pages" in names:
            names.remove("Pages")
        paths = [names[:-1], names] if names[-1:] == ["Index"] else [names]
        return tuple("/" + "/".join(filter(None, [*path, template])) for path in paths)

    def open_class(self) -> None:
        self.open_namespace(_MVC, f"{_MVC}.Rendering", f"{_MVC}.ViewFeatures")
        self.out.move_to(0)
        for route in self._routes():
            self.out.write(f"[{PAGE_ROUTE}({json.dumps(route, ensure_ascii=False)})]\n")
        self.out.write(f"internal sealed class {_escaped(self.name)} : ")
        base = self.directives.last("inherits") or InForce(f"{_MVC}.Razor.RazorPage<TModel>", None, "")
        self._put_with_model("", base, "")
        self.put_interfaces()
        self.out.write("\n{\n")
        for found in self.injected.values():
            self._put_with_model("public ", found, " { get; }\n")

    def open_method(self) -> None:
        self.out.write("\npublic override async global::System.Threading.Tasks.Task ExecuteAsync() {")
        if self._model:
            self.put(f"{PRINT_CALL}(typeof(", self._model, "));")
        for name, written in _VIEW_HELPERS.items():
            if name not in self.injected:
                self.out.write(f"{written.format(self._model_type)} {name};")

    def describe(self, markup: MarkupWriter) -> None:
        path, helpers = self.directives.path, self.directives.all("addTagHelper")
        self.out.move_to(0)
        markup.directive("@view", path=path, helpers="\n".join(each.value for each in helpers))
        if routes := self._routes():
            markup.directive("@page", path=path, routes="\n".join(routes))

    def _put_with_model(self, before: str, found: InForce, after: str) -> None:
        at = found.value.find("<TModel>")
        if at < 0:
            self.put(before, found, after)
        else:
            self.put(before, found, f"<{self._model_type}>", slice(at))
            self.put("", found, after, slice(at + len("<TModel>"), None))


def _escaped(name: str) -> str:
    return f"@{name}" if name.islower() else name  # it may be a keyword


def _first_word_end(text: str) -> int:
    word = _FIRST_WORD.match(text)
    return word.end() if word else 0
