import json
import random
from pathlib import Path

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import factmine
from documents import (
    SAMPLES,
    add_scan,
    docx_of,
    html_table,
    in_format,
    lay_out,
    pdf_of,
    picture_of,
    save,
    scan_of,
    write,
)
from servers import Reply

pytestmark = pytest.mark.usefixtures("here")


def told(result):
    return [(c.kind, c.fact.label, c.summary) for c in result.changes]


def compare_texts(old, new, **options):
    return factmine.compare(
        write("old.md", "\n\n".join(old)), write("new.md", "\n\n".join(new)), **options
    )


@pytest.mark.needs("tesseract")
def test_sample_revisions_differ_in_what_was_changed(monkeypatch):
    monkeypatch.chdir(SAMPLES)

    result = factmine.compare("rev-a", "rev-b", only="requirements")

    assert told(result)[:5] == [
        ("modified", "PMP-01", "42 L/s → 45 L/s"),
        ("modified", "PMP-04", "90 s → 45 s"),
        ("modified", None, "45 dB → 42 dB"),
        ("modified", "PMP-06", "should → shall"),
        ("removed", "CTL-05", ""),
    ]
    assert {c.kind for c in result.changes[5:]} == {"added"}


@pytest.mark.parametrize(
    ("new", "edit"),
    [
        ("It shall stop within 45 s (see section 3.2).", "quantity"),
        ("It shall stop within 90 ms (see section 3.2).", "unit"),
        ("It should stop within 90 s (see section 3.2).", "modality"),
        ("It shall not stop within 90 s (see section 3.2).", "negation"),
        ("It shall stop within 90 s if it is hot (see section 3.2).", "condition"),
        ("It shall start within 90 s (see section 3.2).", "wording"),
        ("It shall stop within 1.5 min (see section 3.2).", "editorial"),
        ("It must stop within 90 s (see section 4.1).", "editorial"),
    ],
)
def test_edit_is_named_for_its_kind(new, edit):
    old = write("old.txt", "It shall stop within 90 s (see section 3.2).")

    assert [c.edits for c in factmine.compare(old, write("new.txt", new)).changes] == [(edit,)]


THINGS = ["pump", "valve", "motor", "sensor", "panel", "filter", "heater", "damper"]
DEEDS = (
    "start within",
    "stay closed for",
    "report a fault after",
    "hold its setting for",
    "cool down in",
)
RULES = [
    f"The {thing} shall {deed} {{}} s once the operator has asked for it."
    for thing in THINGS
    for deed in DEEDS
]


def specification(name, rules, chance):
    first, font = chance.randint(1, 7), chance.choice(["serif", "sans-serif"])
    html = "".join(f"<p>{first}.{n + 1} {rule}</p>" for n, rule in enumerate(rules))
    style = f"body {{ font-family: {font}; font-size: {chance.randint(9, 14)}pt }}"
    return save(lay_out(f"<h1>Duty</h1>{html}", style, chance.randint(40, 170)), name)


@settings(max_examples=8)
@given(st.integers(0, 10**6))
def test_exactly_the_planted_edits_are_reported_however_it_is_laid_out(seed):
    chance = random.Random(seed)
    old = [rule.format(chance.randint(10, 90)) for rule in chance.sample(RULES, 30)]
    new, (a, b, c) = old.copy(), chance.sample(range(30), 3)
    new[a], new[b], added = (
        old[a].replace(" s ", "5 s "),
        old[b].replace("shall", "may"),
        "Spares shall be kept on site.",
    )
    del new[c]
    new.insert(chance.randrange(30), added)

    result = factmine.compare(
        specification("a.pdf", old, chance), specification("b.pdf", new, chance)
    )

    found = {
        (x.old and x.old.claim, x.new and x.new.claim) for x in result.changes if x.kind != "moved"
    }
    edited = {(old[a], old[a].replace(" s ", "5 s ")), (old[b], old[b].replace("shall", "may"))}
    assert found == edited | {(old[c], None), (None, added)}


def test_reused_id_forces_no_pair_and_renumbering_is_a_move():
    kept, other = "The pump shall start in 5 s.", "Spares shall be stored in a dry room."

    result = compare_texts(
        [f"R-1 {kept}", "R-2 The casing shall be blue."], [f"R-2 {other}", f"R-3 {kept}"]
    )

    assert told(result) == [
        ("removed", "R-2", ""),
        ("added", "R-2", ""),
        ("moved", "R-3", "R-1 → R-3"),
    ]


@pytest.mark.parametrize(
    "heads", [("R-1 ", "R-2 "), ("# Pump A\n\n", "# Pump B\n\n")], ids=["ids", "sections"]
)
def test_boilerplate_whose_values_trade_places_is_modified(heads):
    old, new = (
        [f"{h}The flow shall be {v} L/s." for h, v in zip(heads, vs, strict=True)]
        for vs in ((5, 6), (6, 5))
    )

    assert [c.summary for c in compare_texts(old, new).changes] == [
        "5 L/s → 6 L/s",
        "6 L/s → 5 L/s",
    ]


