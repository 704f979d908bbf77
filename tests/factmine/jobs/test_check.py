from pathlib import Path

import docx
import pytest

import factmine
from documents import html_table, in_format, pdf_of, write
from factmine.jobs.check import by_rules
from factmine.runtime.pipeline import examine_each

pytestmark = pytest.mark.usefixtures("here")
NO_MODELS = factmine.Settings(local_models="none")
SOURCE = """<p>If a duty pump fails, the standby pump shall reach full flow within 45 s.</p>
<p>The casing (including its bolts) shall not crack below 16 bar, and shall be painted blue.</p>
<p>The fan shall draw 5 kW and the heater shall draw 7 kW.</p>
<p>No cable shall cross the walkway. The impeller should be made of bronze.</p>
<p>The guard shall stand at least 2 m from the shaft.</p>""" + html_table(
    ("Rated power", "5.5 kW"), ("Mass", "42 kg")
)


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("The impeller should be made of bronze.", "verified"),
        ("The standby pump shall reach full flow within 45 s if a duty pump fails.", "supported"),
        ("The casing shall not crack below 16 bar.", "supported"),
        ("The casing shall not crack below 1600 kPa.", "supported"),
        ("The rated power is 5.5 kW.", "supported"),
        ("The standby pump shall reach full flow within 45 s.", "uncertain"),
        ("The casing shall not crack below 18 bar.", "contradicted"),
        ("The casing shall not crack below 16 mbar.", "contradicted"),
        ("The casing shall crack below 16 bar.", "contradicted"),
        ("The impeller should not be made of bronze.", "contradicted"),
        ("The impeller shall be made of bronze.", "contradicted"),
        ("Cable shall cross the walkway.", "contradicted"),
        ("The fan shall draw 7 kW.", "contradicted"),
        ("The fan shall draw 7 kW and the heater shall draw 5 kW.", "contradicted"),
        ("The mass is 24 kg.", "contradicted"),
        ("The guard shall stand 2 m from the shaft.", "unsupported"),
        ("The impeller should be made of plastic.", "contradicted"),
        ("The impeller should be made in Spain.", "unsupported"),
    ],
)
def test_claim_is_backed_only_if_it_says_what_the_source_does(claim, outcome):
    result = factmine.check(write("draft.md", claim), in_format("pdf", SOURCE))

    (found,) = result.outcomes
    assert (found.confidence if result.facts else found.reason) == outcome
    assert (found.claim if result.facts else found.question) == claim
    assert found.evidence


def test_markdown_draft_keeps_its_markup_and_can_be_checked_again(cli):
    pdf_of("in/a.pdf", "The pump shall deliver 40 bar.")
    draft = write(
        "in/draft.md",
        "# Offer\n\n- The **pump** shall deliver 40 bar. The pump shall deliver 45 bar.\n",
    )
    expected = (
        "# Offer\n\n- The **pump** shall deliver 40 bar. [in/a.pdf#page=1] [fact: The pump shall"
        " deliver 45 bar.]\n"
    )

    cli("check", draft, "in", "-o", "out.md")

    assert Path("out.md").read_text("utf-8").startswith(expected)
    assert factmine.check(write("again.md", expected), "in/a.pdf").draft.markdown == expected
    assert "would be overwritten" in cli("check", draft, "in", "-o", draft, status=2).stderr


def test_word_draft_is_written_back_with_its_formatting(cli):
    pdf_of("a.pdf", "The pump shall deliver 40 bar.")
    draft = docx.Document()
    paragraph = draft.add_paragraph("The pump shall deliver ")
    paragraph.add_run("40 bar").bold = True
    paragraph.add_run(". The pump shall deliver 45 bar.")
    draft.save("draft.docx")

    cli("check", "draft.docx", "a.pdf", "-o", "out.docx")

    written = docx.Document("out.docx").paragraphs[0]
    assert (
        written.text
        == "The pump shall deliver 40 bar. [a.pdf#page=1] [fact: The pump shall deliver 45 bar.]"
    )
    assert [run.text for run in written.runs if run.bold] == ["40 bar"]


def test_sources_that_disagree_are_a_conflict():
    write("in/a.txt", "The pump shall deliver 40 bar.")
    write("in/b.txt", "The pump shall deliver 45 bar.")

    (found,) = factmine.check(write("d.md", "The pump shall deliver 40 bar."), "in").outcomes

    assert (found.reason, found.where) == ("conflict", "in/a.txt:1, in/b.txt:1")


SECRET = "The recipient shall destroy all copies of the drawings when the contract ends."
PARAPHRASE = "All copies of the drawings must be destroyed at the end of the contract."


def test_paraphrase_goes_to_the_entailment_model_or_else_to_a_person():
    draft, source = write("d.md", PARAPHRASE), write("a.md", f"The office opens at nine. {SECRET}")

    (judged,) = factmine.check(draft, source).outcomes
    (left,) = factmine.check(draft, source, settings=NO_MODELS).outcomes

    assert (judged.confidence, judged.quote) == ("supported", SECRET)
    assert (left.confidence, left.quote) == ("uncertain", SECRET)


def test_claim_in_other_words_that_no_model_has_judged_is_left_to_a_person():
    draft = write("d.md", "Every copy of the drawings must be shredded when the contract ends.")

    (left,) = factmine.check(draft, write("a.md", SECRET), settings=NO_MODELS).outcomes

    assert (left.reason, left.evidence[0].quote) == ("unsupported", SECRET)
    assert "yourself" in left.why


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (
            "The persons responsible for the return of the drawings when the contract ends are:",
            "The drawings shall be returned when the contract ends.",
        ),
        (
            "The buyer may disclose the test data of a third party.",
            "The buyer may acquire test data from a third party.",
        ),
    ],
)
def test_passage_on_the_same_subject_backs_no_other_claim(source, claim):
    result = factmine.check(write("draft.md", claim), write("source.md", source))

    assert (result.facts, [p.reason for p in result.placeholders]) == ((), ["unsupported"])


