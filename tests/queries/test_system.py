"""The system's applications, databases and traffic, on small repositories of each language."""

import json

import pytest

from edgehop import Queries, Repository
from toy import write


def project(*references, sdk="Microsoft.NET.Sdk.Web"):
    items = "".join(f'<ProjectReference Include="../{name}/{name}.csproj" />' for name in references)
    items += '<PackageReference Include="Microsoft.EntityFrameworkCore" Version="9.0.0" />'
    properties = "<TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings>"
    return f'<Project Sdk="{sdk}"><PropertyGroup>{properties}</PropertyGroup><ItemGroup>{items}</ItemGroup></Project>'


def program(*lines):
    start = "var builder = WebApplication.CreateBuilder(); var app = builder.Build();"
    return "\n".join(["using Microsoft.EntityFrameworkCore;", start, *lines])


def library(*references):
    return project(*references, sdk="Microsoft.NET.Sdk")


def package(name, **fields):
    return json.dumps({"name": name, **fields})


@pytest.fixture
def system(tmp_path):
    def describe(files):
        write(tmp_path, files)
        with Repository(tmp_path) as repo:
            repo.index()
            with Queries(repo).open() as context:
                return context.system()

    return describe


def lines(found):
    names = {each.id: each.name for each in found.components}
    return {f"{names[each.source]} > {names[each.target]}" for each in found.traffic if each.trust != "ambiguous"}


def kinds(found):
    return {each.name: each.kind for each in found.components}


def test_a_librarys_request_belongs_to_the_applications_that_run_it(system):
    found = system(
        {
            "Clients/Clients.csproj": library(),
            "Clients/Clients.cs": """
                public interface IStock { Task Count(); }
                public class Stock(HttpClient http) : IStock { public Task Count() => http.GetAsync("/stock/count"); }
                public class Shop(HttpClient http)
                {
                    public Task Price() => http.GetAsync("/prices/today");
                    public Task Count() => http.GetAsync("/stock/count");
                    public Task Unused() => http.GetAsync("/prices/today");
                    public Task Lost() => http.GetAsync("/nobody/serves/this");
                }""",
            "Stock/Stock.csproj": project("Clients"),
            "Stock/Program.cs": program('app.MapGet("/stock/count", () => 1);'),
            "Prices/Prices.csproj": project(),
            "Prices/Program.cs": program('app.MapGet("/prices/today", () => 1);'),
            "Till/Till.csproj": project("Clients"),
            "Till/Program.cs": program("new Shop(null).Price();", "new Shop(null).Lost();"),
            "Desk/Desk.csproj": project("Clients"),
            "Desk/Program.cs": program(
                "builder.Services.AddScoped<IStock, Stock>();", "void Go(IStock s) => s.Count();"
            ),
            "Kiosk/Kiosk.csproj": project("Clients"),
            "Kiosk/Program.cs": program(
                "IStock s = new Fixed(); s.Count();", "class Fixed : IStock { public Task Count() => null; }"
            ),
            "Till.Tests/Till.Tests.csproj": project("Clients"),
            "Till.Tests/Program.cs": program("new Shop(null).Count();"),
        }
    )
    assert set(kinds(found)) == {"Stock", "Prices", "Till", "Desk", "Kiosk"}
    assert lines(found) == {"Till > Prices", "Desk > Stock"}
    unfollowed = {each.name: [site.label for site in each.unfollowed] for each in found.components if each.unfollowed}
    assert unfollowed == {"Till": ["GET /nobody/serves/this"]}
    assert [site.line for site in found.unattributed] == [7, 8]


def test_a_mediators_message_stays_in_its_process_and_a_brokers_does_not(system):
    def service(name, *more):
        handler = f"class {name}Log : MediatR.INotificationHandler<Saved> {{ public Task Handle(Saved s, CancellationToken c) => null; }}"  # noqa: E501
        return {f"{name}/{name}.csproj": project("Shared"), f"{name}/Program.cs": program(*more, handler)}

    consumer = "class Mailer : MassTransit.IConsumer<Sold> { public Task Consume(MassTransit.ConsumeContext<Sold> c) => null; }"  # noqa: E501
    found = system(
        {
            "Shared/Shared.csproj": library(),
            "Shared/Events.cs": """using MediatR; using MassTransit;
                public record Saved : INotification;
                public record Sold;
                public class Events(IPublisher mediator, IPublishEndpoint bus)
                {
                    public Task Save() => mediator.Publish(new Saved());
                    public Task Raise(INotification any) => mediator.Publish(any);
                    public Task Sell() => bus.Publish(new Sold());
                }""",
            **service("Sales", "new Events(null, null).Save();", "new Events(null, null).Sell();"),
            **service("Audit", "new Events(null, null).Save();", "new Events(null, null).Raise(null);"),
            **service("Mail", consumer),
        }
    )
    assert lines(found) == {"Sales > Mail"}
    assert not any(each.unfollowed for each in found.components)


