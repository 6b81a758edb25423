"""What each test framework runs of its own accord, and for which tests. To add a framework, add its names."""

import re
from functools import cache
from typing import Final, Literal

from msgspec import Struct

from edgehop.details import Attribute
from edgehop.model import Node

Scope = Literal["class", "file", "folder", "assembly"]


class Hook(Struct, frozen=True):
    """Members that a runner calls around each test of a scope, known by an attribute or by their name."""

    languages: tuple[str, ...]
    scope: Scope
    attributes: str = ""  # with spaces between
    names: str = ""  # a regular expression


_JVM: Final = ("java", "kotlin")
_HOOKS: Final = (
    # NUnit, MSTest, TUnit, and then xUnit's interfaces
    Hook(("csharp",), "assembly", "AssemblyInitialize AssemblyCleanup GlobalTestInitialize GlobalTestCleanup"),
    Hook(("csharp",), "assembly", "BeforeEvery AfterEvery ModuleInitializer"),
    Hook(("csharp",), "class", "SetUp TearDown OneTimeSetUp OneTimeTearDown TestFixtureSetUp TestFixtureTearDown"),
    Hook(("csharp",), "class", "Datapoint Datapoints DatapointSource"),
    Hook(("csharp",), "class", "TestInitialize TestCleanup ClassInitialize ClassCleanup"),
    Hook(("csharp",), "class", "Before After"),
    Hook(("csharp",), "class", names=r"(.*\.)?(InitializeAsync|Dispose|DisposeAsync)"),
    # JUnit 3 to 5, TestNG and Spring
    Hook(_JVM, "assembly", "BeforeSuite AfterSuite"),
    Hook(_JVM, "class", "BeforeEach AfterEach BeforeAll AfterAll Before After BeforeClass AfterClass Rule ClassRule"),
    Hook(_JVM, "class", "BeforeMethod AfterMethod BeforeTest AfterTest Parameters DataPoint DataPoints Factory"),
    Hook(_JVM, "class", "DynamicPropertySource", names="setUp|tearDown"),
    # unittest, Django and pytest
    Hook(("python",), "class", names=r"(async)?([sS]etUp|[tT]earDown)(Class|TestData)?"),
    Hook(("python",), "class", names=r"(setup|teardown)(_method|_class)?|pytest_generate_tests"),
    Hook(("python",), "file", names=r"(setUp|tearDown)Module|(setup|teardown)(_module|_function)?|load_tests"),
    Hook(("python",), "file", names=r"pytest_\w+"),
    # go test and testify
    Hook(("go",), "folder", names="TestMain"),
    Hook(("go",), "class", names=r"(Setup|TearDown)(Suite|Test|SubTest)|(Before|After)Test"),
    # PHPUnit, XCTest, Minitest and GoogleTest
    Hook(("php",), "class", "Before After BeforeClass AfterClass", names=r"(setUp|tearDown)(BeforeClass|AfterClass)?"),
    Hook(("swift",), "class", names=r"(setUp|tearDown)(WithError)?"),
    Hook(("ruby",), "class", names="setup|teardown"),
    Hook(("cpp",), "class", names=r"(SetUp|TearDown)(TestSuite|TestCase)?"),
)
_TUNIT_WIDE_HOOKS: Final = ("Assembly", "TestSession", "TestDiscovery")  # as in [Before(Assembly)]

# The attributes whose arguments name a member that gives a test its data.
DATA_SOURCES: Final = frozenset(
    """MemberData TestCaseSource TestFixtureSource ValueSource DynamicData MethodDataSource MatrixMethod
    InstanceMethodDataSource MethodSource FieldSource Test DataProvider""".split()  # noqa: SIM905
)


def scope_of(member: Node, *, in_type: bool) -> Scope | None:
    """The tests that a runner calls a member for, if it is a hook."""
    attributes = member.attributes
    words = (word for each in attributes if each.name in ("Before", "After") for word in words_in(each))
    if any(word.endswith(_TUNIT_WIDE_HOOKS) for word in words):
        return "assembly"
    attribute_names = {each.name for each in attributes}
    for scope, markers, names in _hooks_of(member.language, in_type):
        if not markers.isdisjoint(attribute_names) or names.fullmatch(member.simple_name):
            return scope
    return None


@cache
def _hooks_of(language: str | None, in_type: bool) -> list[tuple[Scope, set[str], re.Pattern[str]]]:
    hooks = (hook for hook in _HOOKS if language in hook.languages and (in_type or hook.scope != "class"))
    return [(hook.scope, set(hook.attributes.split()), re.compile(hook.names)) for hook in hooks]


def attributes_named(node: Node, *names: str) -> list[Attribute]:
    return [attribute for attribute in node.attributes if attribute.name in names]


def words_in(attribute: Attribute) -> list[str]:
    """Its arguments that are strings, types or enum members."""
    words: list[str] = []
    for argument in (*attribute.arguments, *attribute.named.values()):
        items = argument if isinstance(argument, list | tuple) else [argument]
        words += [item for item in items if isinstance(item, str)]
    return words
