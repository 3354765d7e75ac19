import pandas as pd
import pyarrow.parquet as pq
import pytest

import rerolltables as rt
from tests.helpers import ROOT


def test_a_file_from_a_later_format_is_refused(ok, refused):
    ok("faces -o t.parquet")
    pq.write_table(
        pq.read_table("t.parquet").replace_schema_metadata({"rerolltables": '{"format_version": 2}'}), "t.parquet"
    )
    assert "upgrade" in refused("query t.parquet")


@pytest.mark.parametrize("saved", ["table.csv", "table.xlsx", "table.parquet", "parts", "recipe.toml"])
def test_files_of_format_version_1_open_whole(saved):
    path = ROOT / "tests" / "saved" / "format-1" / saved
    if path.suffix == ".toml":
        rt.build(path, "built")
        path = "built/table.csv"
    expected = rt.target(offense_die=20, offense_rerolls="0,0.5,1", target="15,21", tabletop=True, points=True)
    pd.testing.assert_frame_equal(rt.read(path), expected, atol=1e-6)
