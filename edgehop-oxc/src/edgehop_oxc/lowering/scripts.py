"""Finds the scripts in a file: the file itself, or the `<script>` elements of a page or a component."""

import re
from typing import NamedTuple

from edgehop import lazy_pattern
from edgehop_oxc.lowering import razor
from edgehop_oxc.lowering.parsing import JAVASCRIPT, TSX, TYPESCRIPT, blank
from edgehop_oxc.project.paths import COMPONENTS, PAGES, RAZOR, may_be_template

_OPENING = lazy_pattern(rb"""<!--|@\*|<script(?=[\s>])((?:[^<>"']|"[^"]{0,2000}"|'[^']{0,2000}')*+)>""", re.IGNORECASE)
_CLOSING = lazy_pattern(rb"</script\s*>", re.IGNORECASE)
_ATTRIBUTE = lazy_pattern(rb"""(?<![\w-])(type|lang)\s*=\s*["']?([^"'\s>]*)""", re.IGNORECASE)
_SCRIPT_TYPE = lazy_pattern(rb"|module|(text|application)/((java|ecma|type)script|babel|jsx)")


class Code(NamedTuple):
    """The source of one script."""

    label: str  # the path, with `#0`, `#1` for inline scripts
    source: bytes  # offsets are those of the whole file
    dialect: str
    start: int
    end: int
    is_module: bool = False  # whatever its statements say
    is_component: bool = False
    is_page: bool = False  # it is a page's markup, and holds no code


def find_scripts(path: str, source: bytes) -> list[Code]:
    name = path.lower()
    if not name.endswith(PAGES + COMPONENTS):
        dialect = TSX if name.endswith(".tsx") else TYPESCRIPT if name.endswith("ts") else JAVASCRIPT
        return [Code(path, source, dialect, 0, len(source), name.endswith((".mjs", ".mts", ".cjs", ".cts")))]
    is_razor = name.endswith(RAZOR)
    elements = _script_elements(source, is_razor)
    if name.endswith(COMPONENTS):
        return [_component(path, source, elements)]
    if not elements and may_be_template(path, source):
        return [Code(path, b"", TYPESCRIPT, 0, len(source), is_module=True, is_component=True)]
    scripts = []
    for number, (start, end, attributes) in enumerate(elements):
        code = source[start:end]
        if is_razor:
            code = razor.mask(code)
        is_module = attributes.get(b"type") == b"module"
        scripts.append(Code(f"{path}#{number}", b" " * start + code, _dialect(attributes), start, end, is_module))
    if not is_razor:
        scripts.append(Code(path, b"", JAVASCRIPT, 0, len(source), is_module=True, is_page=True))
    return scripts


_Element = tuple[int, int, dict[bytes, bytes]]


def _script_elements(source: bytes, is_razor: bool) -> list[_Element]:
    """The extent and attributes of each script that holds code, outside comments."""
    elements, position = [], 0
    while opening := _OPENING.search(source, position):
        position = opening.end()
        if opening[1] is None:
            if opening[0] == b"<!--" or is_razor:
                position = source.find(b"-->" if opening[0] == b"<!--" else b"*@", position)
                if position < 0:
                    break
        elif not opening[1].endswith(b"/"):
            closing = _CLOSING.search(source, position)
            if closing is None:
                break
            attributes = dict(_ATTRIBUTE.findall(opening[1].lower()))
            if _SCRIPT_TYPE.fullmatch(attributes.get(b"type", b"")) and source[position : closing.start()].strip():
                elements.append((position, closing.start(), attributes))
            position = closing.end()
    return elements


def _component(path: str, source: bytes, elements: list[_Element]) -> Code:
    """A component's scripts share one scope, and so are one module."""
    code = bytearray(blank(source))
    for start, end, _ in elements:
        code[start - 1 : end] = b";" + source[start:end]
    dialect = max((_dialect(attributes) for _, _, attributes in elements), default=JAVASCRIPT)
    return Code(f"{path}#0", bytes(code), dialect, 0, len(source), is_module=True, is_component=True)


def _dialect(attributes: dict[bytes, bytes]) -> str:
    language = attributes.get(b"lang") or attributes.get(b"type", b"")
    return TSX if language == b"tsx" else TYPESCRIPT if language.endswith((b"ts", b"typescript")) else JAVASCRIPT
