"""What a file's name tells of whether it can refer to code."""

import posixpath
from typing import Final

from edgehop.text import legible


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PROSE: Final = _set(".md .markdown .rst .adoc .rtf .po .pot .xlf .xliff .srt .vtt .log .patch .diff")
_NOT_CODE: Final = _set(
    """.png .jpg .jpeg .gif .webp .avif .bmp .ico .icns .cur .svg .psd .tif .tiff .pdf .doc .docx .xls .xlsx .ppt .pptx
    .ttf .otf .woff .woff2 .eot .mp3 .mp4 .mkv .mov .avi .webm .wav .ogg .flac .zip .gz .tgz .tar .bz2 .xz .7z .jar
    .nupkg .dll .exe .pdb .so .dylib .a .o .lib .class .pyc .wasm .bin .db .sqlite .parquet .onnx .pfx .snk .pem .crt
    .cer .key .css .scss .sass .less .map .lock .sum .sln .slnx .slnf .dotsettings .ruleset"""
)
_ABOUT_THE_REPOSITORY: Final = _set(
    """license licence copying notice authors contributors changelog changes readme codeowners package-lock.json
    packages.lock.json pnpm-lock.yaml .gitignore .gitattributes .gitmodules .dockerignore .editorconfig .edgehopignore
    .mailmap"""
)
_MARKUP: Final = (".html", ".htm", ".vue", ".svelte", ".razor", ".cshtml")


def kind_of(path: str) -> str:
    """Its suffix, or the whole name of one such as `Dockerfile`."""
    name = posixpath.basename(path)
    return posixpath.splitext(name)[1].lower() or name


def may_name_symbols(path: str) -> bool:
    """False for prose, media, style sheets and a tool's own records."""
    name, kind = posixpath.basename(path).lower(), kind_of(path)
    is_about_repository = name.removesuffix(".txt") in _ABOUT_THE_REPOSITORY
    return not (is_about_repository or kind in _PROSE or kind in _NOT_CODE) and legible(path) == path


def is_markup(path: str) -> bool:
    """Whether it is a page or template, of which an extractor may read only the code."""
    return path.lower().endswith(_MARKUP)
