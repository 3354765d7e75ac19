import pyarrow.parquet as pq

import rerolltables as rt


def test_only_the_encodings_that_every_reader_has():
    rt.write(rt.blocks("opposed", offense_die=100), "t.parquet")
    group = pq.read_metadata("t.parquet").row_group(0)
    used = {encoding for place in range(group.num_columns) for encoding in group.column(place).encodings}
    assert used == {"PLAIN", "RLE", "RLE_DICTIONARY"}
