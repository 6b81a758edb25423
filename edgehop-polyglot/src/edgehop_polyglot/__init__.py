"""Python, Go, Java, Rust, C, C++, Ruby, PHP, Kotlin and Swift for EdgeHop."""

from edgehop import Extractor, LazyFramework, hookimpl
from edgehop_polyglot.extractor import Guest, LanguageExtractor
from edgehop_polyglot.frameworks import FRAMEWORKS

EDGEHOP_API = 1

_C_SUFFIXES = (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".inl", ".ipp")


@hookimpl
def edgehop_extractors() -> list[Extractor]:
    return [
        LanguageExtractor("python", ".py"),
        LanguageExtractor("go", ".go"),
        LanguageExtractor("java", ".java", guest=Guest("kotlin", ".kt")),
        LanguageExtractor("rust", ".rs"),
        LanguageExtractor("c", *_C_SUFFIXES, grammars=("c", "cpp")),
        LanguageExtractor("ruby", ".rb", ".rake"),
        LanguageExtractor("php", ".php"),
        LanguageExtractor("kotlin", ".kt", guest=Guest("java", ".java")),
        LanguageExtractor("swift", ".swift"),
    ]


@hookimpl
def edgehop_frameworks() -> list[LazyFramework]:
    return FRAMEWORKS
