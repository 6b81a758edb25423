"""How a branch's graph is made."""

from typing import NamedTuple

from edgehop.errors import PluginError
from edgehop.extractor import Extractor
from edgehop.frameworks.contract import Offered
from edgehop.indexing.versions import CACHE_FORMAT, version_of, version_of_frameworks
from edgehop.model import Branch
from edgehop.plugins import Plugins
from edgehop.surface import Surface


class Recipe(NamedTuple):
    branch: Branch
    target_file: str | None  # its name, when the target is a file in the root
    extractors: dict[str, Extractor]
    surfaces: dict[str, Surface]
    edge_types: tuple[str, ...]
    frameworks: dict[str, list[Offered]]  # by extractor

    @staticmethod
    def of(branch: Branch, target_file: str | None, plugins: Plugins) -> "Recipe":
        """Refuses if a plugin is wanting, since carrying on would prune its part from the graph."""
        plugins.require_all()
        for name in branch.extractors:
            if name not in plugins.extractors:
                raise PluginError(f"the extractor '{name}' is not installed; install it, or run: edgehop index")
        extractors = {name: plugins.extractors[name] for name in branch.extractors}
        frameworks = {name: plugins.frameworks_of(extractor) for name, extractor in extractors.items()}
        surfaces = dict(sorted(plugins.surfaces.items()))
        return Recipe(branch, target_file, extractors, surfaces, plugins.edge_types, frameworks)

    def fingerprint(self) -> str:
        """Changes with anything but the files that could change the graph."""
        branch = self.branch
        plugins: list[Extractor | Surface] = [*self.extractors.values(), *self.surfaces.values()]
        versions = [(plugin.name, version_of(plugin)) for plugin in plugins]
        versions += [(name, version_of_frameworks(offered)) for name, offered in self.frameworks.items()]
        settings = sorted(branch.settings.items())
        return repr((CACHE_FORMAT, branch.origin, branch.target, branch.commit, branch.keep_going, settings, versions))
