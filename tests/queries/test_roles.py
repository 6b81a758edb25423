"""Queries ask for edge types by role, and a linked file ties no projects together."""

import pytest

from edgehop import EdgeType, Plugins, Queries, Repository, Surface, hookimpl
from hand_graph import refs


class Queues(Surface):
    name = "queues"
    edge_types = (EdgeType("ENQUEUES", "call", crosses=True), EdgeType("DESCRIBES", "note"), "WATCHES")

    def link(self, facts, settings, out):
        raise AssertionError("the graph is written by hand")

    @hookimpl
    def edgehop_surfaces(self):
        return [self]


@pytest.fixture
def queries(graph):
    graph.edge("Api.Post", "Job.Run", "ENQUEUES")
    graph.edge("Guide.Jobs", "Job.Run", "DESCRIBES")
    graph.edge("Monitor.Tick", "Job.Run", "WATCHES")
    graph.edge("User.Name", "Users.name", "MAPS_TO")
    graph.edge("Form.Show", "User.Name")
    graph.repo.store.branches()  # opened by the installed plugins
    graph.repo.plugins = Plugins({"queues": Queues()})
    return graph.save()


def test_a_plugin_s_types_count_by_their_roles(queries):
    assert refs(queries.get_callers("Job.Run").callers) == ["Api.Post"]
    answer = queries.impact("Job.Run")
    assert (refs(answer.affected), refs(answer.see_also)) == (["Api.Post", "Monitor.Tick"], ["Guide.Jobs"])
    assert "crosses ENQUEUES, which no compiler checks" in answer.risk.reasons
    context = queries.context("Job.Run")
    assert (refs(context.callers), refs(context.see_also)) == (["Api.Post", "Monitor.Tick"], ["Guide.Jobs"])
    assert not queries.get_path("Api.Post", "Job.Run").structural


def test_each_end_of_a_mapping_depends_on_the_other(queries):
    assert refs(queries.impact("Users.name").affected) == ["User.Name", "Form.Show"]
    assert sorted(refs(queries.impact("User.Name").affected)) == ["Form.Show", "Users.name"]


def test_a_linked_file_makes_no_dependency_between_projects(tmp_path):
    project = (
        '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><Compile Include="../Shared/Clock.cs"/></ItemGroup></Project>'
    )
    (tmp_path / "Shared").mkdir()
    (tmp_path / "Shared/Clock.cs").write_text(
        "static class Clock { public static void Tick() => Tock(); public static void Tock() { } }"
    )
    for name in ("Alpha", "Beta"):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.csproj").write_text(project)
        for number in range(3):
            calls = f"{name}{(number + 1) % 3}.Go(); Clock.Tick();"
            (tmp_path / name / f"{number}.cs").write_text(
                f"class {name}{number} {{ public static void Go() {{ {calls} }} }}"
            )
    with Repository(tmp_path) as repo:
        repo.index(jobs=1)
        queries = Queries(repo)
        details = [queries.community(each.id) for each in queries.communities().communities]
        assert len(details) > 1
        assert [link for detail in details for link in detail.depends_on] == []
        assert queries.overview().bridges == []
        assert not any("projects" in reason for reason in queries.impact("Clock.Tock", depth=1).risk.reasons)


def test_a_walk_stays_in_one_project_s_copy_of_a_linked_file(tmp_path):
    (tmp_path / "Boot.cs").write_text(
        "interface ISeeder { void Seed(); } static class Boot { public static void Run(ISeeder s) => s.Seed(); }"
    )
    for name in ("Alpha", "Beta"):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.csproj").write_text(
            '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><Compile Include="../Boot.cs"/></ItemGroup></Project>'
        )
        (tmp_path / name / "A.cs").write_text(
            f"class {name} : ISeeder {{ public void Seed() {{ }} void Start() => Boot.Run(this); }}"
        )
    with Repository(tmp_path) as repo:
        repo.index(jobs=1)
        queries = Queries(repo)
        assert refs(queries.get_callers("Alpha.Seed", depth=3).callers) == ["Boot.Run", "Alpha.Start"]
        assert queries.get_path("Beta.Start", "Beta.Seed", edge_type="CALLS").found
        assert not queries.get_path("Beta.Start", "Alpha.Seed", edge_type="CALLS").found
        assert sorted(refs(queries.get_callers("Boot.Run").callers)) == ["Alpha.Start", "Beta.Start"]
