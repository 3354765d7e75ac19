import os

import pytest

from scripts.running_app import running_app

pytest.register_assert_rewrite("tests.app.walk")


@pytest.fixture(scope="session")
def app_folder(tmp_path_factory):
    """Where the app keeps its temporary folders."""
    return tmp_path_factory.mktemp("app")


@pytest.fixture(scope="session")
def app(app_folder):
    with running_app(os.environ | {"TMPDIR": str(app_folder)}) as running:
        yield running


@pytest.fixture
def visit(app, new_tab):
    """Open an address of the app in a new tab. A console message, script error or request elsewhere is a failure."""
    complaints = []

    def visit(path="", size=None):
        page = new_tab()
        if size:
            page.set_viewport_size(size)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on(
            "request", lambda sent: sent.url.startswith((app.address, "blob:", "data:")) or complaints.append(sent.url)
        )
        page.goto(app.address + path)
        page.wait_for_selector("main[data-state]:not([data-state=working]), #lines strong")
        return page

    yield visit
    assert not complaints
