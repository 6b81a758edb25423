"""Splits a Razor file into markup and C#, in one pass that never steps back. Any text gives a document."""

import re
from collections import Counter

from edgehop_roslyn.razor.brackets import Brackets
from edgehop_roslyn.razor.literals import OPENING, literal_end
from edgehop_roslyn.razor.syntax import Attribute, Code, Directive, Document, Expression, Part, Repair, Tag, Template

MAX_NESTING = 150

_SHARED_DIRECTIVES = "attribute implements inherits inject namespace page"
_COMPONENT_DIRECTIVES = frozenset(f"{_SHARED_DIRECTIVES} layout preservewhitespace rendermode typeparam".split())
_VIEW_DIRECTIVES = frozenset(f"{_SHARED_DIRECTIVES} addTagHelper model removeTagHelper section tagHelperPrefix".split())
_STATEMENTS = frozenset(("if", "for", "foreach", "while", "do", "switch", "lock", "try", "using"))
_VOID = re.compile("area|base|br|col|command|embed|hr|img|input|keygen|link|meta|param|source|track|wbr")

# Whatever was left open, a block of members at the start of a line is still one.
_MEMBERS = r"\n(?=@(?:code|functions)\s*\{)"
_AT_MEMBERS = re.compile(_MEMBERS)
_NAME = r"[^\W\d]\w*"
_WORD = re.compile(_NAME)
_SPACE = re.compile(r"\s*")
_TRIVIA = re.compile(r"(?:\s+|//.*|/\*(?s:.*?)(?:\*/|\Z)|@\*(?s:.*?)(?:\*@|\Z))*+")
_IN_MARKUP = re.compile(rf"@|<(?:!--|/?!?[^\W\d])|{_MEMBERS}")
_IN_LINE = re.compile(r"@|\n")
_IN_SCRIPT = re.compile(r"@|(?=</script\b)", re.IGNORECASE)
_IN_SECTION = re.compile(r"[@{}]")
_IN_COMMENT = re.compile(r"@|-->")
_IN_VALUE = {quote: re.compile(rf"@|{quote}|(?={_MEMBERS})") for quote in "\"'"} | {"": re.compile(r"@|(?=[\s>]|/>)")}
_TAG_NAME = re.compile(r"[^\s<>/@=\"']*")
_TAG_END = re.compile(r"\s*>?")
_IN_TAG = re.compile(
    rf"(?=\s*?{_MEMBERS})"
    r"""|\s*+(?:(?P<end>/?>)|(?P<name>@?[^\s<>/@="'(*{]++)(?:\s*+=\s*+(?P<quote>["']?))?|(?=<)|\Z|(?P<stray>.))"""
)
_IN_CODE = re.compile(rf"{OPENING}|\$+|[(){{}}\[\];:@]|//.*|/\*|{_MEMBERS}|^[ \t]*#.*|\bswitch\s*\{{", re.MULTILINE)
_STATEMENT_START = re.compile(
    r"(?:\s+|//.*|/\*(?s:.*?)(?:\*/|\Z)|#.*|(?:else|do)\b)*+"
    r"(?:(?P<markup><[!/]?[^\W\d]|<!--|@(?![\"$<]))|(?P<label>case|default)\b|(?P<header>if|for|foreach|while|using|lock)\s*(?=\())?"
)
_EXPRESSION_STEP = re.compile(rf"!?\??(?:\.{_NAME}|(?=\[))|!?(?=\()")
_AWAITED = re.compile(rf"[ \t]+(?:{_NAME}|(?=\())")
_CONTINUATIONS = {"if": re.compile(r"else\b"), "try": re.compile(r"(?:catch|finally)\b"), "do": re.compile(r"while\b")}
_DIRECTIVE_VALUE = re.compile(r"""[ \t]*((?:"[^"\n]*"|[^\n;@/<]|@(?!\*)|/(?![/*])|<(?![!/]))*+)""")


class _TooDeep(Exception):
    pass