def test_a_gateway_owns_up_to_its_configured_routes(system):
    (gateway,) = system(
        {"Edge/Edge.csproj": project(), "Edge/Program.cs": program("app.MapReverseProxy();")}
    ).components
    assert [(site.line, site.label) for site in gateway.unfollowed] == [(3, "forwards as configured")]


def signing_in(name, *calls):
    setup = [f"builder.Services.AddAuthentication().{call};" for call in calls]
    return {f"{name}/{name}.csproj": project(), f"{name}/Program.cs": program(*setup)}


def authority(name, *more):
    return {
        f"{name}/{name}.csproj": project(),
        f"{name}/Program.cs": program("builder.Services.AddIdentityServer();", *more),
    }


SIGN_IN = 'AddOpenIdConnect(o => o.Authority = builder.Configuration["Login"])'


def test_openid_connect_goes_to_the_repositorys_authority_unless_another_is_named(system):
    own_key = "AddJwtBearer(o => {\n// o.Authority = url;\no.SaveToken = true; })"
    found = system(
        {
            **authority("Login", f"builder.Services.AddAuthentication().{SIGN_IN};"),
            **signing_in("Site", SIGN_IN),
            **signing_in("Api", own_key, 'AddJwtBearer("local", o => o.Authority = "https://localhost:5001")'),
            **signing_in("Keyed", own_key),
            **signing_in("Partner", 'AddJwtBearer(o => o.Authority = $"https://login.example.com/{args[0]}")'),
        }
    )
    assert lines(found) == {"Site > Login", "Api > Login"}
    assert [site.line for each in found.traffic for site in each.sites] == [6, 3]
    assert {each.name for each in found.components if each.unfollowed} == {"Login", "Partner"}


@pytest.mark.parametrize("authorities", [(), ("Staff", "Customers")])
def test_a_sign_in_is_not_followed_without_exactly_one_authority(system, authorities):
    files = signing_in("Site", SIGN_IN)
    for name in authorities:
        files |= authority(name)
    found = system(files)
    assert [each.trust for each in found.traffic] == ["ambiguous"] * len(authorities)
    assert [site.label for each in found.components for site in each.unfollowed] == ["OpenID Connect: sign-in"]


def test_databases_are_told_apart_by_context_and_connection_and_never_joined_by_a_table(system):
    def service(name, connection):
        model = f"namespace {name} {{ class User {{ public int Id {{ get; set; }} }} class {name}Db : DbContext {{ public DbSet<User> Users {{ get; set; }} }} }}"  # noqa: E501
        return {f"{name}/{name}.csproj": project(), f"{name}/Program.cs": program(connection, model)}

    default = 'builder.Services.AddDbContext<{0}.{0}Db>(o => o.UseSqlite(builder.Configuration.GetConnectionString("Default")));'  # noqa: E501
    found = system(
        {
            **service("Blog", default.format("Blog")),
            **service("Wiki", default.format("Wiki")),
            **service("Shop", 'builder.AddNpgsqlDbContext<Shop.ShopDb>("orders");'),
            "Sweep/Sweep.csproj": project(),
            "Sweep/Program.cs": program('builder.AddNpgsqlDataSource("orders");'),
        }
    )
    assert lines(found) == {"Blog > BlogDb", "Wiki > WikiDb", "Shop > orders", "Sweep > orders"}


def test_a_workspace_of_scripts(system):
    start = {"scripts": {"start": "node ."}}

    def server(route):
        return f"""const express = require("express"); const {{ Pool }} = require("pg");
            const app = express(), pool = new Pool();
            app.get("{route}", (request, response) => pool.query("SELECT id FROM users"));"""

    found = system(
        {
            "package.json": package("all", workspaces=["apps/*", "packages/*"], **start),
            "packages/api/package.json": package("api", main="index.js"),
            "packages/api/index.js": """function orders() { return fetch("/api/orders"); }
                function people() { return fetch("/api/people"); }
                module.exports = { orders, people };""",
            "apps/site/package.json": package("site"),
            "apps/site/App.jsx": """import { orders } from "api";
                export function App() { return <button onClick={() => orders()} />; }
                fetch("/api/gone");""",
            "apps/site/App.test.js": 'test("people", () => fetch("/api/people"));',
            "apps/orders/package.json": package("orders", **start),
            "apps/orders/index.js": server("/api/orders"),
            "apps/people/package.json": package("people"),
            "apps/people/index.js": server("/api/people"),
        }
    )
    assert kinds(found)["site"] == "front end"
    assert {each.name for each in found.applications} == {"site", "orders", "people"}
    assert lines(found) == {"site > orders", "orders > PostgreSQL (orders)", "people > PostgreSQL (people)"}


