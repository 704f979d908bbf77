"""Chromium and Firefox behind the few acts of a reviewer, on reports opened as local files."""

import json
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
LOCAL = ("file:", "data:", "blob:")
SELECT = """(node, words) => {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT), nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const [first, last] = words.map((word) => nodes.find((n) => n.data.includes(word)));
    const end = last.data.indexOf(words[1]) + words[1].length;
    getSelection().setBaseAndExtent(first, first.data.indexOf(words[0]), last, end);
}"""


def eventually(read, expected):
    """Wait for the value, because storage and loaded files reach a page with a delay."""
    for _ in range(100):
        if read() == expected:
            return
        time.sleep(0.05)
    assert read() == expected, f"{read()} is not {expected}"


class Tab:
    def text(self, selector):
        return self.run(f"document.querySelector({json.dumps(selector)}).innerText")

    def click_at_once(self, selector):
        """Click by script, because a real click waits for several frames."""
        self.run(f"document.querySelector({json.dumps(selector)}).click()")

    def is_shown(self, selector):
        return self.run(f"document.querySelector({json.dumps(selector)}).checkVisibility()")

    def row(self, *words):
        rows = self.run(
            "[...document.querySelectorAll('#list li')].map((r) => [r.id, r.innerText])"
        )
        (row_id,) = [row_id for row_id, text in rows if all(word in text for word in words)]
        return f"#{row_id}"

    def decide(self, words, button):
        self.click(self.row(words))
        self.click(f"#{button}")

    def verdict(self, *words):
        text = self.text(self.row(*words))
        return next((word for word in ("accepted", "rejected") if word in text.split()), None)

    def load(self, path):
        self.run("document.getElementById('message').hidden = true")
        self.upload(str(Path(path).resolve()))
        eventually(lambda: self.is_shown("#message"), True)


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page = page
        self.run, self.click, self.fill = page.evaluate, page.click, page.fill
        self.reload, self.close = page.reload, page.close

    def upload(self, path):
        self.page.set_input_files("#file", path)

    def sign(self, name):
        self.fill("#reviewer", name)
        self.page.keyboard.press("Enter")
        return self

    def select(self, first, last):
        """Select the text from `first` to `last` in the file that is open."""
        self.page.locator("#leaves :is(.flow, text)").first.wait_for()
        self.page.locator("#leaves").evaluate(SELECT, [first, last])
        eventually(lambda: self.text("#selection").endswith(last), True)

    def correct(self, words, selection=None, modality=None, *, teaches=False):
        self.click_at_once(self.row(words))
        self.click_at_once("#correct")
        if selection:
            self.select(*selection)
        if modality:
            self.page.select_option("#amend-modality", modality)
        if teaches:
            self.page.check("#teach")
        self.click_at_once("#amend")

    def add(self, first, last):
        self.click_at_once("#browse")
        self.select(first, last)
        self.click_at_once("#amend")

    def save(self, path):
        with self.page.expect_download() as download:
            self.click("#save")
        download.value.save_as(path)
        return path


class FirefoxTab(Tab):
    def __init__(self, driver, downloads):
        self._driver, self._handle = driver, driver.current_window_handle
        self._downloads = downloads

    def _front(self):
        self._driver.switch_to.window(self._handle)
        return self._driver

    def _find(self, selector):
        return self._front().find_element("css selector", selector)

    def run(self, script):
        return self._front().execute_script(f"return {script}")

    def click(self, selector):
        self._find(selector).click()

    def fill(self, selector, text):
        self._find(selector).clear()
        self._find(selector).send_keys(text)

    def reload(self):
        self._front().refresh()

    def close(self):
        self._front().close()

    def upload(self, path):
        self._find("#file").send_keys(path)

    def save(self, path):
        self.click("#save")
        saved = self._downloads / "decisions.json"
        eventually(lambda: saved.exists() and saved.read_bytes().endswith(b"}"), True)
        shutil.move(saved, path)
        return path


class Chromium:
    def __init__(self, browser):
        self._browser, self._profiles, self._faults = browser, {}, []

    def open_tab(self, path="report.html", profile=""):
        """Each `profile` has a storage of its own."""
        if profile not in self._profiles:
            size = {"width": 1400, "height": 900}
            self._profiles[profile] = self._browser.new_context(viewport=size)
        page, fail = self._profiles[profile].new_page(), self._faults.append
        page.set_default_timeout(10_000)
        page.on("request", lambda request: request.url.startswith(LOCAL) or fail(request.url))
        page.on("console", lambda message: message.type == "error" and fail(message.text))
        page.on("pageerror", lambda error: fail(error))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(Path(path).resolve().as_uri())
        return ChromiumTab(page)

    def forget(self):
        while self._profiles:
            self._profiles.popitem()[1].close()
        faults, self._faults = self._faults, []
        assert faults == []


class Firefox:
    def __init__(self, driver, downloads):
        self._driver, self._downloads = driver, downloads
        self._first, self._tabs = driver.current_window_handle, []

    def open_tab(self, path="report.html"):
        self._driver.switch_to.window(self._first)
        self._driver.switch_to.new_window("tab")
        self._driver.get(Path(path).resolve().as_uri())
        self._tabs.append(FirefoxTab(self._driver, self._downloads))
        return self._tabs[-1]

    def forget(self):
        self._tabs[-1].run("localStorage.clear()")
        while self._tabs:
            self._tabs.pop().close()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        yield Chromium(playwright.chromium.launch(executable_path=program, args=QUIET))


@contextmanager
def firefox(downloads):
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    # With the driver's path given, Selenium fetches nothing.
    service = webdriver.FirefoxService(shutil.which("geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield Firefox(driver, downloads)
