from pathlib import Path

import pytest

import rerolltables as rt


@pytest.fixture
def explore(new_tab):
    """Open a table's page. Any console message, script error or request for anything else fails the test."""
    complaints = []

    def explore(table, fragment="", size=None, before="", **options):
        rt.write(table, "table.html", **options)
        page, address = new_tab(), Path("table.html").resolve().as_uri()
        page.add_init_script(before)
        if size:
            page.set_viewport_size(size)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on(
            "request",
            lambda request: request.url.startswith((address, "blob:", "data:")) or complaints.append(request.url),
        )
        page.goto(address + fragment)
        page.wait_for_selector("body[data-ready]")
        return page

    yield explore
    assert not complaints
