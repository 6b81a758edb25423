"""Fuzz one of the parsers that we wrote, with atheris.

python scripts/fuzz.py PARSER [libFuzzer options, such as -max_total_time=60] [CORPUS]

PARSER is razor, directives, projects, routes, import, generators or assembly. Seed the last with small .dll files.
"""

import sys
from contextlib import suppress
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
with atheris.instrument_imports(include=["edgehop", "edgehop_roslyn"]):
    from edgehop import EdgeHopError, Fact, Fragment, TargetError
    from edgehop.interchange.reader import read_node_link
    from edgehop.surfaces.http.linking import link
    from edgehop_roslyn.generators import protobuf, resx
    from edgehop_roslyn.projects import plan
    from edgehop_roslyn.razor.translation import translate
    from edgehop_roslyn.syntax.preprocessor import variants
    from packages.reading import read_everything
    from projects.memory_tree import MemoryTree


def razor(data: bytes) -> None:
    text = data.decode("utf-8", "replace")
    for path in ("Page.razor", "Page.cshtml"):
        translate(text, {"path": path, "root_namespace": "App", "imports": []})


def directives(data: bytes) -> None:
    source = data.decode("utf-8", "replace").encode()
    for text in (source, b"#if " + source + b"\na\n#elif B\nb\n#endif\n"):
        assert all(len(reading.data) == len(text) for reading in variants(text, ["A"]))


def routes(data: bytes) -> None:
    template, _, url = data.decode("utf-8", "replace").partition("\n")
    endpoint = Fact("http.endpoint", "server", "a", 1, {"verb": "GET", "template": template})
    link([endpoint, Fact("http.request", "client", "b", 1, {"verb": "GET", "url": url})], Fragment(None))


def node_link(data: bytes) -> None:
    for text in (data, b'{"nodes": [{"id": "a", ' + data + b'}], "edges": []}'):
        with suppress(EdgeHopError):
            read_node_link(text)


def projects(data: bytes) -> None:
    text = data.decode("utf-8", "replace")
    files = dict.fromkeys(("A/S.sln", "A/S.slnx", "A/S.slnf", "A/A.csproj"), text) | {"A/B/C.cs": "", "D.razor": ""}
    for target in (None, "S.sln", "S.slnx", "S.slnf"):
        with suppress(TargetError):
            plan(MemoryTree(files, target, root="A"))


def generators(data: bytes) -> None:
    text = data.decode("utf-8", "replace")
    protobuf.translate(text, protobuf.declared_types(text))
    resx.translate(text, "App", "Texts")


def assembly(data: bytes) -> None:
    read_everything(data)


if __name__ == "__main__":
    harnesses = {"razor": razor, "directives": directives, "projects": projects, "routes": routes, "import": node_link}
    harnesses |= {"generators": generators, "assembly": assembly}
    harness = harnesses[sys.argv.pop(1)]
    atheris.Setup(sys.argv, harness)
    atheris.Fuzz()
