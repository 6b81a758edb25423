import subprocess
import sys

import pytest

from edgehop.text import decode, sniff_encoding

WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
WESTERN = ["é", "Café", "Größe", "naïve", "año", "€", "“so” — and…", "© 2020", "ÀÉÎ", "µs ±1 °C", "Œuvre", "ÿ", "½"]
PLACES = ["{}", "// {}\n", "class A {{ void {}() {{ }} }}\n", "using System;\n" * 20_000 + "// {}\n"]


def assert_read(text, encoding, mark=""):
    """Knowing the mark and the encoding exactly is what lets a rename write the file back as it was."""
    data = (mark + text).encode(encoding)
    assert sniff_encoding(data) == (mark.encode(encoding), encoding)
    assert decode(data) == text


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_text_is_the_same_however_it_was_saved(encoding, newline):
    text = "// café €\nclass Größe {}\n"
    assert decode(text.replace("\n", newline).encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", *WIDE])
@pytest.mark.parametrize("text", ["", "a", "// 日本語 😀\nclass A {}\n"])
def test_a_mark_decides(encoding, text):
    assert_read(text, encoding, "\ufeff")


@pytest.mark.parametrize("encoding", WIDE[:2])
@pytest.mark.parametrize(
    "text", ["class A{}", "// Привет\nclass A {}\n", "// 日本語のコメント\nclass A { void B() { } }"]
)
def test_utf_16_needs_no_mark(encoding, text):
    assert_read(text, encoding)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("place", PLACES, ids=["alone", "comment", "name", "far down"])
def test_a_few_accents_are_enough(encoding, place):
    for word in WESTERN:
        assert_read(place.format(word), encoding)


def test_control_characters_and_stray_bytes_spoil_nothing_else():
    assert_read("const é = '\0';\n", "utf-8")
    assert_read("// é\nclass A {}\n\x1a", "cp1252")
    assert decode("\ufeff// é ".encode() + b"\xe9") == "// é \ufffd"
    assert decode(b"// \x81\xe9") == "// \ufffdé"


def test_utf_8_does_not_load_the_detector():
    script = "import sys; from edgehop.text import decode; decode('é'.encode()); decode('é'.encode('utf-8-sig'))"
    subprocess.run([sys.executable, "-c", f"{script}; assert 'chardet' not in sys.modules"], check=True)
