"""What Java and Kotlin have in common."""

TESTS = frozenset(("Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"))
UNNAMED_USES = (
    "toString|equals|hashCode|finalize|clone|serialVersionUID|(?:read|write)Object|readObjectNoData|readResolve"
    "|writeReplace"
)


def file_key(path: str) -> str:
    return f"Namespace:{'kotlin' if path.lower().endswith('.kt') else 'java'}|{path}"


def split_import(dotted: str, is_wildcard: bool) -> tuple[str, ...]:
    """The package, as far as its spelling tells, then the names within it."""
    names = dotted.split(".")
    count = next((place for place, name in enumerate(names) if name[:1].isupper()), len(names) - (not is_wildcard))
    return ".".join(names[:count]), *names[count:]
