import pytest

from browsers import chromium


@pytest.fixture(scope="module")
def browser():
    """Last for one module only, because Playwright holds the event loop that other tests need."""
    with chromium() as opened:
        yield opened


@pytest.fixture
def open_tab(browser):
    """Open a report. The test fails on any request, and on any error in the page."""
    yield browser.open_tab
    browser.forget()


@pytest.fixture
def report(open_tab):
    """Save a result's report, and open its page."""

    def show(result, **options):
        result.save("report.html", **options)
        if not tabs:
            tabs.append(open_tab("report.html"))
        else:
            tabs[0].reload()
        return tabs[0].page

    tabs = []
    return show
