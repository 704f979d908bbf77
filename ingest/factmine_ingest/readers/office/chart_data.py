"""The data that a chart keeps of its source, as tables."""

from factmine_ingest.builder import Builder
from factmine_ingest.document import Kind
from factmine_ingest.locators import Locator
from factmine_ingest.readers.grids import check_cells
from factmine_ingest.readers.office.markup import Element, attribute, is_on
from factmine_ingest.readers.office.number_formats import spell_value
from factmine_ingest.readers.office.text_bodies import body_text

C = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
# The dates that Excel shows in the reader's locale.
_LOCAL_DATES = {"m/d/yyyy": "yyyy-mm-dd", "mm-dd-yy": "yyyy-mm-dd"}

Points = dict[int, str]


def add_chart(builder: Builder, chart: Element, place: Locator) -> bool:
    """Add a chart's data, and return False if some of it is missing.

    Series that share their categories share a table.
    """
    is_1904 = is_on(attribute(chart, C + "date1904", "val"))
    builder.add(Kind.PARAGRAPH, [(_title(chart.find(C + "chart")), place)])
    titles = _axis_titles(chart)
    tables: dict[tuple[str, tuple[tuple[int, str], ...]], list[tuple[str, Points]]] = {}
    is_whole = True
    for plot in chart.iterfind(f".//{C}plotArea/*"):
        across, up, *_ = *(titles.get(a.get("val"), "") for a in plot.iterfind(C + "axId")), "", ""
        for series in plot.iterfind(C + "ser"):
            categories, values, sizes = (
                _points(next(series.iterchildren(*(C + tag for tag in tags)), None), is_1904)
                for tags in (("cat", "xVal"), ("val", "yVal"), ("bubbleSize",))
            )
            name = " ".join(v.text or "" for v in series.iterfind(f"{C}tx//{C}v"))
            columns = tables.setdefault((across, tuple(categories.items())), [])
            columns.append((f"{name} ({up})" if name and up and name != up else name or up, values))
            columns += [("", sizes)] if sizes else []
            is_whole = is_whole and bool(values)
    for (across, labels), columns in tables.items():
        _add_table(builder, [(across, dict(labels)), *columns], place)
    return is_whole and bool(tables)


def _add_table(builder: Builder, columns: list[tuple[str, Points]], place: Locator) -> None:
    """Add a row for each point that has a value. The first column holds the categories."""
    indices = sorted({index for _, points in columns[1:] for index in points})
    check_cells(len(indices) * len(columns))
    names = [name for name, _ in columns]
    rows = [names, *([points.get(index, "") for _, points in columns] for index in indices)]
    if indices:
        builder.add_table(([[(text, place)] for text in row] for row in rows), header_rows=1)


def _axis_titles(chart: Element) -> dict[str | None, str]:
    titles = {
        attribute(axis, C + "axId", "val"): _title(axis)
        for axis in chart.iterfind(".//*[" + C + "crossAx]")
    }
    scaled = {attribute(axis, C + "axId", "val") for axis in chart.iterfind(f".//*[{C}dispUnits]")}
    # The title gives the unit of the axis' marks, and the stored values are not in that unit.
    return titles | dict.fromkeys(scaled, "")


def _title(owner: Element | None) -> str:
    text = None if owner is None else owner.find(f"{C}title/{C}tx")
    if text is None:
        return ""
    return " ".join((body_text(text.find(C + "rich")) or text.findtext(f".//{C}v") or "").split())


def _points(source: Element | None, is_1904: bool) -> Points:
    if source is None:
        return {}
    if levels := source.findall(f".//{C}lvl"):
        return _nested_categories([_points(level, is_1904) for level in levels])
    is_numeric = next(source.iter(C + "numCache", C + "numLit"), None) is not None
    usual = source.findtext(f".//{C}formatCode") or "General"
    points = {}
    for point in source.iter(C + "pt"):
        text, code = point.findtext(C + "v") or "", point.get("formatCode", usual)
        if is_numeric and (number := _number(text)) is not None:
            text = spell_value(number, _LOCAL_DATES.get(code, code), is_1904=is_1904)
        points[int(point.get("idx", 0))] = text
    return points


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None  # Such as #N/A.


def _nested_categories(levels: list[Points]) -> Points:
    """Join levels of categories, given innermost first.

    A group is named at its first point only.
    """
    current = [""] * len(levels)
    points = {}
    for index in sorted({index for level in levels for index in level}):
        current = [level.get(index, last) for level, last in zip(levels, current, strict=True)]
        points[index] = " ".join(reversed(current))
    return points
