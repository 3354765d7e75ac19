"""The encoding is detected, wherever in the file the first accent is, and `--encoding` overrules that."""

from pathlib import Path

import pytest

import rerolltables as rt
from rerolltables.errors import InputError, Remedy
from rerolltables.inputs.reading.read_any import read_sheet

FRENCH = ["Épée longue", "Guerrier d’élite", "Flèche enflammée", "Sorcière des marais", "Géant"]
GERMAN = ["Bogenschütze", "Höhlentroll", "Großer Bär", "Jäger", "Königswache"]
LISTS = [
    ("cp1252", FRENCH),
    ("cp1252", GERMAN),
    ("cp1252", ["Éloïse", "Benoît"]),
    ("cp1252", ["Città", "Giosuè"]),
    *(("cp1252", [name, "Orc"]) for name in ("Rogue’s blade", "Axe – big", "“Imp”", "½ orc", "Café", "Señor")),
    ("cp1253", ["Δράκος", "Πολεμιστής"]),
    ("cp1250", ["Łucznik żołnierz", "Księżniczka"]),
    ("cp1251", ["Гоблин", "Дракон"]),
    ("cp932", ["ゴブリン", "ドラゴン"]),
]


def save(names, encoding):
    Path("rows.csv").write_text("Name,Roll,Target\n" + "".join(f"{name},2d6,8\n" for name in names), encoding=encoding)


@pytest.mark.parametrize(("encoding", "names"), LISTS)
def test_names_come_back_as_typed(encoding, names):
    save(names, encoding)
    assert rt.check(rows_from="rows.csv", rerolls=0).Name.tolist() == names
    (note,) = read_sheet("rows.csv", {"roll"}).notes
    assert note.startswith("rows.csv: its text was read as ") and encoding.removeprefix("cp") in note


@pytest.mark.parametrize(("saved", "named"), [("utf-8", None), ("utf-16", None), ("mac_roman", "mac-roman")])
def test_an_encoding_that_is_not_a_guess_needs_no_note(saved, named):
    save(FRENCH, saved)
    sheet = read_sheet("rows.csv", {"roll"}, named)
    assert (sheet.table["Name"].to_pylist(), sheet.notes) == (FRENCH, ())


@pytest.mark.parametrize("word", ["Café", "Zoë", "Bär", "Größe", "Müller", "François’s axe", "Éowyn", "naïve", "São"])
@pytest.mark.parametrize("encoding", ["mac_roman", "cp1252"])
def test_one_word_is_too_little_to_tell_so_the_encoding_can_be_named(ok, word, encoding):
    save([word], encoding)
    assert rt.read("rows.csv", encoding=encoding).Name[0] == word
    assert word in ok(f"check --rows-from rows.csv --encoding {encoding}")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_comes_after_five_megabytes(encoding):
    save(["Goblin archer of the northern marches"] * 130_000 + ["Bogenschütze"], encoding)
    assert Path("rows.csv").stat().st_size > 5_500_000
    assert rt.read("rows.csv").Name.iloc[-1] == "Bogenschütze"


def test_a_wrong_encoding_is_refused(refused):
    save(GERMAN, "cp1252")
    assert "unknown encoding 'klingon'" in refused("query rows.csv --encoding klingon")
    assert "not all utf-8" in refused("query rows.csv --encoding utf-8")
    with pytest.raises(InputError) as caught:
        read_sheet("rows.csv", (), "utf-8")
    assert caught.value.remedies == (Remedy("If you know its encoding", "encoding", "windows-1252"),)