def test_split_is_linked():
    old = ["R-1 The pump shall log every restart and shall sound the evacuation horn."]
    new = ["R-1 The pump shall log every restart.", "R-2 The pump shall sound the evacuation horn."]

    for sides, link in (((old, new), "split"), ((new, old), "merged")):
        assert [(c.kind, c.link) for c in compare_texts(*sides).changes] == [("modified", link)] * 2


def test_files_are_paired_by_content_across_formats():
    rules, moved = [rule.format(10) for rule in RULES], "The crane shall lift the heaviest motor."
    write("old/pumps.md", "\n\n".join([*rules[:10], moved]))
    write("old/valves.md", "\n\n".join(rules[20:30]))
    write("new/valves.md", "\n\n".join([*rules[20:30], moved]))
    docx_of("new/section-1.docx", *rules[:10])

    result = factmine.compare("old", "new")

    assert [(c.kind, c.new.source) for c in result.changes] == [("moved", "new/valves.md")]
    assert [(p.status, p.new) for p in result.documents] == [
        ("renamed", "new/section-1.docx"),
        ("paired", "new/valves.md"),
    ]


def test_changed_cell_of_a_row_is_reported():
    old, new = (
        html_table(("Parameter", "Value"), ("Rated power", v), ("Mass", "42 kg"))
        for v in ("5.5 kW", "7.5 kW")
    )

    assert [
        c.summary for c in factmine.compare(in_format("pdf", old), in_format("html", new)).changes
    ] == ["Value: 5.5 kW → 7.5 kW"]


def test_text_that_faces_an_unread_page_is_a_placeholder():
    pages = (
        "The pump shall start.",
        "The valve shall close slowly.",
        "The fan shall stop.",
        "The lamp shall glow.",
    )
    new = pymupdf.open(pdf_of("part.pdf", pages[0], pages[2], "Spares shall be kept in stock."))
    add_scan(new, picture_of(f"<p>{pages[1]}</p>")).move_page(3, 1)

    result = factmine.compare(
        pdf_of("a.pdf", *pages), save(new, "b.pdf"), settings=factmine.Settings(ocr="never")
    )

    assert [(c.kind, c.fact.claim) for c in result.changes] == [
        ("removed", pages[3]),
        ("added", "Spares shall be kept in stock."),
    ]
    assert [(p.reason, p.where) for p in result.placeholders] == [("unreadable", "a.pdf#page=2")]


def test_difference_that_ocr_could_have_made_is_uncertain():
    text = "<p>The standby pump shall keep the {} of the station full at all times.</p>"

    result = factmine.compare(
        write("a.html", text.format("main")), scan_of("b.pdf", text.format("rain"))
    )

    assert [(c.summary, c.confidence) for c in result.changes] == [("main → rain", "uncertain")]


def test_empty_side_is_an_error_and_unrelated_files_are_called_so(cli):
    write("a.md", "The pump shall start. The valve shall close.")
    write("b.md", "Beat two eggs with sugar. Bake until golden.")
    Path("empty").mkdir()

    assert "no files there" in cli("compare", "a.md", "empty", status=1).stderr
    assert "c.pdf: is empty" in cli("compare", "a.md", write("c.pdf", ""), status=1).stderr
    assert (
        "Unrelated: a.md and b.md"
        in cli("compare", "a.md", "b.md", "--fail-on-change", status=4).stdout
    )
    assert "No changes" in cli("compare", "a.md", "a.md", "--fail-on-change").stdout


def test_fields_of_several_sets_stand_side_by_side(cli):
    sets = [
        write(f"{name}/sheet.md", f"Power: {power}").parent
        for name, power in zip("abc", ("5 kW", "5000 W", "7 kW"), strict=True)
    ]

    result = factmine.compare(*sets, fields=["power:quantity"])

    assert [(f.item, f.value) for f in result.facts] == [("a", 5), ("b", 5000), ("c", 7)]
    assert [c.summary for c in result.changes] == ["5000 W → 7 kW"]
    assert "power  5 kW  5000 W  7 kW" in cli("compare", *sets, "--field", "power:quantity").stdout


def test_conflicts_finds_clashes_and_duplicates_and_no_look_alikes():
    same = "The panel shall be made of painted steel."
    write(
        "in/a.md",
        "The pump shall start within 10 s.\n\nThe fan shall run at night.\n\nPump A shall lift"
        f" 5 m.\n\nThe tank shall hold 2 m³.\n\n{same}",
    )
    write(
        "in/b.md",
        "The pump must start within 20 s.\n\nThe fan shall not run at night.\n\nPump B shall"
        f" lift 6 m.\n\nThe tank shall hold 2000 L.\n\n{same}",
    )

    result = factmine.conflicts("in")

    assert [(p.reason, p.where) for p in result.placeholders] == [
        ("conflict", f"in/a.md:{n}, in/b.md:{n}") for n in (1, 3)
    ]
    assert [(f.claim, len(f.twins)) for f in result.facts] == [(same, 1)] * 2


