import json
from pathlib import Path

import frictionless

import rerolltables as rt


def test_tables_with_any_names_make_a_valid_package():
    names = ["Würfel", "Wurfel", "戦士", "my_dice 2"]
    entries = [f'[[table]]\nname = "{name}"\ntable = "faces"\ndie = 4\n' for name in names]
    Path("mine.toml").write_text("format_version = 1\n" + "".join(entries), encoding="utf-8")
    rt.build("mine.toml", "mine", formats="csv")
    package = json.loads(Path("mine/datapackage.json").read_text(encoding="utf-8"))
    assert frictionless.validate("mine/datapackage.json").valid
    assert package["$schema"] == "https://datapackage.org/profiles/2.0/datapackage.json"
    assert [resource["name"] for resource in package["resources"]] == ["wurfel", "wurfel-2", "table", "my_dice-2"]
    for resource in package["resources"]:
        assert resource["dialect"]["lineTerminator"] == "\n"
        assert b"\r" not in Path("mine", resource["path"]).read_bytes()
