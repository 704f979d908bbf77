"""A rejected fact backs nothing, by any route, and no comment is dropped."""

import json
import shutil
from pathlib import Path

import docx
import openpyxl
import pytest

import factmine
from documents import TESTS, claims, docx_of, read, write
from reports import rejecting
from support.command import printed, result
from workbooks import rows_of

pytestmark = pytest.mark.usefixtures("here")
PLAIN = ("--local-models", "none")
HOIST = TESTS / "stored/hoist"


def winches():
    for name, mass in (("alder", 377), ("birch", 40), ("cedar", 90)):
        write(f"in/{name}.md", f"# {name.title()} winch\n\nMass: {mass} kg")
    return "in"


def decided(job, *words, **answers):
    return result(*job, "--previous", rejecting(result(*job)["facts"], *words, **answers))


def test_the_next_in_a_ranking_answers_once_the_first_is_rejected():
    found = decided(("ask", "Which winch has the highest mass?", winches(), *PLAIN), "377")

    (answer,) = found["answers"]
    assert (answer["sources"], answer["confidence"]) == (["in/cedar.md"], "uncertain")
    assert [(fact["value"], fact["confidence"]) for fact in found["facts"]] == [(90, "uncertain")]
    assert "377" not in json.dumps(found)


def test_the_next_in_a_ranking_may_be_rejected_too():
    ask = "ask", "Which winch has the highest mass?", winches(), *PLAIN
    facts = [*result(*ask)["facts"], *decided(ask, "377")["facts"]]

    found = result(*ask, "--previous", rejecting(facts, "377", "90"))

    assert found["answers"][0]["sources"] == ["in/birch.md"]


def test_a_count_is_made_again():
    ask = "ask", "How many winches have a mass above 50 kg?", winches(), *PLAIN

    assert [found["count"] for found in (result(*ask), decided(ask, "377"))] == [2, 1]


def test_a_count_of_log_lines_is_made_again():
    write("a.log", "ERROR disk full on alder\n" * 3 + "INFO well\n")
    write("b.log", "ERROR disk full on birch\n" * 2 + "INFO well\n")
    ask = "ask", "How many disk full errors?", "a.log", "b.log", *PLAIN

    assert [found["count"] for found in (result(*ask), decided(ask, "3 times"))] == [5, 2]


def test_a_rejected_answer_leaves_the_question_open():
    found = decided(("ask", "What is the mass of the Alder winch?", winches(), *PLAIN), "377")

    assert (found["facts"], [p["why"] for p in found["placeholders"]]) == (
        [],
        ["a reviewer rejected what was found"],
    )


def test_a_rejected_id_is_counted_as_such():
    write("a.md", "\n\n".join(f"LFT-0{n} The lift shall stop at floor {n}." for n in range(1, 5)))

    (count,) = decided(("requirements", "a.md"), "floor 2")["reconciliation"]

    assert (count["printed"], count["listed"], count["rejected"]) == (4, 3, ["LFT-02"])


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        (
            "A **shaft** is hard. The lid is [red](x.htm).",
            "is hard. [a.md:1] [fact: The lid is red.]",
        ),
        (
            "- The lid is red.\n- A shaft is hard.",
            "- [fact: The lid is red.]\n- A shaft is hard. [",
        ),
        ("# Parts\n\nThe lid\nis red.", "# Parts\n\n[fact: The lid is red.]"),
    ],
)
def test_a_rejected_claim_becomes_a_placeholder_without_the_drafts_file(draft, expected):
    write("a.md", "A shaft is hard. The lid is red.")
    printed("check", write("d.md", draft), "a.md", "-o", "a.json", *PLAIN)
    decisions = rejecting(json.loads(Path("a.json").read_text("utf-8"))["facts"], "lid")
    Path("d.md").unlink()

    assert expected in factmine.carry_over(factmine.load_result("a.json"), decisions).draft.markdown


@pytest.mark.parametrize(
    "suffix", ["txt", "json", "jsonl", "md", "csv", "html", "xlsx", "docx", "reqif"]
)
@pytest.mark.parametrize("job", ["requirements", "table", "check"])
def test_the_comment_on_a_rejected_fact_is_in_every_format(job, suffix):
    write("a.md", "The mast shall fold.\n\nMast: 4 m")
    more = {
        "table": ["a.md", "--field", "mast"],
        "check": [docx_of("d.docx", "The mast shall fold."), "a.md"],
    }
    command = job, *more.get(job, ["a.md"]), *PLAIN
    decisions = rejecting(result(*command)["facts"], "ast", Comment="Out of scope")

    printed(*command, "--previous", decisions, "-o", path := Path(f"out.{suffix}"))

    assert "Out of scope" in (read(path).text if suffix.endswith("x") else path.read_text("utf-8"))
    if (job, suffix) == ("check", "docx"):
        assert docx.Document(path).paragraphs[0].text == "[fact: The mast shall fold.]"


