"""Brings a cache's summaries and fragments up to date with a source, redoing only what a change can reach."""

from collections.abc import Collection, Iterable

import msgspec

from edgehop.edge_types import declared
from edgehop.errors import TargetError
from edgehop.extractor import Extractor, Plan, Project, Unit
from edgehop.fragment import Fact, Fragment
from edgehop.frameworks.contract import address, load
from edgehop.frameworks.facts import completed, project_fact
from edgehop.index import body_key
from edgehop.indexing import frameworks, records, references, text_index
from edgehop.indexing.blobs import from_blob, to_blob
from edgehop.indexing.cache import SURFACE, Cache, Owner
from edgehop.indexing.packing import BadRowError, Contributions, Packed, pack
from edgehop.indexing.recipe import Recipe
from edgehop.indexing.report import Progress
from edgehop.indexing.schedule import Schedule
from edgehop.indexing.steps import Bound, Summarized, Task, blame
from edgehop.indexing.versions import version_of, version_of_frameworks
from edgehop.indexing.workers import Pool
from edgehop.model import Problem
from edgehop.sources.exports import OWN_EXPORT
from edgehop.sources.ledger import Ledger, Observations
from edgehop.sources.restored import Answer
from edgehop.sources.tree import RecordingTree
from edgehop.text import legible

_MOST_REPLACED = 400  # beyond this and a third of the units, linking everything is no slower than tracing the changes
_MOST_ROUNDS = 48  # of binding; each finds wrappers that lie one call further out
_SMALL_BODY = 40_000  # bytes
_REFERENCES = ""  # the name under which the resolved references are kept, as a surface's edges are


