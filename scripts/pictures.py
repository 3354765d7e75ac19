"""Make the pictures of the README and the docs again. It needs Chromium, LibreOffice and poppler."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pandas as pd
from browser import chromium
from playwright.sync_api import Page
from running_app import running_app

import rerolltables

PICTURES = Path(__file__).resolve().parents[1] / "docs" / "pictures"
WEAPONS = "Weapon\tA\tBS\tS\tAP\tD\nRifles\t20\t3+\t4\t-1\t1\nCannon\t1D6\t4+\t9\t-3\tD6+1\n"
UNITS = "Unit,Models,T,Sv,W\nLevy,10,3,5+,1\nGuards,3,5,3+,3\n"


def standard_set(page: Page) -> None:
    with tempfile.TemporaryDirectory() as name:
        rerolltables.build(folder=name, formats="html,png")
        shutil.copyfile(Path(name, "reroll-against-modifiers.png"), PICTURES / "chart.png")
        page.goto(Path(name, "opposed.html").as_uri())
        page.wait_for_selector("#chosen-cell")
        page.screenshot(path=PICTURES / "explorer.png", full_page=True)


def workbook() -> None:
    builds = pd.DataFrame({"Build": ["Brute", "Duelist", "Soldier"], "Offense": ["d520", "d400(2x)", "d450(1x)"]})
    defenses = ["d120(-1x)", "d420(-2x)", "d380(2x)", "d900(3x)"]
    monsters = pd.DataFrame({"Monster": ["Rat", "Ogre", "Knight", "Dragon"], "Defense": defenses})
    with tempfile.TemporaryDirectory() as name:
        rerolltables.write(rerolltables.opposed(rows_from=[builds, monsters]), Path(name, "fights.xlsx"))
        profile = f"-env:UserInstallation={Path(name, 'profile').as_uri()}"
        subprocess.run(["soffice", profile, "--convert-to", "pdf", "fights.xlsx"], cwd=name, check=True)
        first_page = ["-singlefile", "-png", "-r", "110", "-y", "40", "-H", "480"]
        subprocess.run(["pdftoppm", *first_page, "fights.pdf", PICTURES / "workbook"], cwd=name, check=True)


def the_app(page: Page) -> None:
    with running_app() as app:
        page.goto(f"{app.address}table/check?roll=d20%2B7, d20%2B7%2Bd4&rerolls=0, 1&target=12..24#at.target=18")
        page.wait_for_selector("#chosen-cell")
        page.screenshot(path=PICTURES / "app.png", clip={"x": 0, "y": 0, "width": 1280, "height": 860})

        page.goto(f"{app.address}?rolls=3d6; 2d10; 4d6kh3")
        page.wait_for_selector("#quick svg")
        page.locator("#box").screenshot(path=PICTURES / "home.png")

        page.goto(f"{app.address}table/attack")
        page.click("#lists summary")
        page.get_by_label("The cells of list 1").fill(WEAPONS)
        page.get_by_label("The file of list 2").set_input_files(
            {"name": "units.csv", "mimeType": "text/csv", "buffer": UNITS.encode()}
        )
        page.wait_for_selector("#sentence:has-text('Levy')")
        page.locator("#form").screenshot(path=PICTURES / "lists.png")


if __name__ == "__main__":
    workbook()
    with chromium() as browser:
        PICTURES.mkdir(exist_ok=True)
        for draw in standard_set, the_app:
            draw(browser.new_page(viewport={"width": 1280, "height": 900}))
