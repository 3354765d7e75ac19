"""A CSV read in blocks is the CSV read whole."""

import io
import re
import sys
from pathlib import Path

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.inputs.reading import read_csv
from rerolltables.inputs.reading.read_any import read_sheet
from rerolltables.inputs.saved import sheet_source
from rerolltables.inputs.saved.open_table import open_table

LINES = [f"{die},{die % 3},0.{die:04},Foe {die},{die}" for die in range(1, 3000)]
HEADER = "offense_die,offense_rerolls,psuccess,name,cost"


def changed(line):
    return "\n".join([HEADER, *LINES[:1500], line, *LINES[1500:]]) + "\n"


FILES = {
    "plain": changed("5,0,0.5,x,1"),
    "a late fraction": changed("5,0.5,0.5,x,1.5"),
    "late text among numbers": changed("5,0,0.5,x,007"),
    "players' spellings": changed("d5,+1x,50%,'=x,1"),
    "empty rows": changed(",,,,\n\n , , , , "),
    "a short row": changed("5,0,0.5"),
    "line breaks in quotes": re.sub(r"Foe \d+", '"a\n""b"""', changed("5,0,0.5,x,1")),
    "a stray quote": changed('5,0,0.5,6" gun,1'),
    "a title and a note": "Odds\n\n" + changed("5,0,0.5,Zoë,1") + "\nMade in May\n",
    "german": changed("5,0.5,0.5,x,1").replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
    "an unnamed column": changed("5,0,0.5,x,1").replace("\n", ",\n"),
}


@pytest.fixture
def small_blocks(monkeypatch):
    def shrink():
        monkeypatch.setattr(read_csv, "BLOCK_BYTES", 6000)
        monkeypatch.setattr(read_csv, "_LONGEST_CELL", 500)
        monkeypatch.setattr(sheet_source, "CACHED_BLOCKS", 3)

    return shrink


@pytest.mark.parametrize("name", FILES)
def test_blocks_agree_with_the_whole(small_blocks, name):
    Path("t.csv").write_bytes(FILES[name].encode())
    whole = rt.read("t.csv")
    small_blocks()
    stream = open_table("t.csv")
    assert stream.source.count > 8 and stream.rows == len(whole)
    pd.testing.assert_frame_equal(rt.read("t.csv"), whole)


@pytest.mark.parametrize("line", ["-5,0,0.5,x,1", "1.000,0,0.5,x,1", "5,0,78,x,1", "5,0,0.5,x,1,2", "5,0,inf,x,1"])
def test_a_bad_cell_far_down_is_named_by_its_row(small_blocks, refused, line):
    Path("t.csv").write_text(changed(line))
    small_blocks()
    assert "t.csv: row 1502" in refused("query t.csv -o out.csv")


@pytest.mark.parametrize("name", FILES)
def test_standard_input_agrees_with_a_file(small_blocks, monkeypatch, name):
    Path("t.csv").write_bytes(FILES[name].encode())
    small_blocks()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES[name].encode())))
    pd.testing.assert_frame_equal(rt.read("-"), rt.read("t.csv"))


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("later", ["Foe 2500", '"Foe 2500"'])
def test_an_unclosed_quote_is_refused_with_its_row(small_blocks, refused, is_large, later):
    Path("t.csv").write_text(changed('5,0,0.5,"Imp,1').replace("Foe 2500", later))
    if is_large:
        small_blocks()
    assert "t.csv: row 1502 has a quote that is not closed" in refused("query t.csv -o out.csv")


def test_a_last_row_that_is_cut_short_is_refused(small_blocks, refused):
    Path("t.csv").write_text(changed("5,0,0.5,x,1") + "7,1,0.2")
    small_blocks()
    assert "row 3002: it has only 3 of 5 cells, so the file may have been cut short" in refused("query t.csv")


def test_the_notes_of_every_block_are_kept_once(small_blocks):
    Path("t.csv").write_bytes(FILES["a title and a note"].encode("cp1252"))
    small_blocks()
    encoding, note = read_sheet("t.csv", {"offensedie", "psuccess"}).notes
    assert "was read as" in encoding and "row 3005 is left out" in note
