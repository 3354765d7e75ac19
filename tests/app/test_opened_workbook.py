"""A workbook that is opened in the app gives the rows that were first made. SEEDS=40 tries more questions."""

import os
from pathlib import Path

from tests.app.client import download, settled
from tests.helpers import every_table
from tests.rows.test_question import command_in, first_made


@every_table
def test_it_gives_the_rows_first_made(visit, name):
    for seed in range(int(os.environ.get("SEEDS", 1))):
        first_made(name, seed)
        page = visit()
        page.get_by_label("A workbook to open").set_input_files("t.xlsx")
        page.wait_for_url("**/table/**")
        assert settled(page) == "shown", (command_in("t.xlsx"), page.locator(".mistake:visible").all_inner_texts())
        assert download(page, "CSV") == Path("first.csv").read_bytes(), command_in("t.xlsx")
        page.close()
