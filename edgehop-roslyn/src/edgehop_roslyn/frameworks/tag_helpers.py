"""The repository's own tag helpers, and the elements that they may take."""

from edgehop import (
    BoundCall,
    BoundDeclaration,
    CallPattern,
    DeclarationPattern,
    Fragment,
    Framework,
    facts,
    lazy_pattern,
)

_WORD_START = lazy_pattern(r"(?<!^)(?:(?<=[a-zA-Z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z]))")
_REQUIRED = lazy_pattern(r"\s*\[?\s*([^\s\[\]=^$]+)[^,]*,?")


class TagHelpers(Framework):
    language = "csharp"
    calls = (CallPattern("*", "<>"),)
    declarations = (DeclarationPattern(base=("ITagHelper", "TagHelper")),)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        if not (declaration.key and declaration.project) or "abstract" in declaration.modifiers:
            return
        members = [each for each in declaration.as_type().members() if each.key and "public" in each.modifiers]
        runs = [each.key for each in members if each.key and each.name in ("Init", "Process", "ProcessAsync")]
        properties = {_attribute_name(each): each.key for each in members if each.key and each.kind == "property"}
        targets = [
            (each.argument(0, "tag").text() or "*", _REQUIRED.findall(each.assigned("Attributes").text() or ""))
            for each in declaration.attributes("HtmlTargetElement", inherited=True)
        ]
        for tag, required in targets or [(_dashed(declaration.name.removesuffix("TagHelper")), [])]:
            helper = facts.TagHelper(
                tag, declaration.project.name or "", declaration.qualified_name, required, runs, properties
            )
            out.report(declaration.key, declaration.line, helper)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        tag = call.argument(0).text() or ""
        if tag == "@view":
            for added in (call.argument(None, "helpers").text() or "").splitlines():
                pattern, _, assembly = added.strip('"').partition(",")
                if not assembly.strip().startswith("Microsoft."):
                    out.report(call.source, call.line, facts.TagHelperImport(pattern.strip(), assembly.strip()))
        elif not tag.startswith(("@", "vc:")) and (call.caller.path or "").endswith(".cshtml"):
            out.report(call.source, call.line, facts.Element(tag, (call.argument(1).text() or "").split()))


def _attribute_name(member: BoundDeclaration) -> str:
    named = (each.argument(0).text() for each in member.attributes("HtmlAttributeName"))
    return next(filter(None, named), _dashed(member.name)).lower()


def _dashed(name: str) -> str:
    return _WORD_START.sub("-", name).lower()
