"""What the browser stores of a review, in Chromium and in Firefox."""

import json
import shutil
from pathlib import Path

import pytest

import factmine
from browsers import chromium, eventually, firefox
from documents import write

pytestmark = pytest.mark.usefixtures("here")
STORED = Path(__file__).parents[2] / "stored"
FAN, PUMP = "The fan shall stop at once.", "The pump shall deliver 40 bar."
FILL_STORAGE = """(() => {
  for (let size = 1 << 22; size >= 1; size >>= 1) {
    try { for (let n = 0; ; n++) localStorage.setItem(`${size}.${n}`, "x".repeat(size)); } catch {}
  }
})()"""


@pytest.fixture(
    scope="module",
    params=[
        pytest.param("chromium", marks=pytest.mark.needs("chromium")),
        pytest.param("firefox", marks=pytest.mark.needs("firefox-esr", "geckodriver")),
    ],
)
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with chromium() if request.param == "chromium" else firefox(downloads) as opened:
        yield opened


def report_of(*sentences, previous=None):
    result = factmine.requirements(write("spec.md", "\n\n".join(sentences)))
    (factmine.carry_over(result, previous) if previous else result).save("report.html")
    return "report.html"


def test_two_tabs_keep_and_show_each_others_decisions(open_tab):
    first, second = open_tab(report_of(FAN, PUMP)), open_tab()

    first.decide("fan", "accept")
    second.decide("pump", "reject")

    eventually(lambda: first.verdict("pump"), "rejected")
    second.reload()
    assert (second.verdict("fan"), second.verdict("pump")) == ("accepted", "rejected")


def test_loaded_decisions_outlast_a_reload_and_a_newer_file_of_that_name_loads(open_tab):
    tab = open_tab(report_of(FAN, PUMP))
    tab.decide("fan", "accept")
    tab.save("older.json")
    tab.decide("pump", "reject")
    tab.save("newer.json")
    tab.run("localStorage.clear()")
    tab.reload()

    tab.load(shutil.copy("older.json", "decisions.json"))
    assert (tab.verdict("fan"), tab.verdict("pump")) == ("accepted", None)
    tab.load(shutil.copy("newer.json", "decisions.json"))
    tab.reload()

    assert (tab.verdict("fan"), tab.verdict("pump")) == ("accepted", "rejected")


def test_a_new_report_keeps_decisions_and_asks_for_a_look_at_changed_wording(open_tab):
    tab = open_tab(report_of(FAN, PUMP))
    tab.decide("fan", "accept")
    tab.decide("pump", "accept")

    report_of("The lamp shall glow.", FAN, PUMP.replace("40", "45"))
    tab.reload()
    tab.click(tab.row("pump"))

    assert [tab.verdict(word) for word in ("lamp", "fan", "pump")] == [None, "accepted", None]
    assert tab.text("#progress") == "1 of 3 decided, 1 to look at again"
    assert PUMP in tab.text("#history")


def test_two_projects_with_one_sentence_share_no_decision(open_tab, here, monkeypatch):
    tab = open_tab(report_of(FAN, PUMP))
    tab.decide("fan", "accept")
    (here / "other").mkdir()
    monkeypatch.chdir(here / "other")

    shutil.copy(report_of(FAN, PUMP), here / "report.html")
    tab.reload()

    assert tab.text("#progress") == "0 of 2 decided"


def test_a_withdrawn_acceptance_stays_withdrawn(open_tab):
    tab = open_tab(report_of(FAN, PUMP))
    tab.decide("fan", "accept")
    report_of(FAN, PUMP, previous=tab.save("decisions.json"))
    tab.run("localStorage.clear()")
    tab.reload()
    assert tab.verdict("fan") == "accepted"

    tab.decide("fan", "accept")
    tab.reload()
    tab.load("decisions.json")

    assert tab.verdict("fan") is None


def test_the_page_says_what_is_unsaved_and_when_storage_is_full(open_tab):
    tab = open_tab(report_of(FAN, PUMP))
    tab.decide("fan", "accept")
    tab.reload()
    assert (tab.text("#unsaved"), tab.is_shown("#refusal")) == ("1 unsaved change", False)

    tab.run(FILL_STORAGE)
    tab.decide("pump", "reject")
    assert tab.is_shown("#refusal")
    rows = json.loads(Path(tab.save("decisions.json")).read_text("utf-8"))["rows"]

    assert [row["answers"]["Decision"] for row in rows] == ["accepted", "rejected"]
    assert not tab.is_shown("#unsaved")


@pytest.mark.parametrize("kept_in", ["browser", "file"])
def test_decisions_of_the_first_release_open_whole(kept_in, open_tab):
    result = factmine.load_result(STORED / "lift/result-1.json")
    result.save("report.html")
    tab, old = open_tab(), STORED / "lift/decisions-1.json"

    if kept_in == "file":
        tab.load(old)
    else:
        storage = (STORED / "lift/storage-1.json").read_text("utf-8")
        tab.run(f"Object.entries({storage}).forEach((item) => localStorage.setItem(...item))")
    tab.reload()

    def answers(path):
        return [
            (r["text"], r["answers"]) for r in json.loads(Path(path).read_text("utf-8"))["rows"]
        ]

    assert answers(tab.save("decisions.json")) == answers(old)
    review = factmine.carry_over(result, old).review
    rows = [*(carried.earlier for carried in review.lines.values()), *review.rejected]
    assert sorted(((r.text, r.answers) for r in rows), key=str) == sorted(answers(old), key=str)
    assert sum(bool(given) for _, given in answers(old)) == 3
