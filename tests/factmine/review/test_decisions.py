"""Decisions stay on their facts, merge between reviewers, and settle what is handed over."""

import json
import random
from pathlib import Path

import openpyxl
import pytest

import factmine
from browsers import eventually
from documents import write

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.needs("chromium")]
FAN, PUMP = "The fan shall stop at once.", "The pump shall deliver 40 bar."
LAMP, DOOR = "The lamp shall glow.", "The door shall lock."


def report_of(*paragraphs, previous=None, path="report.html"):
    write("in/spec.md", "\n\n".join(paragraphs))
    result = factmine.requirements("in")
    (factmine.carry_over(result, previous) if previous else result).save(path)
    return path


def answers_in(path):
    rows = json.loads(Path(path).read_text("utf-8"))["rows"]
    return {(row["source"], row["text"]): row["answers"] for row in rows if row["answers"]}


def test_a_decision_stays_with_its_file_when_another_gains_the_sentence(open_tab):
    tab = open_tab(report_of(FAN))
    tab.decide("fan", "accept")

    write("in/lot1/spec.md", FAN)
    write("in/a.md", FAN)
    report_of(FAN)
    tab.reload()

    assert answers_in(tab.save("d.json")) == {("in/spec.md", FAN): {"Decision": "accepted"}}


def test_a_decision_stays_with_its_section_when_a_figure_becomes_a_neighbours(open_tab):
    text = "## Main\n\nThe tank shall hold {} litres.\n\n## Spare\n\nThe tank shall hold {} litres."
    tab = open_tab(report_of(text.format(3, 7)))
    tab.decide("7 litres", "reject")

    report_of(text.format(7, 9))
    tab.reload()

    assert answers_in(tab.save("d.json")) == {
        ("in/spec.md", "The tank shall hold 9 litres."): {"Decision": "look again (was rejected)"}
    }


def test_a_colleagues_file_merges_and_a_clash_shows_both_sides(open_tab):
    ada, ben = open_tab(report_of(FAN, PUMP), "ada"), open_tab("report.html", "ben")
    for tab, name, button in ((ada, "Ada", "accept"), (ben, "Ben", "reject")):
        tab.decide("fan", button)
        tab.page.type("#comment", f"{button} it")
        tab.fill("#reviewer", name)
        tab.page.keyboard.press("Enter")
    ben.decide("pump", "accept")

    ada.load(ben.save("ben.json"))

    assert ada.text("#progress") == "1 of 2 decided, 1 clash"
    assert all(side in ada.text("#history") for side in ("Ada accepted", "Ben rejected"))
    assert answers_in(ada.save("ada.json"))["in/spec.md", FAN] == {
        "Decision": "clash (accepted, rejected)",
        "Comment": "Ada: accept it\nBen: reject it",
    }
    ada.decide("fan", "reject")
    ben.load(ada.save("ada.json"))
    assert ben.text("#progress") == "2 of 2 decided"


def test_decisions_of_another_project_are_only_offered(open_tab, here, monkeypatch):
    theirs = open_tab(report_of(FAN, PUMP))
    theirs.decide("fan", "accept")
    saved = theirs.save(here / "theirs.json")
    (here / "other").mkdir()
    monkeypatch.chdir(here / "other")
    tab = open_tab(report_of(FAN, LAMP))

    tab.load(saved)
    assert tab.verdict("fan") is None
    tab.click("text=Take them")
    assert tab.verdict("fan") == "accepted"
    tab.load(write("list.json", "[1]"))
    assert "list.json holds no decisions" in tab.text("#message")


def test_changed_wording_asks_for_a_new_look_until_someone_decides(open_tab):
    tab = open_tab(report_of(FAN, PUMP))
    tab.decide("pump", "accept")
    amended = FAN, PUMP.replace("40", "45")
    report_of(*amended, previous=tab.save("d.json"), path="matrix.xlsx")
    cells = {cell for row in openpyxl.load_workbook("matrix.xlsx").active.values for cell in row}
    assert "look again (was accepted)" in cells

    for previous in ("d.json", "matrix.xlsx"):
        tab = open_tab(report_of(*amended, previous=previous), previous)
        assert tab.text("#progress") == "0 of 2 decided, 1 to look at again"
        tab = open_tab(report_of(*amended, previous=tab.save("next.json")), previous)
        assert tab.text("#progress") == "0 of 2 decided, 1 to look at again"
        tab.decide("pump", "accept")
        tab.reload()
        assert tab.text("#progress") == "1 of 2 decided"


def test_a_section_and_a_selection_are_decided_at_once_and_undone(open_tab):
    tab = open_tab(report_of("## Air", FAN, PUMP, LAMP, "## Access", DOOR))

    def verdicts():
        return [tab.verdict(word) for word in ("fan", "pump", "lamp", "door")]

    tab.decide("pump", "reject")
    tab.click("#accept-all")
    assert verdicts() == ["accepted", "rejected", "accepted", None]
    tab.click(tab.row("lamp"))
    tab.click(tab.row("door"), modifiers=["Shift"])
    tab.page.keyboard.press("r")
    assert verdicts() == ["accepted", "rejected", "rejected", "rejected"]
    tab.page.keyboard.press("u")
    assert verdicts() == ["accepted", "rejected", "accepted", None]
    tab.click("#undo")
    tab.reload()
    assert verdicts() == [None, "rejected", None, None]


