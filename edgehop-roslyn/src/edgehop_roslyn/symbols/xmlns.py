"""Which type a name in an XML namespace means."""

from collections.abc import Iterator
from typing import Final

from edgehop_roslyn.symbols.imports import ImportScope
from edgehop_roslyn.symbols.types import Definition
from edgehop_roslyn.syntax import records

_WINDOWS: Final = (
    *("System.Windows", "System.Windows.Controls", "System.Windows.Controls.Primitives", "System.Windows.Data"),
    *("System.Windows.Documents", "System.Windows.Input", "System.Windows.Media", "System.Windows.Shapes"),
    *("System.Windows.Media.Animation", "System.Windows.Navigation"),
    *("Microsoft.UI.Xaml", "Microsoft.UI.Xaml.Controls", "Microsoft.UI.Xaml.Controls.Primitives"),
    *("Microsoft.UI.Xaml.Media", "Microsoft.UI.Xaml.Shapes", "Windows.UI.Xaml", "Windows.UI.Xaml.Controls"),
)
_MAUI: Final = (
    "Microsoft.Maui.Controls",
    "Microsoft.Maui.Controls.Shapes",
    "Microsoft.Maui",
    "Microsoft.Maui.Graphics",
)
# The platforms' own mappings, as far as they matter to the types of named elements.
_PLATFORMS: Final = {
    "http://schemas.microsoft.com/winfx/2006/xaml/presentation": _WINDOWS,
    "http://schemas.microsoft.com/winfx/2006/xaml": ("System",),
    "http://schemas.microsoft.com/winfx/2009/xaml": ("System",),
    "http://schemas.microsoft.com/dotnet/2021/maui": _MAUI,
    "http://xamarin.com/schemas/2014/forms": ("Xamarin.Forms",),
    "https://github.com/avaloniaui": (
        *("Avalonia", "Avalonia.Controls", "Avalonia.Controls.Primitives", "Avalonia.Controls.Shapes"),
        *("Avalonia.Media", "Avalonia.Styling"),
    ),
}
_MAUI_GLOBAL: Final = "http://schemas.microsoft.com/dotnet/maui/global"


def is_platform(uri: str) -> bool:
    return uri in _PLATFORMS or _code_namespace(uri) == "System"


def find(imports: ImportScope, uri: str, name: str, arity: int) -> Definition | None:
    candidates = (imports.find_in(each, name, arity) for each in _namespaces(imports, uri))
    return next(filter(None, candidates), None)


def _code_namespace(uri: str) -> str | None:
    scheme, _, rest = uri.partition(":")
    return rest.partition(";")[0].strip() if scheme in ("clr-namespace", "using") else None


def _namespaces(imports: ImportScope, uri: str) -> Iterator[str]:
    if (written := _code_namespace(uri)) is not None:
        yield written
        return
    uri = uri or _MAUI_GLOBAL  # which is the default where a file declares none
    for entry in imports.universe.index.get(records.XMLNS_KEY):
        if entry.context in imports.project.visible:
            yield from (namespace for mapped, namespace in entry.value if mapped == uri)
    yield from _MAUI if uri == _MAUI_GLOBAL else _PLATFORMS.get(uri, ())
