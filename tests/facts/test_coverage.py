from hypothesis import given
from hypothesis import strategies as st

from factmine_facts.coverage import Entry, Ledger, State
from factmine_ingest.document import Document
from factmine_ingest.gaps import Gap
from factmine_ingest.locators import Unit

PAGES = st.sets(st.integers(1, 12))


@given(PAGES, PAGES, PAGES, PAGES)
def test_each_page_ends_in_exactly_one_state(unreadable, unselected, kept, failed):
    gaps = (Gap("is torn", "mend it", tuple(unreadable)),) if unreadable else ()
    ledger = Ledger(["a.pdf"])
    entry = Entry("a.pdf", Document("", (), (), Unit.PAGE, 12, gaps, (), tuple(unselected)))
    entry.keep_only(kept)
    if failed:
        entry.record(State.FAILED, "timed out", "run again", failed)

    ledger.enter(entry.close())
    coverage = ledger.close()

    states = coverage.files[0].states
    assert sum(states.values()) == 12
    assert states.get(State.EXAMINED, 0) == len(kept - unselected - unreadable - failed)
    assert coverage.complete == (not unreadable | failed)
    named = {n for gap in coverage.gaps for a, b in gap.ranges for n in range(a, b + 1)}
    assert named == unreadable | failed


def test_file_that_nobody_reported_on_is_a_gap():
    assert [gap.source for gap in Ledger(["a.pdf"]).close().gaps] == ["a.pdf"]
