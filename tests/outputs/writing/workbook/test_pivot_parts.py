import re
from xml.etree import ElementTree
from zipfile import ZipFile

import pandas as pd

import rerolltables as rt

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


def fields_on_axes(path):
    """For each, by name: its attributes, its items, and the `sharedItems` of the cache."""
    with ZipFile(path) as archive:
        table = ElementTree.fromstring(archive.read("xl/pivotTables/pivotTable1.xml"))
        cache = ElementTree.fromstring(archive.read("xl/pivotCache/pivotCacheDefinition1.xml"))
    pairs = zip(table.iter(f"{MAIN}pivotField"), cache.iter(f"{MAIN}cacheField"), strict=True)
    return {cached.get("name"): (field.attrib, field[0], cached[0]) for field, cached in pairs if field.get("axis")}


def test_named_rows_have_their_items_and_no_subtotal():
    rows = pd.DataFrame({"Name": ["Wolf", "Brute", "brute", "<b>\x01"], "Roll": ["d20", "2d10", "3d6", "d12"]})
    rt.write(rt.check(rows_from=rows, rerolls=0, target="15,5"), "t.xlsx")
    fields = fields_on_axes("t.xlsx")
    for attributes, items, shared in fields.values():
        assert attributes["defaultSubtotal"] == "0" and items.get("count") == shared.get("count") == str(len(shared))
        assert [item.attrib for item in items] == [{"x": str(number)} for number in range(len(shared))]
    assert [item.get("v") for item in fields["Name"][2]] == ["Wolf", "Brute", "<b>_x0001_"]
    assert fields["target"][2].attrib == {
        **{"containsSemiMixedTypes": "0", "containsString": "0", "containsNumber": "1", "containsInteger": "1"},
        **{"minValue": "5", "maxValue": "15", "count": "2"},
    }


def test_numbers_texts_and_blanks_are_declared():
    rt.write(rt.fight(foe_hp=9, damage="3,d8", rounds="all,2"), "t.xlsx")
    fields = fields_on_axes("t.xlsx")
    assert [re.sub("{.*}", "", item.tag) for item in fields["damage"][2]] == ["n", "s"]
    assert fields["damage"][2].get("containsMixedTypes") == fields["rounds"][2].get("containsBlank") == "1"


def test_fields_of_numbers_are_sorted_and_a_sweep_has_subtotals():
    rt.write(rt.fudge(), "t.xlsx")
    fields = fields_on_axes("t.xlsx")
    assert [name for name, (attributes, _, _) in fields.items() if "sortType" not in attributes] == ["strategy"]
    assert all(items[-1].attrib == {"t": "default"} for _, items, _ in fields.values())
