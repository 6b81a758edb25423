"""The repositories that a server shows: the one it was started in, and those in the registry. Never another folder."""

import os
from pathlib import Path
from threading import Lock

from edgehop import EdgeHopError, Repository


class Repositories:
    def __init__(self, default: Repository) -> None:
        self.default = default
        self._opened = {default.path: default}
        self._lock = Lock()

    def all(self) -> list[Repository]:
        with self._lock:
            known = [self._opened.setdefault(repo.path, repo) for repo in Repository.known()]
        return list(dict.fromkeys([self.default, *known]))

    def find(self, where: str | None) -> Repository:
        """The repository with this name, or around this path. Of several with the name, the default one."""
        return self.find_key(None if where == self.default.name else where)

    def find_key(self, where: str | None) -> Repository:
        """The same, but whichever repository is the default, as a bookmark needs."""
        repo = self._meant_by(where) if where else self.default
        repo.stay_warm()
        return repo

    def _meant_by(self, where: str) -> Repository:
        known = self.all()
        named = [repo for repo in known if repo.name == where]
        if len(named) == 1:
            return named[0]
        # Compared as text: to resolve a caller's path would touch whatever disk or share it names.
        around = [repo for repo in known if Path(os.path.normpath(where)).is_relative_to(repo.path)]
        if around:
            return max(around, key=lambda repo: len(repo.path.parts))
        choices = ", ".join(map(self.key, known))
        raise EdgeHopError(f"'{where}' does not name one indexed repository; use one of: {choices}")

    def key(self, repo: Repository) -> str:
        """The shortest text that `find_key` takes for the repository."""
        is_unique = sum(other.name == repo.name for other in list(self._opened.values())) == 1
        return repo.name if is_unique else str(repo.path)

    def close(self) -> None:
        for repo in self._opened.values():
            repo.close()
