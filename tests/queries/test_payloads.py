"""A field from the table to the page: the places that only its name joins."""

import pytest

from edgehop import EdgeHopError, Queries, Repository
from toy import write

FILES = {
    "Api/Api.csproj": """<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup><TargetFramework>net8.0</TargetFramework>
<ImplicitUsings>enable</ImplicitUsings></PropertyGroup><ItemGroup>
<PackageReference Include="Microsoft.EntityFrameworkCore" Version="8.0.0"/></ItemGroup></Project>""",
    "Api/Data.cs": """using Microsoft.EntityFrameworkCore;
public class Plan
{
    public int Id { get; set; }
    public int Rate { get; set; }
    [System.ComponentModel.DataAnnotations.Schema.Column("cap")] public int Ceiling { get; set; }
}
public class Db : DbContext { public DbSet<Plan> Plans { get; set; } }
class Seeder { void Seed(Unknown<Plan> maker) { maker.Make().Rate = 1; } }""",
    "Api/Models.cs": """public class PlanView
{
    public int MonthlyRate { get; set; }
    public bool IsOpen { get; set; }
    public Owner Owner { get; set; }
    [System.Text.Json.Serialization.JsonPropertyName("note")] public string Remark { get; set; }
}
public class Owner { public string FullName { get; set; } }
public class Unsent { public int MonthlyRate { get; set; } }
public interface IPlans { PlanView Read(); }
public class Plans(Db db) : IPlans { public PlanView Read() => new() { MonthlyRate = db.Plans.First().Rate }; }""",
    "Api/PlanController.cs": """using Microsoft.AspNetCore.Mvc;
[ApiController, Route("api/plan")]
public class PlanController(IPlans plans) : ControllerBase { [HttpGet] public object Get() => plans.Read(); }""",
    "Api/PlanTests.cs": "class PlanTests { [Xunit.Fact] public void Opens(PlanView view) { _ = view.IsOpen; } }",
    "web/plan.ts": """export interface PlanData {
  monthlyRate: number;
  isOpen: boolean;
  owner: Person;
  note: string;
}
export interface Person { full_name: string }
export interface Chart { monthlyRate: number; width: number; height: number }
export async function load(chart: Chart): Promise<PlanData> { return (await fetch("/api/plan")).json(); }
export async function show(chart: Chart) { const plan = await load(chart); return plan.monthlyRate; }
""",
}


@pytest.fixture(scope="module")
def queries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plans")
    write(folder, FILES)
    with Repository(folder) as repo:
        repo.index(jobs=1)
        yield Queries(repo)


def counterparts(answer):
    return [lead.reason.split()[0] for lead in answer.leads if lead.kind == "payload"]


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("PlanView.MonthlyRate", ["PlanData.monthlyRate"]),
        ("PlanData.monthlyRate", ["PlanView.MonthlyRate"]),
        ("Owner.FullName", ["Person.full_name"]),
        ("Person.full_name", ["Owner.FullName"]),
        ("PlanView.Remark", ["PlanData.note"]),
        ("Unsent.MonthlyRate", []),
        ("Chart.monthlyRate", []),
    ],
)
def test_the_member_at_the_other_end_of_a_request_is_a_lead(queries, symbol, expected):
    assert counterparts(queries.get_callers(symbol)) == expected


def test_it_stops_a_rename_unless_an_attribute_keeps_the_name(queries):
    with pytest.raises(EdgeHopError, match=r"PlanView\.MonthlyRate may be the same data"):
        queries.rename("PlanData.monthlyRate", "fee", apply=True)
    assert counterparts(queries.rename("PlanView.Remark", "Comment")) == []


def test_what_is_sent_is_not_used_only_by_tests(queries):
    answer = queries.unused(limit=99)
    assert "PlanView.IsOpen" not in [hit.ref for hit in answer.only_tests]
    assert [hit.lead.kind for hit in answer.with_leads if hit.ref == "PlanView.IsOpen"] == ["payload"]


def test_a_column_has_the_unbound_uses_of_its_property(queries):
    answer = queries.impact("Plans.Rate@database")
    assert [(lead.kind, lead.source_doc, lead.line) for lead in answer.leads] == [("unbound", "Api/Data.cs", 9)]


def test_running_code_leads_from_the_page_to_the_column(queries):
    path = queries.get_path("show", "Plans.Rate@database")
    assert (path.nodes[-1].edge_type_from_prev, path.structural) == ("MAPS_TO", False)


@pytest.mark.parametrize(
    ("symbol", "renamed"), [("Plan.Rate", ["column"]), ("Db.Plans", ["table"]), ("Plan.Ceiling", []), ("Plan", [])]
)
def test_renaming_what_names_a_table_or_column_asks_for_a_migration(queries, symbol, renamed):
    answer = queries.rename(symbol, "Fresh")
    assert answer.conflicts == []
    assert [lead.reason.split()[1] for lead in answer.leads if "migration" in lead.reason] == renamed
