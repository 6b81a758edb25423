"""English names, as Rails and Laravel derive one from another. Only the regular forms, and the commonest others."""

import re

_IRREGULAR = {"person": "people", "child": "children", "man": "men", "woman": "women", "medium": "media"}
_UNCOUNTED = ("news", "series", "species", "information", "equipment")


def plural(word: str) -> str:
    if word in _IRREGULAR or word.endswith(_UNCOUNTED):
        return _IRREGULAR.get(word, word)
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    if re.search(r"(?:ss|us|alias|x|z|ch|sh)$", word):
        return word + "es"
    return word if word.endswith("s") else word + "s"


def singular(word: str) -> str:
    for one, many in _IRREGULAR.items():
        if word == many:
            return one
    if word.endswith((*_UNCOUNTED, "ss", "us")):
        return word
    if re.search(r"(?:ss|tus|bus|alias|x|ch|sh)es$", word):
        return word[:-2]
    return word[:-3] + "y" if re.search(r"[^aeiouv]ies$", word) else word.removesuffix("s")


def camel_case(path: str) -> str:
    """`admin/line_items` is `Admin.LineItems`."""
    return ".".join(part.title().replace("_", "") for part in path.strip("/").split("/"))