def test_python_go_and_java(system):
    def command(body):
        return f'package main\nimport ("net/http"; "example.com/m/internal/stock")\nfunc main() {{ {body} }}\n'

    found = system(
        {
            "go/go.mod": "module example.com/m\n",
            "go/internal/stock/stock.go": """package stock
import "net/http"
func Count() { http.Get("http://stock/stock/count") }
func Name() string { return "" }
""",
            "go/cmd/gate/main.go": command('stock.Count(); http.HandleFunc("/gate/open", open)')
            + "func open(w http.ResponseWriter, r *http.Request) {}\n",
            "go/cmd/tool/main.go": command("stock.Name()"),
            "stock/requirements.txt": "fastapi\n",
            "stock/main.py": """import requests
from fastapi import FastAPI
app = FastAPI()
@app.get("/stock/count")
def count():
    return requests.get("http://books/books/all")
""",
            "books/pom.xml": "<project />",
            "books/src/main/java/Books.java": """import jakarta.persistence.*;
                @Entity class Book { String title; }
                @RestController class Books {
                    public static void main(String[] arguments) {}
                    @GetMapping("/books/all") Object all() { return null; }
                }""",
        }
    )
    assert lines(found) == {"gate > stock", "stock > books", "books > Database"}
    assert kinds(found) == {
        **dict.fromkeys(("gate", "stock", "books"), "service"),
        "tool": "program",
        "Database": "database",
    }


def test_shared_clients_in_python_and_java(system):
    def java(name, body):
        code = f"import clients.Rates; class Main {{ public static void main(String[] arguments) {{ {body} }} }}"
        return {f"{name}/pom.xml": "<project />", f"{name}/src/main/java/{name}/Main.java": f"package {name}; {code}"}

    def client(package):
        return f"""package {package}; import org.springframework.web.client.RestTemplate;
            public class Rates {{
                RestTemplate http;
                public void today() {{ http.getForObject("http://rates/rates/today", String.class); }}
                public void reset() {{ }}
            }}"""

    found = system(
        {
            "rates/requirements.txt": "flask\n",
            "rates/app.py": """from flask import Flask
app = Flask(__name__)
@app.get("/rates/today")
def today():
    return ""
""",
            "common/pyproject.toml": '[project]\nname = "common"\n',
            "common/rates_client/__init__.py": """import requests
class Rates:
    def today(self):
        return requests.get("http://rates/rates/today")
    def reset(self):
        pass
""",
            "billing/Dockerfile": "FROM python\n",
            "billing/run.py": "from rates_client import Rates\nRates().today()\n",
            "archive/Dockerfile": "FROM python\n",
            "archive/run.py": "from rates_client import Rates\nRates().reset()\n",
            "clients/pom.xml": "<project />",
            "clients/src/main/java/clients/Rates.java": client("clients"),
            "unused/pom.xml": "<project />",
            "unused/src/main/java/unused/Rates.java": client("unused"),
            **java("quotes", "new Rates().today();"),
            **java("audit", "new Rates().reset();"),
        }
    )
    assert set(kinds(found)) == {"rates", "billing", "archive", "quotes", "audit"}
    assert lines(found) == {"billing > rates", "quotes > rates"}


def test_projects_of_one_name_are_two_applications_and_samples_make_no_system(system):
    found = system(
        {
            "samples/one/Site/Site.csproj": project(),
            "samples/one/Site/Program.cs": program('app.MapGet("/one", () => 1);'),
            "samples/two/Site/Site.csproj": project(),
            "samples/two/Site/Program.cs": program('new HttpClient().GetAsync("/one");'),
        }
    )
    assert lines(found) == {"samples/two/Site > samples/one/Site"}
    assert not found.is_distributed


def test_one_application_with_its_libraries_is_no_system(system):
    found = system(
        {
            "Site/Site.csproj": project("Pages"),
            "Site/Program.cs": program(),
            "Site/wwwroot/site.js": 'fetch("/api/news");',
            "Pages/Pages.csproj": library(),
            "Pages/News.cs": """using Microsoft.AspNetCore.Mvc;
                public class NewsController : ControllerBase { [HttpGet("/api/news")] public int All() => 1; }""",
        }
    )
    assert (kinds(found), found.traffic, found.is_distributed) == ({"Site": "service"}, [], False)
    assert found.components[0].unfollowed == []
