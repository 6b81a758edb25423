"""The class of a `.resx` file: a static property for each resource."""

from xml.parsers import expat

from edgehop_roslyn.generators.names import Lines, identifier


def translate(text: str, namespace: str, class_name: str) -> tuple[str, str | None]:
    """The C# text, and why it is incomplete, if it is."""
    out, parser, problem = Lines(), expat.ParserCreate(), None

    def start(tag: str, attributes: dict[str, str]) -> None:
        name = attributes.get("name", "")
        if tag == "data" and name and not name.startswith(("$", ">>")):  # those are a designer's own
            kind = "object" if "type" in attributes or "mimetype" in attributes else "string"
            out.add(parser.CurrentLineNumber, f"public static {kind} {identifier(name)} {{ get; }}")

    def refuse_entity(*_: object) -> None:
        raise ValueError("it declares entities")

    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse_entity
    out.add(1, f"namespace {namespace};" if namespace else "")
    out.add(1, f"public partial class {class_name} {{")
    out.add(1, "public static global::System.Resources.ResourceManager ResourceManager { get; }")
    out.add(1, "public static global::System.Globalization.CultureInfo Culture { get; set; }")
    try:
        parser.Parse(text, True)
    except (expat.ExpatError, ValueError) as error:
        problem = f"it is not valid XML ({error})"
    out.add(parser.CurrentLineNumber, "}")
    return out.text(), problem
