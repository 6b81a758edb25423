"""«X» marks each place that must be renamed; every other byte must stay."""

import re

import pytest

from edgehop import EdgeHopError, Queries, Repository
from toy import write

FILES = {
    "Main.xaml": """<Window x:Class="App.«Main»" xmlns:x="http://schemas.microsoft.com/winfx/2006/xaml"
  xmlns:l="clr-namespace:App" Title="Größe 😀 Level" x:DataType="l:«Meter»">
  <l:«Meter» x:Name="«Dial»" «Scale»="«Log»" l:Help.Text="{l:«Upper»}" Tag="😀" Click="«OnClick»">
    <l:«Meter».«Level»>3</l:«Meter».«Level»>
  </l:«Meter»>
  <Label Content="{Binding «Level», ElementName=«Dial»}" Tag="{Binding Path=«Level»}" ToolTip="OnClick" />
</Window>""".replace("\n", "\r\n"),
    "Main.xaml.cs": """namespace App;
public partial class «Main» { void «OnClick»(object sender, System.EventArgs e) => «Dial».«Level» = 1; }
public class «Meter» : Control { public int «Level» { get; set; } public Kind «Scale» { get; set; } }
public enum Kind { «Log» }
public class «Upper»Extension { }
public static class Help { public static void SetText(object o, string text) { } }""",
}


def filled(old, new):
    return {
        path: re.sub("«(.*?)»", lambda match: new if match[1] == old else match[1], text).encode()
        for path, text in FILES.items()
    }


@pytest.fixture
def queries(tmp_path):
    write(tmp_path, filled("", ""))
    repo = Repository.locate(tmp_path)
    repo.index(jobs=1)
    yield Queries(repo)
    repo.close()


@pytest.mark.parametrize(
    "symbol", ["App.Main", "App.Meter", "Main.Dial", "Meter.Level", "Kind.Log", "Main.OnClick", "UpperExtension"]
)
def test_a_name_is_edited_in_markup(queries, tmp_path, symbol):
    old = symbol.rpartition(".")[-1].removesuffix("Extension")
    queries.rename(symbol, "NewExtension" if old == "Upper" else "New", apply=True)
    assert {path: (tmp_path / path).read_bytes() for path in FILES} == filled(old, "New")


def test_the_accessor_of_an_attached_property_keeps_its_name(queries):
    with pytest.raises(EdgeHopError, match=r"Main\.xaml:3"):
        queries.rename("Help.SetText", "Put", apply=True)
