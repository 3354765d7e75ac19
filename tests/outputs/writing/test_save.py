import gc
from pathlib import Path

import pandas as pd
import pytest

import rerolltables as rt
from rerolltables.inputs.saved.open_table import open_table
from rerolltables.outputs.writing.save import FORMATS
from rerolltables.rows.files.output_options import OutputOptions
from tests.helpers import every_table, function_of, small

NOTES = [
    "=1+1",
    "'=quoted",
    "'plain",
    "007",
    "+1",
    "a,b;c",
    'say "hi"',
    "two\nlines",
    " padded ",
    "Zoë 龍",
    "_x0041_",
    "<r>x</r>",
    None,
]


@every_table
@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("t.parquet", {}),
        ("parts/", {}),
        ("t.xlsx", {}),
        ("t.csv", {"decimals": "full"}),
        ("t.csv", {"decimals": "full", "decimal_comma": True}),
        ("t.tsv", {"decimals": "full"}),
    ],
    ids=str,
)
def test_round_trip(name, path, options):
    table = function_of(name)(**small(name))
    assert rt.write(table, path, **options) == len(table)
    again = rt.read(path)
    pd.testing.assert_frame_equal(again, table, rtol=1e-15 if path == "t.xlsx" else 0, atol=0)
    assert again.attrs["rerolltables"]["table"] == name


@pytest.mark.parametrize("path", ["t.csv", "t.tsv", "t.xlsx", "t.parquet"])
@pytest.mark.parametrize("decimal_comma", [False, True])
def test_a_users_columns_round_trip(path, decimal_comma):
    rows = pd.DataFrame({"die": 6, "rerolls": 1, "@note": NOTES, "cost": 1.5, "count": range(len(NOTES))})
    table = rt.equivalence(rows_from=rows)
    rt.write(table, path, decimals="full", decimal_comma=decimal_comma)
    pd.testing.assert_frame_equal(rt.read(path), table)
    pd.testing.assert_frame_equal(rt.equivalence(rows_from=path), table)


def test_text_too_long_for_a_cell_is_refused_not_cut():
    with pytest.raises(rt.InputError, match="32,767"):
        rt.write(rt.equivalence(rows_from=pd.DataFrame({"die": [6], "rerolls": 1, "note": "x" * 40_000})), "t.xlsx")
    assert not list(Path().iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("ending", FORMATS)
def test_a_full_disk_is_one_plain_error_in_every_format(ending):
    Path("full").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"):
        FORMATS[ending].write(open_table(rt.faces()), Path("full"), OutputOptions())
    gc.collect()
