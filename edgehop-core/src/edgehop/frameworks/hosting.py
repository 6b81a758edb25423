"""Calls the frameworks for one file, by the one wrapper rule.

    Task Get(string path) => http.GetAsync("api/" + path);
    Task Users() => Get("users");

The framework that is called for `GetAsync` asks for the text of its argument, which rests on `path`. So its fact is
marked `open`, and `Get` is published as a wrapper. Core then binds the files that call `Get` again. There, the
*summary* of `Get` is the list of its open calls, and the framework is called for each once more, in a frame where
`path` is "users". That fact starts at `Users`, and goes `through` `Get`. If it is open in turn, `Users` is a wrapper.

What is published only says where to look. A summary is always made from the code, so a wrapper that is published in
error costs time and changes no result, and an update ends where a fresh build does.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterable
from typing import Any, Final, NamedTuple, TypeVar

from edgehop.fragment import Fragment
from edgehop.frameworks import terms
from edgehop.frameworks.calls import BoundCall
from edgehop.frameworks.contract import Framework
from edgehop.frameworks.declarations import TYPE_KINDS, BoundDeclaration, BoundFile
from edgehop.frameworks.drafts import Draft
from edgehop.frameworks.evaluation import Evaluator
from edgehop.frameworks.matching import Roster
from edgehop.frameworks.values import Need
from edgehop.index import Index

MOST_WRAPPERS: Final = 6  # around one call
_MOST_OPEN_CALLS: Final = 32  # in one summary
_MOST_VISITS: Final = 2  # of one wrapper on one path: recursion is followed once

T = TypeVar("T")


class _Step(NamedTuple):
    wrapper: BoundDeclaration
    site: terms.Invoke  # in the wrapper


class _Path(NamedTuple):
    """A way from a call, through wrappers, to one that a framework wants."""

    framework: Framework
    steps: tuple[_Step, ...] = ()
    # Of the first wrapper, taken alone: what it lacks, and what the framework says of it.
    needs: frozenset[Need] = frozenset()
    said: frozenset[str] = frozenset()


class Frameworks:
    """What a language tells of one file's calls and declarations, in `bind`.

    `find` gives the function that has an `address`, or None if there is none any longer. With `shares_code`, the
    language promises that a function's `code` is made once for all files, by `Index.cached`; then so is its summary.
    """

    def __init__(
        self, index: Index, out: Fragment, find: Callable[[str], BoundDeclaration | None], *, shares_code: bool = False
    ) -> None:
        self._index, self._out, self._find = index, out, find
        self._shares_code = shares_code
        self._known: dict[Hashable, Any] = {}  # see `_once`
        self._roster = index._roster or Roster((), {})
        self._summaries: dict[tuple[str, int], list[_Path]] = {}
        self.names: Container[str] = self._roster.names  # of the calls that a pattern may match
        self.taken = self._roster.taken  # the simple names of the types in patterns' `takes`

    def __bool__(self) -> bool:
        return bool(self._roster.frameworks)

    def is_wrapper(self, key: str) -> bool:
        """Whether a call of the function with this key is wanted, whatever its name. Ask it of each that is called."""
        return bool(self._index._wrappers_of(key))

    def wants_only_facts(self) -> bool:
        """Whether the file is bound again only for a new wrapper. Once this says so, its nodes and edges are ignored.

        Asking is optional. It pays in large files.
        """
        hosting = self._out._hosting
        hosting.is_partial = hosting.only is not None
        return hosting.is_partial

    def may_pass_over(self, key: str) -> bool:
        """Whether a function's code can be left unbound: only facts are wanted this time, and it can have none."""
        return self.wants_only_facts() and key not in (self._out._hosting.only or ())

    def wants_call(self, caller: BoundDeclaration, site: terms.Invoke) -> bool:
        """Whether a pattern matches a call. Its arguments may be left out, so this can spare the making of terms."""
        return bool(self._roster.for_call(site, caller))

    def wants_callee(self, callee: BoundDeclaration) -> bool:
        """Whether a pattern wants the calls of one of the repository's functions for its shape, whatever its name."""
        return self._roster.accepts(callee)

    def wants_file(self, path: str) -> bool:
        return bool(self._roster.for_file(path))

    def file(self, file: BoundFile) -> None:
        for framework in self._roster.for_file(file.path):
            draft = self._draft()
            draft.run(framework, framework.on_file, file)
            draft.write(self._out, None)

    def declaration(self, declaration: BoundDeclaration, condition: str | None = None) -> bool:
        """Give every type, and each member that has attributes or takes one of `taken`. Set its `line` first.

        Says whether any framework wanted it.
        """
        wanting = self._roster.for_declaration(declaration)
        for framework in wanting:
            draft = self._draft()
            draft.run(framework, framework.on_declaration, declaration)
            draft.write(self._out, condition)
        if declaration.kind in TYPE_KINDS and "abstract" not in declaration.modifiers:
            self._complete_inherited(declaration, condition)
        return bool(wanting)

    def calls(self, caller: BoundDeclaration, sites: Iterable[terms.Invoke]) -> None:
        """Give the calls in a member: at least those that have one of `names`, take one of `taken` or are wrappers'."""
        needs: set[Need] = set()
        open_calls = 0
        if caller.key:
            self._out._hosting.callers.add(caller.key)
        for site in sites:
            for path in self._wanting(caller, site) + self._wrapped(site, MOST_WRAPPERS):
                if run := self._run(caller, site, path):
                    draft, lacking = run
                    # A package may call what implements its own member, so the callers that we see are not all.
                    is_open = bool(lacking) and all(each.key for each in caller.overridden())
                    open_calls += bool(lacking)
                    is_open &= open_calls <= _MOST_OPEN_CALLS  # no caller will complete the rest
                    self._write(draft, caller, path, site.condition, is_open=is_open)
                    needs |= lacking
        if not (needs and caller.key):
            return
        keys = [caller.key, *(each.key for each in caller.overridden())]
        if needs == {"object"} and caller.owner and caller.owner.key:
            keys.append(_inherited(caller.owner.key))
        self._out._wrappers.update((key, caller.address) for key in keys if key)

    def _complete_inherited(self, subclass: BoundDeclaration, condition: str | None) -> None:
        bases = [base.key for base in subclass.ancestors()[1:] if base.key]
        for address in [each for key in bases for each in self._index._wrappers_of(_inherited(key))]:
            for path in self._summary(address, MOST_WRAPPERS):
                inherited = path.steps[0].wrapper
                members = subclass.as_type().members(inherited.name)
                if "caller" in path.needs or any(inherited in member.overridden() for member in members):
                    continue
                if run := self._run(subclass, None, path):
                    self._write(run[0], subclass, path, condition, is_open=False)

    def _wanting(self, caller: BoundDeclaration, site: terms.Invoke) -> list[_Path]:
        return [_Path(framework) for framework in self._roster.for_call(site, caller)]

    def _wrapped(self, site: terms.Invoke, depth: int) -> list[_Path]:
        """The ways on from a call of a wrapper."""
        if not (depth and site.callee and site.callee.key):
            return []
        return [path for address in self._index._wrappers_of(site.callee.key) for path in self._summary(address, depth)]

    def _summary(self, address: str, depth: int) -> list[_Path]:
        """The ways from a wrapper to the calls that it leaves open."""
        if (address, depth) not in self._summaries:
            wrapper = self._find(address)
            code = wrapper.code() if wrapper else None
            summary: list[_Path] = []
            for site in code.calls if code else ():
                assert wrapper
                for path in self._once(self._wanting, wrapper, site) + self._wrapped(site, depth - 1):
                    if len(summary) < _MOST_OPEN_CALLS and (longer := self._once(self._extended, wrapper, site, path)):
                        summary.append(longer)
            self._summaries[address, depth] = summary
        return self._summaries[address, depth]

    def _extended(self, wrapper: BoundDeclaration, site: terms.Invoke, path: _Path) -> _Path | None:
        """The path with a wrapper's call before it, if it is still open there."""
        if sum(step.wrapper == wrapper for step in path.steps) >= _MOST_VISITS:
            return None
        run = self._run(wrapper, site, path)
        if not (run and run[1]):
            return None
        draft, needs = run
        steps = (_Step(wrapper, site), *path.steps)
        return _Path(path.framework, steps, frozenset(needs), frozenset(draft.outline(wrapper.key)))

    def _once(self, compute: Callable[..., T], *args: Hashable) -> T:
        """For the parts of a summary that rest on code alone. They stand when more wrappers are found."""
        key = (Frameworks, *args)
        if self._shares_code:
            return self._index.cached(key, compute, *args)
        if key not in self._known:
            self._known[key] = compute(*args)
        found: T = self._known[key]
        return found

    def _run(self, caller: BoundDeclaration, site: terms.Invoke | None, path: _Path) -> tuple[Draft, set[Need]] | None:
        """What the framework writes, and what that lacks. Without a site, the caller is a class that inherits."""
        draft = self._draft()
        with Evaluator(caller, site.line if site else caller.line) as evaluator:
            frame = evaluator.root
            for step in path.steps:
                frame = evaluator.enter(step.wrapper, site, frame) if site else evaluator.inherit(step.wrapper)
                site = step.site
            assert site
            draft.run(path.framework, path.framework.on_call, BoundCall(evaluator, site, frame))
        if path.needs == {"object"} and draft.outline(caller.key) == path.said:
            return None  # no more is known of the object here than in the wrapper
        return draft, evaluator.needs

    def _write(
        self, draft: Draft, caller: BoundDeclaration, path: _Path, condition: str | None, *, is_open: bool
    ) -> None:
        through = [step.wrapper.key or "" for step in path.steps]
        draft.write(self._out, condition, is_open=is_open, through=through, caller=caller.key, said=path.said)

    def _draft(self) -> Draft:
        return Draft(self._out._path, self._roster.edge_types)


def _inherited(type_key: str) -> str:
    """The key under which a type's members are published that only a subclass can complete."""
    return "inherited " + type_key