def test_a_rejection_lasts_through_the_workbook_until_the_wording_changes():
    write("a.md", "The mast shall fold.\n\nThe hook shall hold 2 t.")
    decisions = rejecting(result("requirements", "a.md")["facts"], "hook")
    printed("requirements", "a.md", "--previous", decisions, "-o", "a.xlsx")
    printed("requirements", "a.md", "--previous", "a.xlsx", "-o", "b.xlsx")
    write("a.md", "The mast shall fold.\n\nThe hook shall hold 3 t.")
    printed("requirements", "a.md", "--previous", "b.xlsx", "-o", "c.xlsx")

    assert [row["Text"] for row in rows_of("b.xlsx")] == ["The mast shall fold."]
    assert [row["Text"] for row in rows_of("b.xlsx", "Rejected")] == ["The hook shall hold 2 t."]
    assert [row["Decision"] for row in rows_of("c.xlsx")] == [None, "look again (was rejected)"]
    assert rows_of("c.xlsx", "Rejected") == []


def test_an_answer_never_moves_to_another_field():
    write("a.md", "Net mass: 4 kg\n\nGross mass: 4 kg")
    factmine.table("a.md", fields=["net mass"]).save("a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    book["Facts"].cell(2, [c.value for c in book["Facts"][1]].index("Response") + 1, "Weighed")
    book.save("a.xlsx")

    factmine.carry_over(factmine.table("a.md", fields=["gross mass"]), "a.xlsx").save("b.xlsx")

    assert [(r["Text"], r["Response"], r["Change"]) for r in rows_of("b.xlsx", "Facts")] == [
        ("Gross mass: 4 kg", None, "new"),
        ("Net mass: 4 kg", "Weighed", "vanished"),
    ]


@pytest.mark.parametrize("job", ["requirements", "table", "ask", "check"])
def test_results_of_the_second_release_open_whole(job):
    path = HOIST / f"{job}.json"

    assert factmine.load_result(path).model_dump(mode="json") == json.loads(path.read_bytes())


@pytest.fixture
def hoist(here):
    shutil.copytree(HOIST, here, dirs_exist_ok=True)
    return lambda job: factmine.carry_over(
        factmine.load_result(f"{job}.json"), f"{job}-decisions.json"
    )


def test_decisions_of_the_second_release_are_applied_whole(hoist):
    hoist("requirements").save("a.xlsx")

    assert [(r["Id"], r["Text"], r["Decision"], r["Comment"]) for r in rows_of("a.xlsx")] == [
        ("HST-01", "The hoist shall lift 500 kg.", "accepted", "Agreed"),
        ("HST-02", "The brake shall hold the load.", "accepted", None),
        ("HST-04", "The paint is grey.", None, None),
    ]
    assert [row["Comment"] for row in rows_of("a.xlsx", "Rejected")] == ["Not ours"]
    assert hoist("ask").answers[0].sources == ("sheets/cedar.md",)
    assert claims(hoist("check")) == ["The hoist shall lift 500 kg."]
    cells = hoist("table").to_pandas().fillna("")
    assert cells["mass comment"].tolist() == ["That is the crate", "", ""]
    assert cells["colour decision"].tolist() == ["", "accepted", ""]


def test_a_workbook_of_the_second_release_opens_whole(hoist):
    printed("requirements", "spec.md", "--previous", "requirements.xlsx", "-o", "b.xlsx")

    assert rows_of("b.xlsx")[0].keys() == rows_of("requirements.xlsx")[0].keys()
    assert [(r["Response"], r["Status"], r["Change"]) for r in rows_of("b.xlsx")] == [
        (f"Answer to HST-0{n}", "Compliant", "unchanged") for n in (1, 2, 3)
    ]
    assert "12" in read("b.xlsx").text


@pytest.mark.needs("chromium")
@pytest.mark.parametrize("kept_in", ["browser", "file"])
def test_a_review_of_the_second_release_opens_whole_in_the_report(kept_in, hoist, open_tab):
    factmine.load_result("requirements.json").save("report.html")
    tab = open_tab()
    if kept_in == "file":
        tab.load("requirements-decisions.json")
    else:
        old = json.loads(Path("requirements-decisions.json").read_text("utf-8"))["log"][0][
            "project"
        ]
        storage = (
            Path("requirements-storage.json")
            .read_text("utf-8")
            .replace(old, tab.run("data.project"))
        )
        tab.run(f"Object.entries({storage}).forEach((item) => localStorage.setItem(...item))")
    tab.reload()
    again = factmine.carry_over(factmine.load_result("requirements.json"), tab.save("again.json"))

    assert tab.text("#progress") == "3 of 4 decided"
    assert (
        again.to_pandas()
        .drop(columns="id")
        .equals(hoist("requirements").to_pandas().drop(columns="id"))
    )
