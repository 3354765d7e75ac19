from pathlib import Path

import frictionless
import pytest

import rerolltables as rt
from tests.helpers import ROOT

START = 'format_version = 1\n[[table]]\ntable = "faces"\n'


@pytest.mark.parametrize(
    ("name", "table", "where", "chance"),
    [
        ("d20", "advantage", "offense_rerolls=1 and target=15 and modifier=0", 0.51),
        ("wargame", "charges", "skill=1 and strategy=whole_roll and target=9", 155 / 324),
        ("d20", "advantage-or-d4", "choice=a d4 bonus and target=15", 0.425),
        ("pools", "d10-again", "roll=5d10xcs>=8 and target=3", 450669 / 2000000),
        ("savage", "targets", "roll={d8!,d6!}kh1 and target=4", 13 / 16),
        ("pbta", "moves", "dice=plain and modifier=1 and outcome=strong", 10 / 36),
        ("five-dice", "chances", "hand=five alike and rerolls=2", 347897 / 7558272),
        ("symbols", "swords", "goal=sword>=1 and rerolls=1 and locked=skull", 1 - (1 / 6 + 1 / 3 / 2) ** 5),
        ("mechanics", "outcomes", "Mechanic=the highest of 2d6 and Outcome=partial", 4 / 9),
        ("fate", "invoke", "choice=take +2 and modifier=-3", 5 / 27),
    ],
)
def test_a_shipped_recipe_runs_by_name(ok, shipped, name, table, where, chance):
    found = rt.query(shipped(name) / f"{table}.csv", where).filter(regex="psuccess|probability")
    assert found.iloc[:, 0].tolist() == pytest.approx([chance], abs=1e-6)
    assert ok(f"build {name} --show") == (ROOT / "rerolltables" / "commands" / "recipes" / f"{name}.toml").read_text()


def test_a_recipe_uses_the_words_of_the_command_line(ok):
    Path("game").mkdir()
    Path("game/rows.csv").write_text("offense_die,name\n20,ogre\n")
    Path("game/mine.toml").write_text(
        '\ufeffformat-version = 1\nformats = "csv"\n[[table]]\ntable = "target"\nrows-from = "rows.csv"\n'
        'offense_rerolls = [0, "1x"]\ntarget = "5..15:5"\ntabletop = true\nwhere = "psuccess>40%"\n'
        'sort = "-psuccess"\ndecimals = 3\ndecimal-comma = true\n',
        encoding="utf-8",
    )
    ok("build game/mine.toml")
    line = "target --rows-from game/rows.csv --offense-rerolls 0,1 --target 5..15:5 --tabletop"
    line += " --where psuccess>40% --sort -psuccess"
    assert Path("mine/target.csv").read_text() == ok(f"{line} --decimals 3 --decimal-comma")
    assert frictionless.validate("mine/datapackage.json").valid


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('table = "fuge"', "(fuge): table: unknown table 'fuge'. Did you mean fudge?"),
        ('table = "fudge"\nskil = 2', "(fudge): unknown key 'skil'. Did you mean skill?"),
        ('table = "fudge"\nskill = "5..1"', "(fudge): skill: the range"),
        ('table = "fudge"\npoints = "yes"', "points: must be true or false"),
        ('table = "fudge"\nwhere = "psuccess>60"', "where"),
        ('table = "fudge"\nwhere = 5', "where: must be text"),
        ('table = "fudge"\nformats = ["pdf"]', "formats: unknown format"),
        ('table = "opposed"\noffense-die = "1..1000"', "a sheet holds"),
        ('table = "opposed"\noffense-die = "1..200"\nformats = "html"\nwhere = "psuccess>0"', "a page holds"),
        ('table = "fudge"\nname = "FACES"', "name: an earlier entry"),
        ('name = "x"', '"table" is missing'),
        *(
            (f"table = 'fudge'\nname = '{name}'", "name: ")
            for name in ["../out", "/tmp/out", r"..\out", "C:out", "..", "", "index", "nul"]
        ),
    ],
)
def test_a_bad_entry_is_named_and_nothing_is_written(refused, entry, cause):
    Path("r.toml").write_text(f"{START}[[table]]\n{entry}\n")
    message = refused("build r.toml -o out/deep")
    assert "r.toml: [[table]] 2 " in message and cause in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (START.replace("1", "2"), "format_version is '2'"),
        (START.replace("format_version = 1", ""), "format_version = 1"),
        (START + "die = 1..5", "line 4"),
        (START.replace("[[table]]", "[table]"), "double brackets"),
        ("format_version = 1", "no [[table]]"),
        (START + '[[grid]]\ntable = "fudge"\nrows = "dise"', "[[grid]] 1 (fudge): rows: unknown column"),
        (START + 'name = "handout"\n[[grid]]\ntable = "fudge"', "two things would be written to handout.html"),
        (START + '[[chart]]\ntable = "fudge"\nx = "dise"', "[[chart]] 1 (fudge): x: unknown column"),
    ],
)
def test_a_bad_recipe(refused, text, cause):
    Path("r.toml").write_text(text)
    assert cause in refused("build r.toml")


def test_a_build_follows_no_link_out_and_keeps_a_strangers_readme(run):
    Path("r.toml").write_text(START)
    Path("out").mkdir()
    for path in "outside.txt", "out/README.md":
        Path(path).write_text("mine")
    Path("out/faces.csv").symlink_to("../outside.txt")
    assert "README.md is not ours" in run("build r.toml -o out").err
    assert Path("outside.txt").read_text() == Path("out/README.md").read_text() == "mine"
    assert len(rt.read("out/faces.csv")) == 280


def test_one_entry_cannot_replace_the_file_that_another_reads(refused):
    Path("faces.csv").write_text("die,rerolls,note\n6,1,mine\n")
    Path("r.toml").write_text(f'{START}[[table]]\ntable = "equivalence"\nrows-from = "faces.csv"\n')
    assert "would be lost" in refused("build r.toml -o .")
