"""RENDERS from a view to the tag helpers that take its elements, and USES to the properties that these set."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

from edgehop import Fact, Fragment, facts


def link_tag_helpers(by_kind: Mapping[str, list[Fact]], out: Fragment) -> None:
    helpers = [(fact.node, fact.read(facts.TagHelper)) for fact in by_kind["http.tag_helper"]]
    visible: dict[str, dict[str, list[tuple[str, facts.TagHelper]]]] = defaultdict(lambda: defaultdict(list))
    for fact in by_kind["http.tag_helper_import"]:
        added = fact.read(facts.TagHelperImport)
        for key, helper in helpers:
            if helper.assembly == added.assembly and fnmatchcase(helper.name, added.pattern):
                visible[fact.path][helper.tag.lower()].append((key, helper))
    for fact in by_kind["http.element"]:
        by_tag, attributes = visible[fact.path], [name.lower() for name in fact.details.get("attributes", ())]
        for key, helper in (*by_tag[fact.details["tag"].lower()], *by_tag["*"]):
            if _has_all(attributes, helper.required):
                for target in (key, *helper.methods):
                    out.edge("RENDERS", fact.node, target, fact.line, "inferred", "name", source_doc=fact.path)
                for target in filter(None, map(helper.properties.get, attributes)):
                    out.edge(
                        "USES", fact.node, target, fact.line, "inferred", "name", source_doc=fact.path, access="write"
                    )


def _has_all(attributes: list[str], required: Iterable[str]) -> bool:
    return all(any(fnmatchcase(name, wanted.lower()) for name in attributes) for wanted in required)
