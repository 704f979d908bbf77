import pytest

from browsers import chromium


@pytest.fixture(scope="module")
def browser():
    """For one module only: Playwright holds the thread's event loop, which other tests need."""
    with chromium() as opened:
        yield opened


@pytest.fixture
def open_tab(browser):
    """Opens a report. The test fails on any request, and on any error in the page."""
    yield browser.open_tab
    browser.forget()


@pytest.fixture
def report(open_tab):
    """The page of a result's report."""

    def show(result, **options):
        result.save("report.html", **options)
        if not tabs:
            tabs.append(open_tab("report.html"))
        else:
            tabs[0].reload()
        return tabs[0].page

    tabs = []
    return show
