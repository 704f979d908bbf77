from factmine_extract.requirements.requirement_engine import propose_requirements
from factmine_extract.statements.segmenting import read_statements
from factmine_ingest.builder import Builder, Merged
from factmine_ingest.document import Kind
from factmine_ingest.locators import Paragraph, Unit
from factmine_ingest.markdown_writer import to_markdown


def cell(text):
    return text if isinstance(text, Merged) else [(text, Paragraph(1))]


def table_of(*rows, header_rows=0):
    builder = Builder()
    builder.add_table([list(map(cell, row)) for row in rows], header_rows)
    return builder.finish(Unit.PARAGRAPH, 1)


LIMITS = (
    ("Pump", "Flow", Merged.LEFT),
    (Merged.ABOVE, "Min", "Max"),
    ("Alder", "4", "9"),
    (Merged.ABOVE, "5", Merged.LEFT),
)


def test_merged_cell_is_written_once_and_fills_each_place_that_it_covers():
    document = table_of(*LIMITS)

    assert document.text.count("Alder") == 1
    assert [[document[span] for span in row.filled] for row in document.blocks] == [
        ["Pump", "Flow", "Flow"],
        ["Pump", "Min", "Max"],
        ["Alder", "4", "9"],
        ["Alder", "5", "5"],
    ]


def test_column_is_named_by_all_the_header_rows_over_it():
    document = table_of(*LIMITS, header_rows=2)

    last = read_statements(document).statements[-1]

    assert (last.column, last.beside(document)) == ("Flow Min", (("Pump", "Alder"),))


def test_footer_is_kept_once_after_the_body_and_under_no_heading():
    builder = Builder()
    for title in ("Scope", "Duty"):
        builder.add(Kind.HEADING, cell(title), 1)
        builder.add(Kind.MARGIN, cell("Rev. C --> 4 May 2030"))
    document = builder.finish(Unit.PARAGRAPH, 1)

    assert document.text == "Scope\n\nDuty\n\nRev. C --> 4 May 2030"
    assert read_statements(document).statements[-1].section.headings == ()
    assert to_markdown(document).endswith("<!-- header or footer: Rev. C --&gt; 4 May 2030 -->\n")


def test_comment_is_marked_and_is_no_requirement():
    builder = Builder()
    builder.add(Kind.COMMENT, cell("The gate shall be red."))
    builder.add(Kind.PARAGRAPH, cell("The gate shall be green."))
    document = builder.finish(Unit.PARAGRAPH, 1)

    body, comment = document.blocks
    assert [
        document[p.statement.span] for p in propose_requirements(read_statements(document))
    ] == ["The gate shall be green."]
    assert to_markdown(document).endswith("> Comment: The gate shall be red.\n")
    assert not document.caveats_on(body.span)
    assert [caveat.is_grave for caveat in document.caveats_on(comment.span)] == [True]