class Extraction:
    """One pass. Each stage commits, and leaves the cache such that the next pass can go on from there."""

    def __init__(self, cache: Cache, ledger: Ledger, recipe: Recipe, pool: Pool, progress: Progress) -> None:
        self._cache, self._ledger, self._recipe, self._pool, self._progress = cache, ledger, recipe, pool, progress
        # By extractor. One that has bound nothing is left out: nobody has asked for its keys, and they are many.
        self._changed_keys: dict[str, set[str]] = {name: set() for name in cache.plugins_with_lookups()}
        self._plan_problems: list[Problem] = []
        self._changed_kinds: set[str] = set()  # of facts
        self._references_changed = False
        # The contributions that were replaced, by owner; None when all must be linked.
        self.replaced: dict[int, Contributions] | None = {}
        self.redone: set[int] = set()  # the owners of those, and of the fragments that came out the same
        self._probes: dict[str, Answer] = {}  # what binders have read of restored files
        self._wrappers = frameworks.Wrappers(cache)
        self.files = self.parsed = self.bound = 0

    def run(self, linked: bool) -> None:
        """`linked`: the store holds just what the cache's fragments give."""
        if not linked:
            self.replaced = None
        owners: dict[str, list[Owner]] = {}
        for owner in self._cache.owners(f"path != '' OR context != '{SURFACE}'"):
            owners.setdefault(owner.plugin, []).append(owner)
        tasks = []
        for name, extractor in self._recipe.extractors.items():
            tasks += self._plan(extractor, owners.pop(name, []))
        for unused in owners.values():
            self._remove(unused)
        self._cache.set_note("state", None)
        self._check_restored()
        self._summarize(tasks)
        self._choose_frameworks()
        for name, keys in self._changed_keys.items():
            if keys:
                self._cache.mark_dependants(name, keys)
        self._wrappers.save()
        self._cache.db.commit()
        self._bind()
        self._pool.close()
        self._link_surfaces()
        self._link_references()
        text_index.update_unread(self._cache, self._ledger)
        self._cache.db.commit()

    def problems(self) -> tuple[Problem, ...]:
        found = set(self._plan_problems)
        for folder, reason in self._ledger.source.unlisted.items():
            found.add(Problem(legible(folder), reason, skipped=True))
        for owner in self._cache.owners("parse_problem IS NOT NULL OR bind_problem IS NOT NULL"):
            reasons = dict.fromkeys(filter(None, (owner.parse_problem, owner.bind_problem)))
            found.add(Problem(owner.path, "; ".join(reasons), bool(owner.skipped)))
        return tuple(sorted(problem for problem in found if problem.reason != OWN_EXPORT))

    def restored(self) -> dict[str, bool]:
        """The `Plan.restored` of all extractors."""
        notes = (self._cache.note(f"restored {name}") or {} for name in self._recipe.extractors)
        return {path: is_restored for note in notes for path, is_restored in note.items()}

    def _check_restored(self) -> None:
        """Have the units bound again that read a restored file which has changed."""
        self._cache.set_note("restored disk", tuple(self._ledger.restored.disk))
        self._probes = msgspec.convert(self._cache.note("probes") or {}, dict[str, Answer])
        if changed := self._ledger.restored.changed(self._probes):
            for name in self._recipe.extractors:
                self._cache.mark_dependants(name, changed)
            for probe in changed:
                del self._probes[probe]
            self._cache.set_note("probes", msgspec.to_builtins(self._probes))

    def _plan(self, extractor: Extractor, owners: list[Owner]) -> list[Task]:
        """The units to summarise again."""
        name, recipe = extractor.name, self._recipe
        version = version_of(extractor)
        plan_owner = next((owner for owner in owners if not (owner.path or owner.context)), None)
        stamp = f"{version} {version_of_frameworks(recipe.frameworks[name])}"
        if plan_owner is None or plan_owner.digest != stamp:
            self._changed_keys.pop(name, None)
            self._cache.remove_bundles(name)
            self._remove(owners)
            self._cache.add_owner(name, "", "")
            plan_owner, owners = self._cache.owners("id = last_insert_rowid()")[0], []
        units = {(owner.path, owner.context): owner for owner in owners if owner.path}
        self.files += len(units)
        terms = (recipe.target_file, recipe.branch.keep_going, self._ledger.source.prefix)
        if plan_owner.options:
            past_terms, seen, problems = from_blob(plan_owner.options)
            if past_terms == terms and self._ledger.confirms(msgspec.convert(seen, Observations)):
                self._plan_problems += msgspec.convert(problems, list[Problem])
                return [_task(owner) for owner in units.values() if self._ledger.digest(owner.path) != owner.digest]
        tree = RecordingTree(self._ledger, recipe.target_file, recipe.branch.keep_going, version)
        plan, entries = _checked_plan(extractor, tree)
        self._cache.set_note(f"restored {name}", plan.restored)
        if plan.projects != self._projects(name):
            self._changed_kinds.add("project")
        self._cache.set_note(f"projects {name}", msgspec.to_builtins(plan.projects))
        record = to_blob((terms, msgspec.to_builtins(tree.seen), msgspec.to_builtins(plan.problems)))
        self._cache.update_owner(plan_owner.id, digest=stamp, options=record)
        self._publish(name, plan_owner.id, entries)
        self._plan_problems += plan.problems
        self.files += len(plan.units) - len(units)
        return self._adopt(name, plan.units, units)

    def _adopt(self, extractor: str, units: Iterable[Unit], owners: dict[tuple[str, str], Owner]) -> list[Task]:
        tasks = []
        for unit in units:
            owner = owners.pop((unit.path, unit.context), None)
            if owner and from_blob(owner.options) == unit.options and self._ledger.digest(unit.path) == owner.digest:
                continue
            owner_id = owner.id if owner else self._cache.add_owner(extractor, unit.path, unit.context)
            self._cache.update_owner(owner_id, options=to_blob(unit.options))
            tasks.append(Task(owner_id, extractor, unit))
        self._remove(owners.values())
        return tasks

    def _summarize(self, tasks: list[Task]) -> None:
        extractor_of = {task.owner: task.extractor for task in tasks}

        def keep(result: Summarized) -> None:
            skipped = result.body is None
            self._publish(extractor_of[result.owner], result.owner, result.entries)
            self._cache.set_blob("bodies", result.owner, result.body)
            self._cache.set_blob("words", result.owner, result.text.words if result.text else None)
            self._cache.set_blob("passages", result.owner, result.text.passages if result.text else None)
            self._cache.update_owner(
                result.owner, unbound=not skipped, skipped=skipped, parse_problem=result.problem, bind_problem=None
            )
            if skipped:
                self._wrappers.replace(result.owner, "", ())
                self._cache.set_blob("lookups", result.owner, None)
                self._replace(result.owner, pack(Fragment(None), ()))
            self.parsed += 1
            self._progress("parsing", self.parsed, len(tasks))

        def with_content(task: Task) -> Task | None:
            data, digest = self._ledger.read(task.unit.path)
            self._cache.update_owner(task.owner, digest=digest)
            if data is None:
                keep(Summarized(task.owner, {}, None, digest))
                return None
            return task._replace(data=data)

        for result in self._pool.run("summarize", sorted(tasks, key=_place), with_content):
            keep(result)
        for task in tasks:
            self._note_changed_body(task.extractor, task.unit.path)

    def _choose_frameworks(self) -> None:
        """Publish the name and the shapes of each that the repository may use."""
        published = self._cache.owners(f"path = '' AND context LIKE '{frameworks.CONTEXT}%'")
        owners = {(owner.plugin, owner.context): owner for owner in published}
        with_units = {name for (name,) in self._cache.db.execute("SELECT DISTINCT plugin FROM owners WHERE path != ''")}
        for name, extractor in self._recipe.extractors.items():
            offers = self._recipe.frameworks[name] if name in with_units else ()
            for offered in frameworks.in_use(self._cache, name, offers):
                unit = Unit("", frameworks.CONTEXT + address(offered))
                if owners.pop((name, unit.context), None):
                    continue
                with blame("framework", offered.name):
                    shapes = load(offered).shapes
                    entries = records.encode_entries(extractor, extractor.shape_entries(unit, shapes) if shapes else {})
                entries[frameworks.IN_USE] = to_blob(offered.name)
                self._publish(name, self._cache.add_owner(name, "", unit.context), entries)
        self._remove(owners.values())

    def _bind(self) -> None:
        """Binding finds wrappers, whose callers are then bound again."""
        schedule = Schedule({name: self._projects(name) for name in self._recipe.extractors})
        bound: dict[int, frozenset[str] | None] = {}  # each unit's `Bound.callers`
        for number in range(_MOST_ROUNDS):
            ready = waiting = self._cache.owners("unbound")
            if not waiting:
                break
            if number < _MOST_ROUNDS // 2:
                ready = schedule.next_round(waiting, bound, self._cache.unbound_within(_SMALL_BODY) if bound else ())
            tasks = [_task(owner)._replace(round=number, callers=bound.get(owner.id)) for owner in ready]
            self._bind_round(sorted(tasks, key=_place), bound, len(bound.keys() | {owner.id for owner in waiting}))
            self._wrappers.save()
            self._cache.db.commit()

    def _bind_round(self, tasks: list[Task], bound: dict[int, frozenset[str] | None], total: int) -> None:
        extractor_of = {task.owner: task.extractor for task in tasks}
        result: Bound
        for result in self._pool.run("bind", tasks, lambda task: task):
            self._replace(result.owner, result.packed)
            self._cache.set_blob("lookups", result.owner, result.lookups)
            if result.bundles:
                self._cache.add_bundles(extractor_of[result.owner], result.bundles)
            self._cache.update_owner(result.owner, unbound=False, bind_problem=result.problem)
            for probe, answer in result.restored.items():
                self._ledger.restored.note(probe, answer)
                self._probes[probe] = self._ledger.restored.seen[probe]
            self._wrappers.replace(result.owner, extractor_of[result.owner], result.wrappers)
            bound[result.owner] = result.callers
            self.bound = len(bound)
            self._progress("binding", self.bound, total)
        self._cache.set_note("probes", msgspec.to_builtins(self._probes))

    def _projects(self, extractor: str) -> list[Project]:
        return msgspec.convert(self._cache.note(f"projects {extractor}") or [], list[Project])

    def _facts(self, kinds: Collection[str]) -> list[Fact]:
        facts = self._cache.facts(kinds)
        for name, extractor in self._recipe.extractors.items() if "project" in kinds else ():
            facts += [project_fact(each, extractor.suffixes) for each in self._projects(name)]
        return facts

    def _link_surfaces(self) -> None:
        surfaces, settings = self._recipe.surfaces, self._recipe.branch.settings
        owners = {owner.plugin: owner for owner in self._cache.owners(f"path = '' AND context = '{SURFACE}'")}
        owners.pop(_REFERENCES, None)
        for name, surface in surfaces.items():
            own_settings = {key: settings.get(key, allowed[0]) for key, allowed in surface.settings.items()}
            digest = f"{version_of(surface)} {own_settings}"
            owner = owners.pop(name, None)
            is_current = self.replaced is not None and self._changed_kinds.isdisjoint(surface.fact_kinds)
            if owner and owner.digest == digest and is_current:
                continue
            facts, out = self._facts(surface.fact_kinds), Fragment(None)
            with blame("surface", name):
                surface.link(facts if surface.completes_facts else completed(facts), own_settings, out)
                packed = pack(out, declared(surface.edge_types))
            owner_id = owner.id if owner else self._cache.add_owner(name, "", SURFACE)
            self._cache.update_owner(owner_id, digest=digest)
            self._replace(owner_id, packed._replace(facts=None))
        self._remove(owners.values())

    def _link_references(self) -> None:
        cache = self._cache
        owners = cache.owners(f"plugin = '{_REFERENCES}'")
        known: references.Meanings = {}
        if self.replaced is not None:
            known = cache.note("meanings") or {}
            changed = references.changed_names(cache, self.replaced) if known else set()
            outdated = [end for end in known if references.wanted_name(end) in changed] if changed else []
            if not (outdated or self._references_changed):
                return
            for end in outdated:
                del known[end]
        rows = cache.references()
        meanings = references.resolve(cache, rows, known)
        cache.set_note("meanings", meanings)
        owner_id = owners[0].id if owners else cache.add_owner(_REFERENCES, "", SURFACE)
        self._replace(owner_id, pack(references.link(rows, meanings), self._recipe.edge_types))

    def _publish(self, extractor: str, owner: int, entries: dict[str, bytes]) -> None:
        if extractor in self._changed_keys:
            self._changed_keys[extractor] |= self._cache.replace_entries(owner, entries)
        else:
            self._cache.set_entries(owner, entries)

    def _note_changed_body(self, extractor: str, path: str) -> None:
        if extractor in self._changed_keys:
            self._changed_keys[extractor].add(body_key(path))

    def _replace(self, owner: int, packed: Packed | None) -> None:
        self.redone.add(owner)
        if self.replaced is not None:
            facts, referring = (packed.facts, packed.referring) if packed else (None, None)
            self._changed_kinds |= _kinds_that_differ(self._cache.blob("facts", owner), facts)
            self._references_changed |= _differ(self._cache.blob("referring", owner), referring)
            is_same = packed is not None and packed.contributions == self._cache.blob("contributions", owner)
            if owner not in self.replaced and not is_same:
                self.replaced[owner] = self._cache.contributions(owner)
            if len(self.replaced) > max(_MOST_REPLACED, self.files // 3):
                self.replaced = None
        if packed:
            self._cache.set_packed(owner, packed)

    def _remove(self, owners: Iterable[Owner]) -> None:
        for owner in owners:
            self._publish(owner.plugin, owner.id, {})
            self._note_changed_body(owner.plugin, owner.path)
            self._wrappers.replace(owner.id, "", ())
            self._replace(owner.id, None)
            self._cache.remove_owner(owner.id)


def _differ(old: bytes | None, new: bytes | None) -> bool:
    return bool((old and from_blob(old)) != (new and from_blob(new)))


def _kinds_that_differ(old: bytes | None, new: bytes | None) -> set[str]:
    before, after = _by_kind(old), _by_kind(new)
    return {kind for kind in before.keys() | after.keys() if before.get(kind) != after.get(kind)}


def _by_kind(facts: bytes | None) -> dict[str, list[Fact]]:
    found: dict[str, list[Fact]] = {}
    for row in from_blob(facts) if facts else ():
        fact = Fact(*row)
        found.setdefault(fact.kind, []).append(fact)
    return found


def _task(owner: Owner) -> Task:
    return Task(owner.id, owner.plugin, Unit(owner.path, owner.context, from_blob(owner.options)))


def _place(task: Task) -> tuple[str, str, str]:
    return task.extractor, task.unit.context, task.unit.path


def _checked_plan(extractor: Extractor, tree: RecordingTree) -> tuple[Plan, dict[str, bytes]]:
    """The plan, with each unit once and in a file that can be named, and its entries encoded."""
    refusal = None
    with blame("extractor", extractor.name):
        try:
            plan = extractor.plan(tree)
        except TargetError as error:
            refusal = error
        else:
            return _usable(plan, tree), records.encode_entries(extractor, plan.entries)
    raise refusal


def _usable(plan: Plan, tree: RecordingTree) -> Plan:
    units, problems = {}, list(plan.problems)
    for unit in plan.units:
        if not unit.path or (".." in unit.path and tree.join("", unit.path) is None):
            raise BadRowError(f"its plan lists {unit.path!r}, which is no file of the repository")
        if legible(unit.path) == unit.path:
            to_blob(unit.options)
            units[unit.path, unit.context] = unit
        else:
            problems.append(Problem(legible(unit.path), "its name is not valid UTF-8", skipped=True))
    return msgspec.structs.replace(plan, units=list(units.values()), problems=problems)
