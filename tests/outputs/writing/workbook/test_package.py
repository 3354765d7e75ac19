import zipfile

import rerolltables as rt


def test_zip64_is_used_only_for_a_part_that_needs_it(monkeypatch):
    def versions():
        with zipfile.ZipFile("t.xlsx") as archive:
            return {part.extract_version for part in archive.infolist()}

    table = rt.check(target="1..200")
    rt.write(table, "t.xlsx")
    with zipfile.ZipFile("t.xlsx") as archive:
        largest = max(part.file_size for part in archive.infolist())
    for limit, expected in (largest, {20}), (largest - 1, {20, 45}):
        monkeypatch.setattr("zipfile.ZIP64_LIMIT", limit)
        rt.write(table, "t.xlsx")
        assert versions() == expected and len(rt.read("t.xlsx")) == len(table)
