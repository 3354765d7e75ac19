import re
from pathlib import Path

import pytest


def test_players_spellings_and_negative_values(ok):
    typed = ok("modifier --die d6,D10 --target 4+ --rerolls -1x..1x --modifier −1 --modifier +1,1 --rule 'Failed'")
    assert typed == ok("modifier --die 6,10 --target 4 --rerolls=-1,0,1 --modifier=-1,1")


def test_a_dry_run_prints_rows_and_size_and_writes_nothing(ok):
    assert ok("opposed --offense-die 1..1000 --defense-die 1..1000 -o all.parquet --dry-run").startswith(
        "121,000,000 rows: about 3."
    )
    assert "opposed: 48,400 rows" in ok("build --dry-run")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("ending", ["csv", "parquet", "xlsx", "md", "txt", "html"])
def test_the_estimated_size_is_near_the_real_one(ok, ending):
    line = f"opposed --offense-die 100..900:100 --defense-die 33..999:50 -o t.{ending}"
    number, unit = re.search(r"about (\S+) (\w+)", ok(f"{line} --dry-run")).groups()
    ok(line)
    assert float(number) * {"kB": 1e3, "MB": 1e6}[unit] == pytest.approx(Path(f"t.{ending}").stat().st_size, rel=0.3)
