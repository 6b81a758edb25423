from types import SimpleNamespace

import edgehop_roslyn
from edgehop import CallPattern, Framework, Plugins, hookimpl
from edgehop.testing import graph_of


class MediatR(Framework):
    language = "csharp"
    calls = (CallPattern("Queue", "Push"),)

    def on_call(self, call, out):
        out.entry_point(call.source, "pushes")


def test_a_framework_may_bear_the_name_of_a_built_in_one():
    plugins = Plugins({"a": edgehop_roslyn, "b": SimpleNamespace(edgehop_frameworks=hookimpl(lambda: [MediatR()]))})
    nodes = graph_of({"A.cs": "class Queue { void Push() {} void Go() => this.Push(); }"}, plugins=plugins)[0]
    assert [node.simple_name for node in nodes if node.entry_points] == ["Go"]
