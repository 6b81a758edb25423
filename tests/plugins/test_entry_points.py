"""Entry points are found as the packaging library finds them."""

import sys
import zipfile

import importlib_metadata
import pytest

from edgehop.entry_points import entry_points

DECLARED = "[other]\nx = os\n\n[ours]\n# a = comment\n{name} = os.path : join [extra]\n"


@pytest.mark.parametrize("with_archive", [False, True])
def test_they_are_those_of_the_library(tmp_path, monkeypatch, with_archive):
    folders = {"a/my_plugin-2.dist-info": "new", "b/My.Plugin-1.dist-info": "shadowed", "b/legacy.egg-info": "egg"}
    for folder, name in folders.items():
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "entry_points.txt").write_text(DECLARED.format(name=name))
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        archive.writestr("zipped-1.dist-info/entry_points.txt", DECLARED.format(name="zipped"))
        archive.writestr("zipped-1.dist-info/METADATA", "Name: zipped\n")
    entries = ["a", "b", "c.zip"] if with_archive else ["a", "b"]
    monkeypatch.setattr(sys, "path", [*(str(tmp_path / each) for each in entries), *sys.path])
    expected = {(each.name, each.load()) for each in importlib_metadata.entry_points(group="ours")}
    if not with_archive:  # the library, once imported, has a finder of its own
        monkeypatch.setattr(sys, "meta_path", [each for each in sys.meta_path if "metadata" not in each.__module__])
    assert {(each.name, each.load()) for each in entry_points("ours")} == expected
    assert len(expected) == len(entries)
