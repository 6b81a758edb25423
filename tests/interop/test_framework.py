from msgspec import msgpack

from edgehop_roslyn import framework
from edgehop_roslyn.framework.table import Table, pack

ENUMERABLE = "System.Collections.Generic.IEnumerable`1"


def test_a_simple_name_gives_its_namespaces_and_arities():
    assert framework.types_named("Task") == (("System.Threading.Tasks", 0), ("System.Threading.Tasks", 1))
    assert framework.types_named("NoSuchType") == ()
    assert "Microsoft" in framework.namespaces()
    assert "System.String" not in framework.namespaces()


def test_a_nested_type_has_the_type_parameters_of_its_outer_type():
    assert ("Enumerator", 0) in framework.find_type("System.Collections.Generic.Dictionary`2").nested
    enumerator = framework.find_type("System.Collections.Generic.Dictionary`2+Enumerator")
    assert [parameter.name for parameter in enumerator.type_parameters] == ["TKey", "TValue"]
    (current,) = framework.members(enumerator.key, "Current")
    assert current.type == framework.Constructed("System.Collections.Generic.KeyValuePair`2", (0, 1))


def test_extension_methods_keep_type_parameters_and_tuple_names():
    assert ("System.Linq", "System.Linq.Enumerable") in framework.extensions("Zip")
    results = {member.type for member in framework.members("System.Linq.Enumerable", "Zip")}
    assert framework.Constructed(ENUMERABLE, (framework.TupleOf(("First", "Second"), (~0, ~1)),)) in results


def test_parameters_keep_how_they_are_passed():
    (method,) = framework.members("System.Collections.Generic.Dictionary`2", "TryGetValue")
    assert [(parameter.name, parameter.ref) for parameter in method.parameters] == [("key", ""), ("value", "out")]
    assert framework.find_type(ENUMERABLE).type_parameters[0].variance == "out"


def test_razor_knows_parameters_and_events():
    (value,) = framework.members("Microsoft.AspNetCore.Components.Forms.InputBase`1", "Value")
    assert value.flags & framework.PARAMETER
    assert framework.event_handlers()["onclick"] == "Microsoft.AspNetCore.Components.Web.MouseEventArgs"


def test_package_shapes_are_marked():
    assert framework.find_type("Moq.Mock`1").package == "Moq"
    assert all(member.flags & framework.PACKAGE for member in framework.members("Moq.Mock`1", "Setup"))
    assert not framework.find_type("System.String").flags & framework.PACKAGE


def test_a_table_gives_back_what_was_packed():
    values = {f"key {number} é": [number, "text"] for number in range(3000)}
    table = Table(pack(values))
    assert {key: msgpack.decode(table.get(key)) for key in values} == values
    assert table.get("absent") is None
