"""What Spring Data's repositories give. A query that a repository declares itself has its own result type."""

from typing import NamedTuple

from edgehop import Framework


class _Interface(NamedTuple):
    package: str
    name: str
    variables: str
    bases: str = ""
    results: tuple[tuple[str, str], ...] = ()  # the names of methods, and their result


def _crud(many: str) -> tuple[tuple[str, str], ...]:
    return ("save", "T"), ("findById", "Optional<T>"), ("findAll findAllById saveAll", f"{many}<T>")


_DATA = "org.springframework.data"
_PAGE = f"{_DATA}.domain.Page<T>"
_LISTS = f"{_DATA}.repository.ListCrudRepository<T, ID>"
_INTERFACES = (
    _Interface(f"{_DATA}.domain", "Slice", "T", "Iterable<T>", (
        ("getContent toList", "List<T>"), ("stream get", "Stream<T>"),
    )),
    _Interface(f"{_DATA}.domain", "Page", "T", f"{_DATA}.domain.Slice<T>"),
    _Interface(f"{_DATA}.repository", "CrudRepository", "T, ID", "", _crud("Iterable")),
    _Interface(f"{_DATA}.repository", "ListCrudRepository", "T, ID", "", _crud("List")),
    _Interface(f"{_DATA}.repository", "PagingAndSortingRepository", "T, ID", "", _crud("Iterable")),
    _Interface(f"{_DATA}.jpa.repository", "JpaRepository", "T, ID", _LISTS, (
        ("saveAndFlush getOne getById getReferenceById", "T"), ("saveAllAndFlush", "List<T>"),
    )),
    _Interface(f"{_DATA}.jpa.repository", "JpaSpecificationExecutor", "T", "", (("findOne", "Optional<T>"),)),
    _Interface(f"{_DATA}.mongodb.repository", "MongoRepository", "T, ID", _LISTS, (("insert", "T"),)),
)  # fmt: skip


def _methods(interface: _Interface) -> list[tuple[str, str]]:
    return [(name, result) for names, result in interface.results for name in names.split()]


def _java(interface: _Interface) -> str:
    members = [f"{result} {name}();" for name, result in _methods(interface)]
    if ("findAll", "List<T>") in _methods(interface) or interface.name.startswith("Paging"):
        members.append(f"{_PAGE} findAll(Pageable page);")  # given a `Sort` it is a list, of the same elements
    if interface.name == "Slice":
        members.append(f"<U> {_DATA}.domain.Page<U> map(Function<T, U> converter);")
    bases = interface.bases and f" extends {interface.bases}"
    heading = f"// module {interface.package}\npackage {interface.package};"
    return f"{heading}\ninterface {interface.name}<{interface.variables}>{bases} {{ {' '.join(members)} }}\n"


def _kotlin(interface: _Interface) -> str:
    members = [f"fun {name}(): {result}" for name, result in _methods(interface)]
    if ("save", "T") in interface.results:
        members += ["fun findByIdOrNull(id: ID): T?", f"fun findAll(page: Pageable): {_PAGE}"]
    if interface.name == "Slice":
        members.append("val content: List<T>")
    bases = interface.bases and f" : {interface.bases}"
    heading = f"// module {interface.package}\npackage {interface.package}"
    return "\n".join([heading, f"interface {interface.name}<{interface.variables}>{bases} {{", *members, "}\n"])


class SpringData(Framework):
    language = "java"
    shapes = "".join(map(_java, _INTERFACES))


class KotlinSpringData(Framework):
    language = "kotlin"
    shapes = "".join(map(_kotlin, _INTERFACES))