def test_title_at_the_level_of_the_sections_is_no_other_subject():
    claim = "Spare parts shall be available for 15 years."
    write("spec.md", f"# Booster pump specification\n\n# 1 Delivery\n\n{claim}\n")
    write("offer.md", f"# Offer for the booster pumps\n\n{claim}\n")

    result = factmine.check("offer.md", "spec.md", settings=factmine.Settings(local_models="none"))

    assert [fact.claim for fact in result.facts] == [claim]


SITES = [a + b for a in ("Ald", "Bre", "Cor", "Dun", "Elm", "Fen") for b in ("ford", "ton", "wick")]


def site_report(site, number):
    return (
        f"# {site}\n\nThe pump at {site} shall deliver {20 + number} bar. Visitors shall wear a"
        f" helmet. The gate shall close within {20 + number} s. Fan {number} shall draw 5 kW.\n\n"
        f"| Property | Value |\n|---|---|\n| Mass | {100 + number} kg |\n"
    )


def settled(result):
    """Leave out unsettled claims, for which either of two passages may be cited as the closest."""
    return [*result.facts, *(p for p in result.placeholders if p.reason != "unreadable")]


def test_index_loses_no_backing_contradiction_or_conflict(monkeypatch):
    for number, site in enumerate(SITES):
        write(f"in/{number:02}.md", site_report(site, number))
    write("in/late.md", "Visitors shall not wear a helmet. The gate shall close within 2 min.")
    write("in/de.md", "Die Pumpe muss mit dem Ventil in der Halle geliefert werden.")
    write("in/broken.pdf", "%PDF-1.4")
    claims = {
        "The pump at Fenwick shall deliver 37 bar.": "verified",
        "The pump at Fenton shall deliver 3600 kPa.": "supported",
        "The pump at Dunton shall deliver 99 bar.": "contradicted",
        "The pump at Zelby shall deliver 37 bar.": "unreadable",
        "Visitors shall wear a helmet.": "conflict",
        "The gate shall close within 35 s.": "conflict",
        "The gate shall close within 120 s.": "conflict",
        "The gate shall close within 7 s.": "contradicted",
        "Elmton weighs 113 kg.": "supported",
        "Elmwick has a mass of 113 kg.": "contradicted",
        "The mass is 116 kg.": "conflict",
        "Die Pumpe muss mit dem Ventil in der Halle geliefert werden.": "verified",
    }
    draft = write("draft.md", "\n\n".join(claims))

    indexed = factmine.check(draft, "in", settings=NO_MODELS)
    monkeypatch.setattr(by_rules, "_FEW_PAIRS", 10_000)
    exhaustive = factmine.check(draft, "in", settings=NO_MODELS)

    statuses = {fact.claim: fact.confidence for fact in indexed.facts}
    assert statuses | {p.question: p.reason for p in indexed.placeholders} == claims
    assert settled(indexed) == settled(exhaustive)
    assert indexed.coverage == exhaustive.coverage


def test_claim_is_set_against_no_file_that_lacks_its_words(monkeypatch):
    for number, site in enumerate(SITES):
        write(f"in/{number:02}.md", site_report(site, number))
    claims = [f"The pump at {site} shall deliver 25 bar." for site in SITES]
    pairs = []

    def counting(run, jobs):
        pairs.extend(claim for job in jobs.values() for claim in job.claims)
        return examine_each(run, jobs)

    monkeypatch.setattr(by_rules, "examine_each", counting)

    result = factmine.check(write("draft.md", "\n\n".join(claims)), "in", settings=NO_MODELS)

    assert [fact.source for fact in result.facts] == ["in/05.md"]
    assert {gap.reason for gap in result.placeholders} == {"contradicted"}
    assert len(SITES) <= len(pairs) <= 4 * len(SITES)


@pytest.mark.parametrize("count", [2, 6])
@pytest.mark.parametrize(
    ("draft", "is_backed"),
    [
        ("## Berth 1\n\nThe fee is £110 a day.", True),
        ("## Berth 2\n\nThe fee is £110 a day.", False),
        ("The fee for Berth 2 is £110 a day.", False),
    ],
)
def test_numbered_heading_says_what_its_text_is_of(count, draft, is_backed):
    berths = (
        f"## Berth {n}\n\nThe hirer shall moor at buoy {n + 20}. The fee is £1{n}0 a day."
        for n in range(1, count + 1)
    )
    source = write("source.md", "\n\n".join(["# Harbour dues", *berths]))

    assert bool(factmine.check(write("draft.md", draft), source).facts) == is_backed


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (
            "The seal of the pump leaks, possibly because of wear on the shaft.",
            "The pump's seal leaks because of wear on the shaft.",
        ),
        (
            "| Model | Lead time (days) |\n|---|---|\n| Alder | 24 |\n| Birch | 30 |",
            "The lead time of the Alder is guaranteed to be 24 days.",
        ),
    ],
)
def test_claim_that_is_surer_than_its_source_is_not_backed(source, claim):
    result = factmine.check(write("draft.md", claim), write("source.md", source))

    statuses = [fact.confidence for fact in result.facts] + [p.reason for p in result.placeholders]
    assert statuses in (["uncertain"], ["unsupported"])
