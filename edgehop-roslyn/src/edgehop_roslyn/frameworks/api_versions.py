"""Asp.Versioning: the versions that an action serves, and how a request says which it wants."""

from collections.abc import Sequence

from edgehop import BoundCall, BoundDeclaration, CallPattern, Fragment, Framework, Value, facts
from edgehop_roslyn.frameworks.http_client import registered_client
from edgehop_roslyn.frameworks.route_values import nearest

_SETTINGS = ("DefaultApiVersion=", "AssumeDefaultVersionWhenUnspecified=", "QueryStringApiVersionReader")


def version_of(call: BoundCall) -> str:
    """Of arguments such as `(2.0)`, `(2, 1, "beta")`, `("2.1")` or `(new ApiVersion(2))`. `{}` if it is not known."""
    given = [argument for argument in call.arguments if argument]
    if given and (made := [each for each in given[0].known_calls() if each.is_new]):
        return version_of(made[0])
    texts = [_text(argument) for argument in given]
    if len(texts) == 3 and all(map(str.isdigit, texts)):
        return "-".join(text.zfill(2) for text in texts)  # a date
    numbers = [text.rstrip("dDfF") for text in texts if text[:1].isdigit()]
    return "-".join([".".join(numbers) or "{}", *(text for text in texts[1:] if text[:1].isalpha())])


def _text(value: Value) -> str:
    texts = value.texts()
    return texts[0] if len(texts) == 1 else "{}"


def of_action(declared: list[BoundDeclaration], controller: BoundDeclaration) -> tuple[Sequence[str], bool]:
    """The versions that an action serves (none for any), and whether it names them itself."""
    if nearest([*declared, controller], "ApiVersionNeutral"):
        return (), False
    own = nearest(declared, "MapToApiVersion") + nearest(declared, "ApiVersion")
    attributes = own or controller.attributes("ApiVersion")
    return [version_of(each.as_base("ApiVersion", "MapToApiVersion") or each) for each in attributes], bool(own)


class ApiVersions(Framework):
    language = "csharp"
    calls = (CallPattern("*", ("AddApiVersion", *_SETTINGS)),)
    shapes = """
        namespace Asp.Versioning.Builder {
            public interface IVersionedEndpointRouteBuilder
                : Microsoft.AspNetCore.Routing.IEndpointRouteBuilder,
                  Microsoft.AspNetCore.Builder.IEndpointConventionBuilder { }
        }
        namespace Microsoft.AspNetCore.Builder {
            public static class IEndpointRouteBuilderExtensions {
                public static Asp.Versioning.Builder.IVersionedEndpointRouteBuilder NewVersionedApi(
                    this Microsoft.AspNetCore.Routing.IEndpointRouteBuilder builder, string name = null);
            }
        }"""

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name == "AddApiVersion":
            client, version = registered_client(call.chain()), version_of(call)
            if client and "{}" not in version:
                out.report(call.source, call.line, facts.HttpBase(client, version=version))
        elif call.name == "DefaultApiVersion=":
            if "{}" not in (version := version_of(call)):
                out.report(call.source, call.line, facts.HttpVersioning(default=version))
        elif call.is_new:
            names = [text for argument in call.arguments for item in argument.items() for text in item.texts()]
            out.report(call.source, call.line, facts.HttpVersioning(names))
        elif call.argument(0).text() == "true":
            out.report(call.source, call.line, facts.HttpVersioning(assumes_default=True))
