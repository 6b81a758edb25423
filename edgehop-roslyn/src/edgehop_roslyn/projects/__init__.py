"""The project model: which files each project compiles, and with what settings. No MSBuild runs.

`plan` gives a unit for each source file of each project. Its `context` is the project file's path (`LOOSE` for files
that no project compiles), and its `options` are:

- `defines`: the sorted preprocessor symbols.
- for `.razor` and `.cshtml`, `root_namespace`, `path` (within the project), and `imports`: the `[path, text]` of
  each `_Imports.razor` or `_ViewImports.cshtml` that applies, outermost first.
- for `.proto`, `types`: the C# name of each of the project's messages. For `.resx`, `namespace` and `class_name`.
- `is_generated`, for a source that a build left.

The entries are those of `edgehop_roslyn.settings`, and `hosts:<context>`, which lists the folders of the projects that
see one and have a `wwwroot`.
"""

from edgehop_roslyn.projects.planning import LOOSE, TARGET_SUFFIXES, plan

__all__ = ["LOOSE", "TARGET_SUFFIXES", "plan"]
