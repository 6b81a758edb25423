"""A small system with what the example lacks: lambda endpoints, partial types, settings, namesakes and a long list."""

WEB_PROJECT = """<Project Sdk="Microsoft.NET.Sdk.Web">
<PropertyGroup><ImplicitUsings>enable</ImplicitUsings></PropertyGroup>
</Project>"""
TEST_PROJECT = """<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>
<PackageReference Include="xunit" /><ProjectReference Include="../Api/Api.csproj" />
</ItemGroup></Project>"""
READERS = 45
ENDPOINTS = "Api/Features/Lending/Endpoints/Version1/BookEndpoints.cs"

FILES = {
    "Api/Api.csproj": WEB_PROJECT,
    "Api/Program.cs": """\
var app = WebApplication.CreateBuilder(args).Build();
BookEndpoints.Map(app);
app.Run();
""",
    "Api/Program.Testing.cs": "public partial class Program { }\n",
    "Api/appsettings.json": '{\n  "Loans": { "Days": 14 }\n}\n',
    ENDPOINTS: """\
public static class BookEndpoints
{
    public static void Map(WebApplication app)
    {
        app.MapGet("/books", () => Shelf.List());
        app.MapPost("/loans", () =>
        {
            Shelf.Lend();
        });
    }
}
""",
    "Api/Shelf.cs": """\
public static class Shelf
{
    public static int List() => 1;
    public static void Lend() { }
    public static void Burn() { }
    public static void Tidy() => Burn();
    public static void Put(int book) { }
    public static void Put(string book) { }
    public static void Guess() => Put(Unknown.Value);
    public static void Count() => Put(1);
}
""",
    "Api/SeriesService.cs": """\
public class SeriesService
{
    public void GetSeriesDetail() { }
    public void GetSeries() { }
}
""",
    "Api/Readers.cs": "public class Readers\n{\n    public static void Greet() { }\n"
    + "".join(f"    public void Reader{number:02}() => Greet();\n" for number in range(READERS))
    + "}\n",
    "Worker/Worker.csproj": WEB_PROJECT,
    "Worker/Program.cs": "WebApplication.CreateBuilder(args).Build().Run();\n",
    "Tests/Tests.csproj": TEST_PROJECT,
    "Tests/ShelfTests.cs": """\
using Xunit;

public class ShelfTests
{
    [Fact] public void Counts() => Shelf.Count();
    [Fact] public void Guesses() => Shelf.Guess();
}
""",
    "ui/series.ts": """\
export class SeriesService {
  getSeries() { return fetch("/books"); }
  borrow() { return fetch("/loans", { method: "POST" }); }
  sync() {
    this.getSeries();
    fetch("/nowhere");
  }
}
""",
}
