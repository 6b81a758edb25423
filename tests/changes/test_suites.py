"""Tests that reach a symbol only through what their framework runs for them. Each case has tests that do not."""

import pytest

from edgehop import Queries, Repository
from toy import write

SEEDS = "abcdefghijk"
FILES = {
    "src/Seed.cs": "public static class Seed {"
    + "".join(f" public static int {n.upper()}() => 1;" for n in SEEDS)
    + "}",
    "tests/Hooks.cs": """
namespace Hooks;
public abstract class Base { [SetUp] public void Before() => Seed.A(); [Test] public void Inherited() { } }
public class Derived : Base { int count = Seed.B(); [Test] public void Own() { } }
public class Sibling : Base { [Test] public void Other() { } }
public class Ms { [TestInitialize] public void Start() => Seed.C(); [TestMethod] public void Runs() { } }
public class Tu { [Before(Test)] public void Start() => Seed.D(); [Test] public void Goes() { } }
public class Quiet { void Helper() => Seed.E(); [Fact] public void Idles() { } }
""",
    "tests/Fixtures.cs": """
using Xunit;
namespace Fixtures;
public class Db : IAsyncLifetime { public void InitializeAsync() => Seed.F(); }
public class Reads : IClassFixture<Db> { [Fact] public void Row() { } }
public class Bus { public Bus() => Seed.G(); }
[CollectionDefinition("bus")] public class Buses : ICollectionFixture<Bus> { }
[Collection("bus")] public class Sends { [Fact] public void Message() { } }
[Collection("other")] public class Waits { [Fact] public void Nothing() { } }
public class Rows { public object GetEnumerator() => Seed.H(); }
public static class Far { public static object Cases() => Seed.I(); }
public class Data
{
    static object Near() => Seed.J();
    [Theory, ClassData(typeof(Rows))] public void ByClass(int n) { }
    [TestCaseSource(typeof(Far), "Cases")] public void ByName(int n) { }
    [TestMethod, DynamicData("Near")] public void ByString(int n) { }
}
""",
    "tests/Wide.cs": """
namespace Wide;
[SetUpFixture] public class Once { [OneTimeSetUp] public void Start() => Seed.K(); }
public class Inside { [Test] public void Any() { } }
""",
    "app/seed.py": "".join(f"def py_{n}(): ...\n" for n in SEEDS),
    "tests/unit/conftest.py": """
import pytest
from app.seed import py_a, py_b, py_c
@pytest.fixture(autouse=True)
def clean(): py_a()
@pytest.fixture
def engine(): py_b()
@pytest.fixture
def session(engine): ...
@pytest.fixture(name="mail")
def make_mail(): py_c()
""",
    "tests/unit/test_db.py": """
import pytest
def test_session(session): ...
@pytest.mark.usefixtures("mail")
def test_mail(): ...
""",
    "tests/test_far.py": """
import unittest
from app.seed import py_d, py_e
def test_elsewhere(engine): ...
class Base(unittest.TestCase):
    def setUp(self): py_d()
class Cart(Base):
    def test_adds(self): ...
""",
    "tests/test_module.py": "from app.seed import py_e\ndef setup_module(): py_e()\ndef test_one(): ...\n",
    "go.mod": "module shop\n",
    "db/db.go": "package db\nfunc Open() {}\n",
    "db/main_test.go": 'package db\nimport "testing"\nfunc TestMain(m *testing.M) { Open() }\n',
    "db/db_test.go": 'package db\nimport "testing"\nfunc TestReads(t *testing.T) {}\n',
    "ui/ui_test.go": 'package ui\nimport "testing"\nfunc TestShows(t *testing.T) {}\n',
    "src/main/java/Sow.java": "class Sow { static int a() { return 1; } static int b() { return 1; } }",
    "src/test/java/SowTest.java": """
class SowTest {
    @BeforeEach void start() { Sow.a(); }
    static int sizes() { return Sow.b(); }
    @ParameterizedTest @MethodSource void sizes(int n) { }
    @Nested class Inner { @Test void grows() { } }
}
""",
    "web/seed.ts": "export function tsA() {}\nexport function tsB() {}\nexport function tsC() {}\n",
    "web/vitest.config.ts": 'export default { test: { setupFiles: ["./setup.ts"] } };\n',
    "web/setup.ts": 'import { tsA } from "./seed";\nbeforeEach(() => tsA());\n',
    "web/test/hooks.ts": 'import { tsB } from "../seed";\nbeforeAll(() => tsB());\n',
    "web/a.test.ts": 'import "./test/hooks";\nit("a", () => {});\n',
    "web/b.test.ts": 'import { tsC } from "./seed";\nbeforeEach(() => tsC());\nit("b", () => {});\n',
    "other/c.test.ts": 'it("c", () => {});\n',
}


@pytest.fixture(scope="module")
def queries(tmp_path_factory):
    root = tmp_path_factory.mktemp("suites")
    write(root, FILES)
    repo = Repository(root)
    repo.index(jobs=1)
    return Queries(repo, refresh=False)


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("Seed.A", "Inherited Other Own"),
        ("Seed.B", "Inherited Own"),
        ("Seed.C", "Runs"),
        ("Seed.D", "Goes"),
        ("Seed.E", ""),
        ("Seed.F", "Row"),
        ("Seed.G", "Message"),
        ("Seed.H", "ByClass"),
        ("Seed.I", "ByName"),
        ("Seed.J", "ByString"),
        ("Seed.K", "Any"),
        ("py_a", "test_mail test_session"),
        ("py_b", "test_session"),
        ("py_c", "test_mail"),
        ("py_d", "test_adds"),
        ("py_e", "test_one"),
        ("Open", "TestReads"),
        ("Sow.a", "grows sizes"),
        ("Sow.b", "sizes"),
        ("tsA", "a.test.ts b.test.ts"),
        ("tsB", "a.test.ts"),
        ("tsC", "b.test.ts"),
    ],
)
def test_impact_selects_just_the_tests_that_run_it(queries, symbol, expected):
    answer = queries.impact(symbol)
    assert answer.symbol
    with queries.repo.view(refresh=False) as view:
        tests = view.graph.nodes([hit.id for hit in answer.tests]).values()
    assert sorted(test.simple_name for test in tests) == expected.split()