def test_a_page_without_storage_says_so_and_still_saves(open_tab):
    tab = open_tab(report_of(FAN), "denied")
    tab.page.add_init_script(
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException() } })"
    )
    tab.reload()
    assert tab.is_shown("#refusal")

    tab.decide("fan", "accept")

    assert answers_in(tab.save("d.json")) == {("in/spec.md", FAN): {"Decision": "accepted"}}


def test_export_leaves_rejected_facts_out_and_counts_them(open_tab, cli):
    tab = open_tab(report_of(FAN, PUMP))
    tab.decide("pump", "reject")
    report_of(FAN, PUMP, path="facts.json")
    export = "export", "facts.json", "--previous", tab.save("d.json")

    for format in ("markdown", "json"):
        handed = cli(*export, "-f", format).stdout
        assert FAN in handed
        assert PUMP not in handed
        assert "Left out: 1 fact that a reviewer rejected." in handed
    assert PUMP in cli(*export, "-f", "html").stdout


def test_a_rejected_value_leaves_a_placeholder_in_its_cell(open_tab, cli):
    sheet = write("a.md", "Mass: 4 kg\n\nPower: 5 kW")
    result = factmine.table(sheet, fields=["mass:quantity", "power:quantity"])
    result.save("facts.json")
    result.save("report.html")
    tab = open_tab("report.html")
    tab.click("#table >> text=5 kW")
    tab.click("#reject")

    handed = cli("export", "facts.json", "--previous", tab.save("d.json"), "-f", "csv").stdout

    assert "[fact: power]" in handed
    assert "kW" not in handed


class Reviewing:
    """Random acts in the tabs of one browser, beside a plain record of what should stand."""

    PARTS = ("fan", "pump", "lamp", "door", "hoist")

    def __init__(self, seed, open_tab):
        self.random, self.open_tab = random.Random(seed), open_tab
        # Both files have the same name, and all sentences are alike.
        self.figures = {(f"in/{lot}/spec.md", p): 10 for lot in "ab" for p in self.PARTS[:3]}
        self.decided, self.comments, self.files, self.tabs = {}, {}, [], []
        self.write_report(None)
        self.tabs.append(open_tab("report.html"))

    def sentence(self, key):
        return f"The {key[1]} shall start within {self.figures[key]} s."

    def write_report(self, previous):
        for source in {source for source, _ in self.figures}:
            keys = [(source, part) for part in self.PARTS if (source, part) in self.figures]
            write(source, "\n\n".join(f"## The {k[1]}\n\n{self.sentence(k)}" for k in keys))
        result = factmine.requirements("in")
        (factmine.carry_over(result, previous) if previous else result).save("report.html")
        for tab in self.tabs:
            tab.reload()

    def choose(self, tab):
        key = self.random.choice(sorted(self.figures))
        tab.click_at_once(tab.row(*key))
        return key

    def decide(self, tab):
        key, button = self.choose(tab), self.random.choice(["accept", "reject"])
        tab.click_at_once(f"#{button}")
        before, now = self.decided.get(key), (f"{button}ed", self.figures[key])
        if self.random.random() < 0.2:
            tab.click_at_once("#undo")
        else:
            self.decided[key] = None if now == before else now

    def comment(self, tab):
        key = self.choose(tab)
        self.comments[key] = f"Query {self.random.random()}"
        tab.fill("#comment", self.comments[key])
        tab.run("document.activeElement.blur()")

    def reload(self, tab):
        tab.reload()

    def open(self, tab):
        for other in (other for other in self.tabs if other is not tab):
            other.close()
        self.tabs = [tab, self.open_tab("report.html")]

    def save(self, tab):
        self.files.append(tab.save(f"{len(self.files)}.json"))

    def load(self, tab):
        if self.files:
            tab.load(self.random.choice(self.files))

    def regenerate(self, tab):
        previous = tab.save("previous.json") if self.random.random() < 0.5 else None
        key = f"in/{self.random.choice('ab')}/spec.md", self.random.choice(self.PARTS)
        self.figures[key] = self.figures.get(key, 9) + 1
        self.write_report(previous)

    def expected(self):
        answers = {key: {"Comment": text} for key, text in self.comments.items()}
        for key, (verdict, figure) in (
            (k, decision) for k, decision in self.decided.items() if decision
        ):
            told = verdict if figure == self.figures[key] else f"look again (was {verdict})"
            answers.setdefault(key, {})["Decision"] = told
        return {(key[0], self.sentence(key)): given for key, given in answers.items()}

    def act(self):
        acts = [self.comment, self.reload, self.open, self.save, self.load, self.regenerate]
        self.random.choice([*acts, *[self.decide] * 4])(self.random.choice(self.tabs))


def standing_in(tab):
    rows = json.loads(tab.run("decisions()"))["rows"]
    return {(row["source"], row["text"]): row["answers"] for row in rows if row["answers"]}


@pytest.mark.parametrize("seed", range(3))
def test_random_work_loses_no_decision_and_misplaces_none(seed, open_tab):
    work = Reviewing(seed, lambda path: open_tab(path, seed))

    for _ in range(40):
        work.act()
        for tab in work.tabs:
            eventually(lambda tab=tab: standing_in(tab), work.expected())

    elsewhere = open_tab("report.html", f"fresh {seed}")
    elsewhere.load(work.tabs[0].save("last.json"))
    assert answers_in(elsewhere.save("again.json")) == work.expected() != {}