def scan(text: str, is_component: bool) -> Document:
    scanner = _Scanner(text, is_component)
    try:
        scanner.markup(scanner.document.markup)
    except _TooDeep:
        scanner.document.problem = f"its markup or code nests more than {MAX_NESTING} deep"
    return scanner.document


class _OpenTags:
    """The elements of one block of markup that have not ended yet."""

    def __init__(self, out: list[Part]) -> None:
        self.out = out  # where content goes
        self.components = 0
        self.stack: list[tuple[Tag, list[Part]]] = []
        self._counts: Counter[str] = Counter()

    def open(self, tag: Tag) -> None:
        self.stack.append((tag, self.out))
        self._counts[tag.name.lower()] += 1
        if tag.may_be_component:
            self.out = tag.children
            self.components += 1

    def close(self, name: str, start: int) -> None:
        """End the nearest element of that name, and all that were left open in it."""
        while self._counts[name.lower()]:
            tag, self.out = self.stack.pop()
            self._counts[tag.name.lower()] -= 1
            self.components -= tag.may_be_component
            if tag.name.lower() == name.lower():
                tag.closing = start if tag.name == name else None
                return


class _Scanner:
    def __init__(self, text: str, is_component: bool) -> None:
        self.text, self.at = text, 0
        self.document = Document()
        self._is_component = is_component
        self._directives = _COMPONENT_DIRECTIVES if is_component else _VIEW_DIRECTIVES
        self._depth = 0
        self._expression_end = 0  # of the latest implicit expression, whose last letter begins no e-mail address

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        """Step over a pattern that always matches."""
        match = pattern.match(self.text, self.at)
        assert match
        self.at = match.end()
        return match

    def _next(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.search(self.text, self.at)
        self.at = match.end() if match else len(self.text)
        return match

    def _skip_past(self, closer: str) -> None:
        end = self.text.find(closer, self.at)
        self.at = len(self.text) if end < 0 else end + len(closer)

    def _descend(self, levels: int) -> None:
        self._depth += levels
        if self._depth > MAX_NESTING:
            raise _TooDeep

    def _unclosed(self, what: str, start: int) -> None:
        if not self.document.problem:
            line = self.text.count("\n", 0, start) + 1
            self.document.problem = f"{what} on line {line} is not closed"

    # Markup

    def markup(self, out: list[Part], one_element: bool = False) -> None:
        tags, start, depth = _OpenTags(out), self.at, self._depth
        while token := self._next(_IN_MARKUP):
            self._depth = depth
            self._descend(1 + tags.components)
            if token[0] == "@":
                self._transition(tags.out)
            elif token[0] == "<!--":
                self._text(_IN_COMMENT, [] if self._is_component else tags.out)  # a component drops its comments
            elif token[0].startswith("</"):
                self.at = token.start() + 2
                tags.close(self._take(_TAG_NAME)[0], token.start() + 2)
                self._take(_TAG_END)
            elif token[0] != "\n":
                self.at = token.start() + 1
                self._start_tag(tags)
            elif one_element:
                self.at = token.start()
                break
            if one_element and not tags.stack:
                break
        if one_element and tags.stack:
            self._unclosed("the element", start)
        self._depth = depth

    def _text(self, stops: re.Pattern[str], out: list[Part]) -> int:
        """Read text that holds code but no tags, and say where it ends."""
        while token := self._next(stops):
            if token[0] != "@":
                return token.start()
            self._transition(out)
        return self.at

    def _line(self, out: list[Part]) -> None:
        self.at = self._text(_IN_LINE, out)

    def _start_tag(self, tags: _OpenTags) -> None:
        start, name = self.at, self._take(_TAG_NAME)[0]
        is_void = _VOID.fullmatch(name.lower() if name.isupper() else name) or name.lower() == "!doctype"
        may_be_component = self._is_component and not is_void and (name[0].isupper() or name[0] == "_" or "." in name)
        tag = Tag(name, start, [], may_be_component, bool(tags.stack) and not tags.stack[-1][0].may_be_component)
        tags.out.append(tag)
        while True:
            token = self._take(_IN_TAG)
            if token["stray"] == "@" or (token["name"] and token["name"][0] == "@" and not self._is_component):
                self.at = token.start("stray" if token["stray"] else "name") + 1
                self._transition(tags.out)
            elif token["name"]:
                tag.attributes.append(self._attribute(token))
            elif not token["stray"]:
                break
        if token["end"] != "/>" and not is_void:
            tags.open(tag)
            if name.lower() == "script" and not may_be_component:
                self._text(_IN_SCRIPT, tags.out)

    def _attribute(self, token: re.Match[str]) -> Attribute:
        attribute = Attribute(token["name"], token.start("name"), None, [])
        if token["quote"] is not None:
            attribute.value = (self.at, self._text(_IN_VALUE[token["quote"]], attribute.parts))
        return attribute

    # From markup to code

    def _transition(self, out: list[Part], in_code: bool = False) -> None:
        """Read what follows an `@`."""
        text, start = self.text, self.at - 1
        following = text[self.at : self.at + 1]
        if following == "@":
            self.at += 1
        elif following == "*":
            self.at += 1
            self._skip_past("*@")
        elif following == "{":
            self.at += 1
            self._code(out, self.at, "block")
        elif following == "(":
            parts: list[Part] = []
            self.at += 1
            if self._code(parts, start + 1, "brackets"):
                out.append(Expression(start, self.at, parts))
        elif word := _WORD.match(text, self.at):
            is_email = start > self._expression_end and text[start - 1].isalnum() and following.isalnum()
            if not is_email or in_code:
                self.at = word.end()
                self._keyword(word[0], start, out, in_code)

    def _keyword(self, word: str, start: int, out: list[Part], in_code: bool) -> None:
        text, following = self.text, _SPACE.match(self.text, self.at)
        next_at = following.end() if following else self.at
        holds_members = word == "functions" or (word == "code" and self._is_component)
        if word == "using":
            is_directive = not in_code and not text.startswith("(", next_at)
        else:
            is_spaced = text[self.at : self.at + 1] in ' \t\n"['
            is_directive = word in self._directives and is_spaced and self._starts_line(start)
        if holds_members and text.startswith("{", next_at):
            self.at = next_at + 1
            self._code(self.document.members, self.at, "block")
        elif is_directive and word == "section":
            if in_code:  # elsewhere its braces can pass for text
                self._section(out)
        elif is_directive:
            self._directive(word)
        elif word in _STATEMENTS:
            self._statement(word, start + 1, out)
        else:
            self._implicit_expression(word, start, out)

    def _starts_line(self, at: int) -> bool:
        while at and self.text[at - 1] in " \t\ufeff":
            at -= 1
        return not at or self.text[at - 1] == "\n" or self.text.endswith("*@", 0, at)

    def _directive(self, name: str) -> None:
        if name == "attribute" and self.text.startswith("[", start := self._take(_SPACE).end()):
            self.at += 1
            self._code([], start, "brackets")
        else:
            start = self._take(_DIRECTIVE_VALUE).start(1)
        self.document.directives.append(Directive(name, start, self.text[start : self.at].rstrip()))

    def _section(self, out: list[Part]) -> None:
        """Read `Name { markup }`, whose text balances its braces."""
        depth = 0
        self._descend(1)
        while self._text(_IN_SECTION, out) < len(self.text):
            depth += 1 if self.text[self.at - 1] == "{" else -1
            if depth <= 0:
                break
        self._depth -= 1

    def _implicit_expression(self, word: str, start: int, out: list[Part]) -> None:
        text, parts, copied = self.text, list[Part](), start + 1
        if word == "await" and (awaited := _AWAITED.match(text, self.at)):
            self.at = awaited.end()
        while step := _EXPRESSION_STEP.match(text, self.at):
            self.at = step.end()
            if "." not in step[0]:
                self.at += 1
                if not self._code(parts, copied, "brackets"):
                    return
                copied = self.at
        if copied < self.at:
            parts.append(Code(copied, self.at))
        out.append(Expression(start, self.at, parts))
        self._expression_end = self.at

    def _statement(self, keyword: str, start: int, out: list[Part]) -> None:
        continuation = _CONTINUATIONS.get(keyword)
        self.at = start
        self._code(out, start, "statement")
        while continuation:
            end = self.at
            word = continuation.match(self.text, self._take(_TRIVIA).end())
            if not word:
                self.at = end
                return
            self._code(out, word.start(), "statement")
            if keyword == "do":
                return

    # Code

    def _code(self, out: list[Part], copied: int, kind: str) -> bool:
        """Read C# to the end of a `statement`, or of the `block` or the `brackets` just opened; say if that came.

        The code from `copied` on goes to `out`, a block's own braces aside, and so does the markup within it.
        """
        text, start = self.text, self.at
        brackets = Brackets()
        if kind != "statement":
            brackets.open(text[start - 1], is_block=kind == "block")
        at_statement, opening = kind != "brackets", None  # how the current statement began
        self._descend(1)

        def flush(end: int, missing: str = "") -> None:
            if copied < end:
                out.append(Code(copied, end))
            if missing:
                out.append(Repair(end, missing))
                self._unclosed("the code", start)

        is_closed = True
        while True:
            if at_statement:
                found = self._take(_STATEMENT_START)
                opening, at, at_statement = found.lastgroup, found.start("markup"), False
                if opening == "markup" and _AT_MEMBERS.match(text, at - 1):
                    self.at = at - 1
                elif opening == "markup":
                    flush(at)
                    self._markup_in_code(out, at)
                    copied, at_statement = self.at, True
                    if brackets.depth or text.startswith("@*", at):
                        continue
                    break
            token = self._next(_IN_CODE)
            written = token[0] if token else ""
            if not token or written == "\n" or (written == "}" and not brackets.braces):
                self.at, is_closed = token.start() if token else self.at, False
                flush(self.at, brackets.close_all(keep=kind == "block"))
                self._unclosed("the code", start)
                break
            if written == "@":
                if text.startswith(("*", "<", ":"), self.at):
                    flush(token.start())
                    self._template_or_comment(out)
                    copied = self.at
            elif written in ("(", "[", "{") or written.startswith("switch"):
                at_statement = written == "{" and not brackets.in_expression
                brackets.open(written[-1], is_block=at_statement)
            elif written in (")", "]", "}", ";"):
                ends_statement = written in "};" and not brackets.in_expression
                if missing := brackets.close(written):
                    flush(token.start(), missing)
                    copied = token.start()
                if not brackets.depth and (kind != "statement" or ends_statement):
                    flush(token.start() if kind == "block" else self.at)
                    break
                at_statement = not brackets.in_expression and (ends_statement or opening == "header")
            elif written == ":":
                at_statement = opening == "label" and not brackets.in_expression
            elif written == "/*":
                self._skip_past("*/")
            elif written[-1] in "\"'" and written.lstrip()[0] not in "/#":
                self.at = literal_end(text, token.start(), self.at)
        self._depth -= 1
        return is_closed

    def _markup_in_code(self, out: list[Part], start: int) -> None:
        """Read the element, the `@:` line or the `@` construct that stands in place of a statement."""
        if self.text.startswith("@:", start):
            self.at = start + 2
            self._line(out)
        elif self.text[start] == "<":
            self.at = start
            self._element(out)
        else:
            self.at = start + 1
            self._transition(out, in_code=True)

    def _template_or_comment(self, out: list[Part]) -> None:
        if self.text[self.at] == "*":
            self._transition(out)
            return
        template = Template(self.at - 1, [])
        out.append(template)
        if self.text[self.at] == ":":
            self.at += 1
            self._line(template.children)
        else:
            self._element(template.children)

    def _element(self, out: list[Part]) -> None:
        if _IN_MARKUP.match(self.text, self.at):
            self.markup(out, one_element=True)
