from pathlib import Path

import rerolltables as rt


def test_attribute_files_do_not_block_a_resume():
    rows = rt.write(rt.blocks("faces"), "parts/")
    Path("parts/part-00000.parquet").unlink()
    for name in "._part-00000.parquet", ".__rerolltables.json":
        Path("parts", name).write_bytes(b"\0\5\26\7")
    assert rt.write(rt.blocks("faces"), "parts/") == rows
    assert rt.read("parts/").equals(rt.faces())
