"""C# and Razor for EdgeHop, bound as the compiler binds them, with no .NET SDK."""

from edgehop import Extractor, LazyFramework, hookimpl
from edgehop_roslyn.extractor import RoslynExtractor
from edgehop_roslyn.frameworks import FRAMEWORKS

EDGEHOP_API = 1


@hookimpl
def edgehop_extractors() -> list[Extractor]:
    return [RoslynExtractor()]


@hookimpl
def edgehop_frameworks() -> list[LazyFramework]:
    return FRAMEWORKS
