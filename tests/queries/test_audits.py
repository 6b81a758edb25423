"""`unused` and `cycles`, and their use in CI."""

import pytest

from edgehop import Queries, Repository
from edgehop_cli.main import main
from hand_graph import refs
from toy import write

FILES = {
    "Code.cs": """namespace Shop.Core { class Cart
    {
        public void Used() => new Shop.Ui.Page().Show();
        void Dead() => AlsoDead();
        void AlsoDead() => Dead();
        void Reflected() => Needed();
        void Needed() { }
        public void Tested() { }
        static void Main() { new Cart().Used(); typeof(Cart).GetMethod("Reflected"); }
    }
    class Orphan { void Inside() { } } }
    namespace Shop.Ui { interface IPage { void Show(); } class Page : IPage { public void Show() => Open(null); void Open(Shop.Core.Cart cart) { } } }""",  # noqa: E501
    "CartTests.cs": "class CartTests { [Xunit.Fact] public void Works() => new Shop.Core.Cart().Tested(); }",
    "a.js": "import './b.js'",
    "b.js": "import './c.js'",
    "c.js": "import './a.js'\nimport './d.js'",
    "d.js": "",
}


@pytest.fixture
def queries(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, FILES)
    with Repository(tmp_path) as repo:
        repo.index()
        yield Queries(repo)


def test_unused_symbols_are_sorted_by_how_sure_we_are(queries):
    answer = queries.unused()
    assert refs(answer.certain) == ["Cart.Dead", "Cart.AlsoDead", "Orphan"]
    assert [(hit.ref, hit.lead.line) for hit in answer.with_leads] == [("Cart.Reflected", 9), ("Cart.Needed", 6)]
    assert refs(answer.only_tests) == ["Cart.Tested"]
    assert queries.unused(match="elsewhere").totals == {"certain": 0, "withLeads": 0, "onlyTests": 0}


def test_a_named_element_of_xaml_is_never_unused_for_certain(tmp_path):
    names = (
        'xmlns="http://schemas.microsoft.com/dotnet/2021/maui" xmlns:x="http://schemas.microsoft.com/winfx/2009/xaml"'
    )
    code = "partial class Page { static void Main() { } }"
    write(
        tmp_path,
        {"Page.xaml": f'<Grid {names} x:Class="Page">\n<VisualState x:Name="Pressed" /></Grid>', "Page.xaml.cs": code},
    )
    with Repository(tmp_path) as repo:
        repo.index()
        assert refs(Queries(repo).unused().certain) == []


def test_doubt_passes_through_the_members_of_a_type(tmp_path):
    code = """class App { static void Main() { Find("FirstJob"); Find("RunLater"); } static void Find(string name) { } }
    class FirstJob { Second second; }
    class Second { public void RunLater() => Third.Help(); }
    class Third { public static void Help() { } }"""
    write(tmp_path, {"App.cs": code})
    with Repository(tmp_path) as repo:
        repo.index()
        answer = Queries(repo).unused()
    assert (refs(answer.certain), refs(answer.with_leads)) == ([], ["FirstJob", "Second", "Third"])


def test_tests_in_a_rust_file_do_not_make_its_code_a_test(tmp_path):
    write(tmp_path, {"main.rs": "fn main() { work() }\nfn work() {}\nfn spare() {}\n#[test]\nfn works() { work() }\n"})
    with Repository(tmp_path) as repo:
        repo.index()
        answer = Queries(repo).unused()
    assert [hit.line for hit in (*answer.certain, *answer.with_leads, *answer.only_tests)] == [3]


def test_a_cycle_comes_with_the_edges_that_close_it(queries):
    namespaces, modules = queries.cycles().cycles
    assert [(step.source, step.user.ref, step.used.ref) for step in namespaces.steps] == [
        ("Shop.Ui", "Page.Open", "Cart"),
        ("Shop.Core", "Cart.Used", "Page.Show"),
    ]
    assert [step.source for step in modules.steps] == modules.parts == ["a.js", "b.js", "c.js"]
    assert queries.cycles(level="project").total == 0


def test_they_can_fail_a_job_and_print_markdown(queries, capsys):
    assert main(["unused"]) == main(["cycles", "--level", "project", "--fail-on", "any"]) == 0
    assert main(["cycles", "--fail-on", "any"]) == 3
    capsys.readouterr()
    assert main(["unused", "--fail-on", "certain", "--markdown"]) == 3
    assert "**Certain:**\n- ` Cart.Dead  Code.cs:4 `\n" in capsys.readouterr().out