def test_model_judges_only_the_pairs_that_code_found(mock_model):
    mock_model.replies = [Reply({"verdict": "conflict"})]
    text = (
        "The standby pump shall reach full flow within 10 s.\n\nThe standby pump shall deliver"
        " full flow within 20 s.\n\nThe roof shall bear 2 t."
    )

    result = factmine.conflicts(write("a.md", text), model=mock_model.settings())

    assert (len(mock_model.requests), len(result.placeholders)) == (1, 1)
    assert "roof" not in mock_model.prompts()[0]


def test_verify_tells_current_from_moved_and_stale(cli):
    pdf_of("in/a.pdf", "The pump shall start.\nThe fan shall stop.\nThe lamp shall glow.")
    write("in/b.md", "The door shall lock.")
    cli("requirements", "in", "-o", "saved.json")
    cli("verify", "saved.json", "--fail-on-change")
    pdf_of(
        "in/a.pdf",
        "The pump shall start.\nThe lamp shall glow unless it is day.",
        "The fan shall stop.",
    )
    Path("in/b.md").rename("in/c.md")

    result = json.loads(
        cli("verify", "saved.json", "--fail-on-change", "-f", "json", status=4).stdout
    )

    found = [(f["status"], f["evidence_path"]) for f in result["facts"]]
    assert found == [
        ("current", "in/a.pdf#page=1"),
        ("moved", "in/a.pdf#page=2"),
        ("moved", "in/c.md:1"),
    ]
    assert [(p["status"], "lamp" in p["question"]) for p in result["placeholders"]] == [
        ("stale", True)
    ]


def test_verify_holds_a_value_to_its_label_and_a_line_to_its_text():
    table = factmine.table(
        write("a.md", "Width: 5 m\n\nHeight: 6 m\n\nDepth: 7 m"),
        fields=["width:quantity", "depth:quantity"],
    )
    todos = factmine.mine("todos", write("a.py", "# TODO: one\n# TODO: two\n"))
    write("a.md", "Width: 6 m\n\nHeight: 5 m\n\nDepth: 7 m")
    write("a.py", "x = 1\n# TODO: one\n")

    assert [o.status for o in factmine.verify(table).outcomes] == ["current", "stale"]
    assert [o.status for o in factmine.verify(todos).outcomes] == ["moved", "stale"]


def test_repeated_table_header_does_not_move_when_sections_are_renamed():
    def revision(*titles):
        parts = ("pump housing", "motor frame", "valve stem")
        return [
            f"# {title}\n\n| Part name | Coating used |\n|---|---|\n| {part} | epoxy |"
            for title, part in zip(titles, parts, strict=True)
        ]

    old = revision("Wet end", "Drive", "Fittings")
    result = compare_texts(old, revision("Hydraulics", "Wet end", "Drive"))

    assert not [change for change in result.changes if "Part name" in change.fact.claim]
    assert ("added", "Hydraulics") in [
        (change.kind, change.fact.claim) for change in result.changes
    ]


def test_entry_added_to_a_list_set_in_columns_is_the_only_change():
    def grid(names):
        rows = [f"| {' | '.join(names[at : at + 3])} |" for at in range(0, len(names), 3)]
        return ["# Approved woods", "\n".join([rows[0], "|---|---|---|", *rows[1:]])]

    woods = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Larch", "Maple", "Oak", "Pine", "Teak"]
    result = compare_texts(grid(woods), grid(sorted([*woods, "Cherry"])))

    assert [(change.kind, change.fact.claim) for change in result.changes] == [("added", "Cherry")]


def test_removed_first_row_is_reported_though_another_table_opens_alike():
    def sheet(name, *rows):
        first, *rest = (*rows, f"| Maker | {name} works |")
        return "\n".join([f"# The {name}\n", first, "|---|---|", *rest])

    mass = "| Mass | 40 kg |"
    result = compare_texts(
        [sheet("pump", mass), sheet("fan", mass)], [sheet("pump"), sheet("fan", mass)]
    )

    assert [(c.kind, "40 kg" in c.fact.claim) for c in result.changes] == [("removed", True)]


def test_a_citation_is_changed_only_if_it_names_another_work():
    rule, works = "The pump shall meet [{}].", ("Pump code, first edition.", "Valve code.")
    old = [rule.format(1), f"[1] {works[0]}", f"[2] {works[1]}"]
    swapped = [f"[1] {works[1]}", f"[2] {works[0]}"]

    same = compare_texts(old, [rule.format(2), *swapped], only="requirements")
    other = compare_texts(old, [rule.format(2), *old[1:]], only="requirements")

    assert (len(same.changes), len(other.changes)) == (0, 1)


def test_change_of_priority_names_both_words():
    rows = "ID,Requirement,Priority\nR-1,The pump shall start.,{}\nR-2,The fan shall stop.,Must\n"
    old, new = (write(f"{word}.csv", rows.format(word)) for word in ("Could", "Must"))

    assert told(factmine.compare(old, new)) == [("modified", "R-1", "Priority: Could → Must")]
    assert told(factmine.compare(new, old)) == [("modified", "R-1", "Priority: Must → Could")]
