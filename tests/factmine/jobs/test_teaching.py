"""A reading that does not add up says so, accounts for what it left, and learns from an example."""

import json

import pymupdf
import pytest

import factmine
from documents import docx_of, markdown_table, pdf_of, write
from support.command import attempt, printed, result

pytestmark = pytest.mark.usefixtures("here")
THINGS = ["sluice", "weir", "culvert", "penstock", "spillway"]
ODD_IDS = "\n\n".join(f"w~{n}7\n\nThe keeper shall clear the {t}." for n, t in enumerate(THINGS, 1))
WITH_REASONS = "\n\n".join(
    f"LK-{n} The keeper shall clear the {thing}. Leaves gather there in autumn."
    for n, thing in enumerate(THINGS, 1)
)


def rows(*args):
    return [(fact["label"], fact["claim"]) for fact in result("requirements", *args)["facts"]]


def test_ids_that_label_no_row_leave_nothing_verified_and_open_the_result():
    found = result("requirements", write("a.md", ODD_IDS))

    assert {fact["confidence"] for fact in found["facts"]} == {"uncertain"}
    assert found["reconciliation"][0]["not_found"] == [f"w~{n}7" for n in range(1, 6)]
    for format in ("table", "markdown"):
        opening = " ".join(printed("requirements", "a.md", "--format", format).split()[:40])
        assert opening.lstrip("*").startswith("a.md may be misread: 5 ids like w")
        assert "--example" in opening


def test_an_example_teaches_an_id_of_any_shape():
    found = result("requirements", write("a.md", ODD_IDS), "--example", "w~27=The keeper ... weir")

    assert [(f["label"], f["confidence"]) for f in found["facts"]] == [
        (f"w~{n}7", "verified") for n in range(1, 6)
    ]
    assert "doubts" not in found["reconciliation"][0]


def test_an_example_teaches_where_all_records_end():
    taught = rows(write("a.md", WITH_REASONS), "--example", "LK-2=The keeper … the weir.")

    assert [claim for _, claim in taught] == [f"The keeper shall clear the {t}." for t in THINGS]


def test_an_example_chooses_among_columns():
    table = markdown_table(
        ("ID", "Ours", "Text", "Agreed"),
        *((f"A-{n}", f"B-{n}", f"It shall suit {t}.", f"Clean {t}") for n, t in enumerate(THINGS)),
    )

    taught = rows(write("a.md", table), "--example", "B-1=Clean weir")

    assert [row for row in taught if row[0]] == [
        (f"B-{n}", f"Clean {thing}") for n, thing in enumerate(THINGS)
    ]


def test_an_example_may_be_set_for_some_files_only():
    write("in/a.md", WITH_REASONS), write("in/b.md", WITH_REASONS.replace("keeper", "warden"))
    write("factmine.toml", '[files."a.md"]\nexample = "LK-2=The keeper ... the weir"')

    assert ["autumn" in claim for _, claim in rows("in")] == [False] * 5 + [True] * 5


def test_an_example_that_no_file_prints_is_named():
    found = result("requirements", write("a.md", WITH_REASONS), "--example", "LK-2=The owner")

    assert found["notices"] == [
        "No file has the id and the words of “LK-2=The owner”; check --example."
    ]


@pytest.mark.parametrize("example", ["LK-2", "=The keeper", "LK-2=The keeper ...", "LK-2=..."])
def test_an_example_with_no_id_or_no_words_is_refused(example):
    done = attempt("requirements", write("a.md", WITH_REASONS), "--example", example)

    assert (done.returncode, "ID=first words ... last words" in done.stderr) == (2, True)


def test_an_id_pattern_finds_ids_that_stand_behind_a_symbol():
    ids = [f"LK-B_{n}" for n in range(2101, 2106)]
    parts = ([f"\uf0d6 {i} Duty", f"The keeper MUST open {i[-1]} gates.", "\uf0d5"] for i in ids)
    path = docx_of("lock.docx", *(text for part in parts for text in part))

    assert [label for label, _ in rows(path, "--id-pattern", "LK-B_[0-9]+")] == ids


def test_each_numbered_paragraph_and_each_modal_is_a_fact_or_unlisted_with_its_reason():
    text = (
        "# Terms\n\n1. The lock is old and deep.\n\n2. The keeper shall paint it.\n\n"
        "“Gate” shall mean the lower gate.\n\nFor example, a crew should wait.\n\n"
        "Frost may cause delays."
    )

    found = result("requirements", write("a.md", text))
    (count,) = found["reconciliation"]

    assert [
        (entry["quote"], entry["why"], entry["evidence_path"]) for entry in count["unlisted"]
    ] == [
        ("The lock is old and deep.", "it has no modal verb, and gives no order", "a.md:3"),
        ("“Gate” shall mean the lower gate.", "it defines a term", "a.md:7"),
        ("For example, a crew should wait.", "it is an example", "a.md:9"),
        ("Frost may cause delays.", "its modal only describes", "a.md:11"),
    ]
    assert [fact["claim"] for fact in found["facts"]] == ["The keeper shall paint it."]


def test_a_number_that_a_series_passes_over_is_named():
    text = "\n\n".join(f"LK-0{n} The keeper shall oil gate {n}." for n in (1, 2, 3, 5, 6, 7))

    assert "Never printed in a.md: LK-04" in printed("requirements", write("a.md", text))


def test_a_table_that_traces_another_documents_requirements_gives_none():
    table = markdown_table(
        ("Requirement", "Description", "Satisfied by"),
        *((f"TOP-{n}", f"The canal shall pass {n} boats.", f"LK-{n}") for n in range(1, 6)),
    )

    found = result("requirements", write("a.md", f"{WITH_REASONS}\n\n# Annex\n\n{table}"))

    assert [fact["label"] for fact in found["facts"]] == [f"LK-{n}" for n in range(1, 6)]
    assert "TOP-1 of another document" in json.dumps(found["reconciliation"])


def test_a_sentence_about_a_table_is_no_requirement():
    text = "4.1 The lock shall fill in 9 min.\n\n4.2 The table below describes the stages of it."

    assert rows(write("a.md", f"{text}\n\n4.3 The lock shall empty in 7 min."))[1][0] == "4.3"


@pytest.mark.parametrize("text", ["Noise shall not exceed 70 dB.", "Yes, a pump is required."])
def test_what_cannot_be_bound_is_no_party(text):
    (fact,) = factmine.requirements(write("a.md", text)).facts

    assert fact.party is None


def test_a_requirement_in_a_pdf_and_in_its_attached_source_is_one_row():
    rule = "LK-1 The keeper shall clear the weir."
    pdf = pymupdf.open(pdf_of("plain.pdf", rule))
    pdf.embfile_add("source.md", f"{rule}\n\nLK-2 The keeper shall sing.".encode())
    pdf.save("a.pdf")

    first, second = factmine.requirements("a.pdf").facts

    assert [piece.evidence_path for piece in first.evidence] == [
        "a.pdf#page=1",
        "a.pdf!/source.md:1",
    ]
    assert second.label == "LK-2"
