"""A cell is cut into the texts that begin in it."""

from documents import read, write
from factmine_extract.statements.labels import Label, Style
from factmine_extract.statements.records.record import IdPlace, PrintedRecord, RecordIndex


def test_a_cell_that_is_merged_down_to_an_ids_row_is_cut_within_itself(here):
    rows = "<tr><td>-<td rowspan=2>Plastic case<td>Reel<tr><td>WX-102<td>Tube"
    document = read(write("a.html", f"<table>{rows}</table>"))
    tall, below = document.blocks[0].cells[1], document.blocks[1].span
    label = Label("WX-102", Style.TAG)
    record = PrintedRecord(label, IdPlace.COLUMN, 1, below.start, below.end, [tall])

    assert RecordIndex([record]).cut(tall, document) == [(label, tall)]
