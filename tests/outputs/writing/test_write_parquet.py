import json

import pandas as pd
import pyarrow.parquet as pq

import rerolltables as rt


def test_only_the_encodings_that_every_reader_has():
    rt.write(rt.blocks("opposed", offense_die=100), "t.parquet")
    group = pq.read_metadata("t.parquet").row_group(0)
    used = {encoding for place in range(group.num_columns) for encoding in group.column(place).encodings}
    assert used == {"PLAIN", "RLE", "RLE_DICTIONARY"}


def test_parquet_records_the_table_and_its_options(ok):
    ok("opposed --offense-die 10..30:10 --tabletop -o t.parquet")
    record = json.loads(pq.read_schema("t.parquet").metadata[b"rerolltables"])
    assert (record["format_version"], record["table"]) == (1, "opposed")
    assert {"offense_die": "10..30:10", "low_face": "1", "percentiles": "standard"}.items() <= record["options"].items()
    assert list(record["columns"]) == pq.read_schema("t.parquet").names and all(record["columns"].values())
    assert record["command"] == "rerolltables opposed --offense-die 10..30:10 --tabletop"
    pd.testing.assert_frame_equal(
        pd.read_parquet("t.parquet"), rt.opposed(offense_die="10..30:10", tabletop=True), check_exact=True
    )
