"""Join runs into phrases by position, whatever order they were drawn in."""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise
from operator import attrgetter

from msgspec.structs import replace

from factmine_ingest.characters import subscript, superscript
from factmine_ingest.layout.drop_capitals import join_drop_capitals
from factmine_ingest.layout.page_model import MONO, Row, Rule, TextRun
from factmine_ingest.layout.right_to_left import is_mostly_right_to_left, put_in_reading_order
from factmine_ingest.layout.tolerances import ROUNDING
from factmine_ingest.markers import BULLETS

_BY_BASE, _BY_LEFT = attrgetter("base"), attrgetter("x0")
_DOTS = ".…·_ "
_ZERO_WIDTH = re.compile("[\u200b\u2060\ufeff]")
_FIGURE_END = re.compile(r"\d[%)*]?\s*$")
_FIGURE_START = re.compile(r"\s*[-–−($.]{0,2}\d")

# Gaps, in type sizes.
_SPACE = 0.12
_BETWEEN_FIGURES = 0.45
_BETWEEN_PHRASES = 0.75
_TYPED_SPACE = 0.25
NARROWEST_GUTTER = 0.45
_WIDEST_MARKER = 2.5
"""A list's number also has text after it that lines up, yet is no column."""
_SHORTEST_LINE = 10
"""The shortest line of a prose column. After less, text may line up by chance, as code does."""
_GUTTER_VOTES = 4
"""A line with a wide gap at the same edge gives two; in prose, any that starts there gives one."""
_GUTTER_LINES = 12
"""The number of lines above, and below, that may vote."""

# Further gaps, in type sizes.
_OCR_SLACK = 0.3
"""The allowance on a gap where boxes are rough, or a typewriter's spaces wide."""
_CLEAR_GAP = 0.5
"""A gap this far beyond the narrowest gutter is clear: justified spaces seldom stretch so far."""
_EDGE_SLACK, _EDGE_INSET = 0.25, 0.4
"""These are shares of the narrowest gutter.

A line keeps an edge within the first, and crosses it beyond the second.
"""
_AFTER_ONE = 0.25
"""OCR may cut a number after a narrow 1, and leave so wide a gap."""
_BEFORE_LEADER = 0.6
"""Nearer dots are punctuation."""
_WALL_SLACK = 0.3
"""How far text may overlap the rule that parts it from its neighbour."""
_FARTHEST_BULLET = 4

# Between baselines, in type sizes.
_SAME_ROW = 0.45
_BASELINE_JITTER = 0.12
_MOST_JITTER = 1.5
"""The limit in points, however large the type."""

# Raised and lowered text, measured in the type size of the text that it belongs to.
_SCRIPT_REACH = 0.6
"""The farthest that it is raised or lowered."""
_SCRIPT_GAP = 0.35
_SCRIPT_TYPE = 0.9
_UNSHRUNK_TYPE = 1.01
_UNSHRUNK_RISE = 0.25, 0.55
"""Less is an uneven baseline, and more is another line."""
_RAISED, _LOWERED = 0.18, -0.08
"""Small type between these two rises is neither raised nor lowered."""
_SCRIPT_LINES = 3
"""The number of baselines on each side among which the larger text is sought."""

# In characters.
_LONGEST_SCRIPT = 16
_LONGEST_EXPONENT = 3
_LONGEST_MARK = 2
_ELLIPSIS = 3
_SHORT_PHRASE = 20
"""Before a phrase this short, an odd character may be a symbol that means something."""


def find_phrases(runs: list[TextRun], down: list[Rule], *, loose: bool) -> list[TextRun]:
    """Merge neighbours up to a wide gap or a rule. `loose` allows for OCR's rough boxes."""
    for run in runs:
        if not run.text.isascii():
            run.text = _ZERO_WIDTH.sub("", run.text)
    lines = _baselines(join_drop_capitals([run for run in runs if run.text.strip()]))
    _attach_scripts(lines)
    walls = [rule.at for rule in down]
    for line in lines:
        if len(line) > 1:
            line.sort(key=_BY_LEFT)
            # Word draws its second level of bullets with this letter, in a typewriter's font.
            if line[0].text.strip() == "o" and line[0].style & MONO and not line[-1].style & MONO:
                line[0].text = "◦"
    # Merging widens runs in place, so the gutters are found first.
    edges = _after_gutters(lines, loose)
    phrases = [phrase for line in lines for phrase in _merge(line, down, walls, edges, loose)]
    put_in_reading_order(phrases)
    return phrases


def find_rows(phrases: list[TextRun]) -> list[Row]:
    """Group phrases that a reader would take for one line."""
    rows: list[Row] = []
    first = None
    for phrase in sorted(phrases, key=_BY_BASE):
        if (
            first
            and (drop := (phrase.base - first.base) / _SAME_ROW) < phrase.size
            and drop < first.size
        ):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
            first = phrase
    for row in rows:
        if len(row) > 1:
            row.sort(key=_BY_LEFT)
            _join_bullets(row)
    return rows


def as_line(row: Row) -> TextRun:
    """Return one run for the whole row, in the type of its longest phrase."""
    if len(row) == 1:
        return row[0]
    main = max(row, key=lambda phrase: len(phrase.text))
    text = " ".join([phrase.text for phrase in row])
    if is_mostly_right_to_left(text):
        text = " ".join([phrase.text for phrase in reversed(row)])
    right = max(phrase.x1 for phrase in row)
    by_ocr = any(phrase.by_ocr for phrase in row)
    return replace(main, x0=row[0].x0, x1=right, text=text, by_ocr=by_ocr, phrases=row)


def _baselines(runs: list[TextRun]) -> list[Row]:
    lines: list[Row] = []
    limit = float("-inf")
    for run in sorted(runs, key=_BY_BASE):
        if run.base <= limit:
            lines[-1].append(run)
        else:
            lines.append([run])
            limit = run.base + min(_BASELINE_JITTER * run.size, _MOST_JITTER)
    return lines


def _attach_scripts(lines: list[Row]) -> None:
    """Move raised and lowered runs to the line of the larger text that they touch."""
    largest = [max([run.size for run in line]) for line in lines]
    bases = [line[0].base for line in lines]
    reach = _SCRIPT_REACH * max(largest, default=0) + _MOST_JITTER
    for index in _crowded_lines(bases, reach):
        line = lines[index]
        near = [
            other
            for other in range(
                max(index - _SCRIPT_LINES, 0), min(index + 1 + _SCRIPT_LINES, len(lines))
            )
            if other != index
            and abs(bases[other] - bases[index]) < _SCRIPT_REACH * largest[other] + _MOST_JITTER
        ]
        if not near:
            continue
        waiting = sorted(line, key=_BY_LEFT)
        while waiting:
            run = waiting.pop(0)
            for other in near:
                host = _host(run, lines[other], largest[other])
                if host is not None:
                    # One index may be set in two fonts, as a Greek letter and two Latin ones.
                    while waiting and _goes_on(run, waiting[0], host):
                        rest = waiting.pop(0)
                        run.text, run.x1 = run.text + rest.text, rest.x1
                        line[:] = [kept for kept in line if kept is not rest]
                    _shift(run, host)
                    line[:] = [kept for kept in line if kept is not run]
                    lines[other].append(run)
                    break


def _crowded_lines(bases: list[float], reach: float) -> list[int]:
    """Return the indexes of the baselines that have a neighbour within `reach`."""
    lower = {i for i in range(1, len(bases)) if bases[i] - bases[i - 1] < reach}
    return sorted(lower | {i - 1 for i in lower})


def _host(run: TextRun, line: Row, largest: float) -> TextRun | None:
    if run.size > _UNSHRUNK_TYPE * largest or len(run.text) > _LONGEST_SCRIPT:
        return None
    least, most = _UNSHRUNK_RISE
    for host in line:
        if abs(host.base - run.base) >= _SCRIPT_REACH * largest:
            continue
        reach = _SCRIPT_GAP * host.size
        follows = -reach < run.x0 - host.x1 < reach
        if run.size < _SCRIPT_TYPE * host.size and (follows or -reach < host.x0 - run.x1 < reach):
            return host
        # Some writers raise an exponent without shrinking it.
        raised = least * host.size < host.base - run.base < most * host.size
        if follows and raised and len(run.text) <= _LONGEST_EXPONENT and host.text[-1].isalnum():
            return host
    return None


def _goes_on(script: TextRun, run: TextRun, host: TextRun) -> bool:
    is_touching = abs(run.x0 - script.x1) < _SPACE * run.size
    is_small = run.size < _SCRIPT_TYPE * host.size
    return is_touching and is_small and len(script.text + run.text) <= _LONGEST_SCRIPT


def _shift(run: TextRun, host: TextRun) -> None:
    rise = (host.base - run.base) / host.size
    if rise > _RAISED:
        run.text = superscript(run.text)
    elif rise < _LOWERED:
        run.text = subscript(run.text)
    run.base, run.size, run.style, run.color = host.base, host.size, host.style, host.color


def _after_gutters(lines: list[Row], loose: bool) -> set[int]:
    """Return the ids of runs that begin a column, though the line before them nearly reaches it."""
    column_starts = set()
    least = NARROWEST_GUTTER + _OCR_SLACK * loose
    for index, line in enumerate(lines):
        if len(line) < 2:
            continue
        start = line[0].x0
        for left, run in pairwise(line):
            gap = (run.x0 - left.x1) / run.size
            if gap > _BETWEEN_PHRASES + _OCR_SLACK * loose:
                start = run.x0
            elif gap > _SPACE and _white(left, run) > least and not run.style & MONO:
                width = (left.x1 - start) / run.size
                above = lines[max(index - _GUTTER_LINES, 0) : index][::-1]
                below = lines[index + 1 : index + 1 + _GUTTER_LINES]
                sides = (
                    _votes(run, side, least, width > _SHORTEST_LINE) for side in (above, below)
                )
                if width > _WIDEST_MARKER and sum(sides) >= _GUTTER_VOTES:
                    column_starts.add(id(run))
                    start = run.x0
    return column_starts


def _white(left: TextRun, right: TextRun) -> float:
    """Return the gap between the ink of two runs, in type sizes."""
    spaces = (left.text[-1] == " ") + (right.text[0] == " ")
    return (right.x0 - left.x1) / right.size + _TYPED_SPACE * spaces


def _votes(run: TextRun, lines: list[Row], least: float, is_long: bool) -> int:
    """Score how well these lines keep the run's left edge, up to the first that crosses it."""
    votes = 0
    slack, inside = _EDGE_SLACK * least * run.size, run.x0 - _EDGE_INSET * least * run.size
    for line in lines:
        place = bisect_left(line, inside, key=_BY_LEFT)
        if place and line[place - 1].x1 > inside:
            break
        if place == len(line) or abs(line[place].x0 - run.x0) > slack:
            continue
        if not place:
            votes += is_long
        elif (white := _white(line[place - 1], line[place])) > least:
            votes += 2 if white > least + _CLEAR_GAP else is_long
        else:
            break
    return votes


def _merge(
    line: Row, down: list[Rule], walls: list[float], edges: set[int], loose: bool
) -> list[TextRun]:
    if len(line) == 1 and line[0].text.strip(_DOTS):
        line[0].text = " ".join(line[0].text.split())
        return line
    phrases: list[TextRun] = []
    last_left, last_text = float("-inf"), ""
    weight = 0
    for run in line:
        if run.x0 - last_left < ROUNDING and run.text.strip() == last_text.strip():
            continue  # Printed twice, to look bold.
        last_left, last_text = run.x0, run.text
        if not last_text.strip(_DOTS) and _is_filler(run, phrases):
            if phrases and "_" not in run.text:
                phrases[-1].leader = True
            continue
        phrase = phrases[-1] if phrases else None
        if (
            phrase is None
            or id(run) in edges
            or _parted(phrase, run, loose)
            or (walls and _walled(phrase, run, down, walls))
        ):
            phrases.append(run)
            weight = len(run.text)
            continue
        _append_run(phrase, run, weight, loose)
        if len(run.text) > weight:
            weight, phrase.size, phrase.color = len(run.text), run.size, run.color
    for phrase in phrases:
        phrase.text = " ".join(phrase.text.split())
    return phrases


def _append_run(phrase: TextRun, run: TextRun, weight: int, loose: bool) -> None:
    """Extend the phrase in place. `weight` is the length of its longest run so far."""
    gap = (run.x0 - phrase.x1) / run.size
    if gap < -_SPACE:
        phrase.text = phrase.text.rstrip()  # A space that takes no room.
    # OCR gives whole words.
    is_word = loose and not (gap < _AFTER_ONE and phrase.text[-1] == "1" and run.text[0].isdigit())
    is_word = is_word or (phrase.text[-1] == "”" and run.text[0].isalnum())
    spaced = is_word or (gap > _SPACE and not loose)
    phrase.text += " " + run.text if spaced else run.text
    phrase.x1 = max(phrase.x1, run.x1)
    phrase.by_ocr |= run.by_ocr
    phrase.has_drawn_sign |= run.has_drawn_sign
    # A style counts only if the whole phrase has it; a number or a bullet has no say.
    if weight <= _LONGEST_MARK or not any(map(str.isalpha, phrase.text[: -len(run.text)])):
        phrase.style = run.style
    elif len(run.text.strip()) > _LONGEST_MARK:
        phrase.style &= run.style


def _is_filler(dots: TextRun, before: list[TextRun]) -> bool:
    """A leader may be drawn one dot at a time, each standing off from what precedes it."""
    if len(dots.text.strip()) > _ELLIPSIS:
        return True
    return (
        bool(before)
        and dots.text[0] != "_"
        and dots.x0 - before[-1].x1 > _BEFORE_LEADER * dots.size
    )


def _parted(left: TextRun, right: TextRun, loose: bool) -> bool:
    gap = (right.x0 - left.x1) / max(left.size, right.size)
    if left.leader or gap > _BETWEEN_PHRASES + (_OCR_SLACK if loose or right.style & MONO else 0):
        return True
    return (
        gap > _BETWEEN_FIGURES + (_OCR_SLACK if loose else 0)
        and _FIGURE_END.search(left.text) is not None
        and _FIGURE_START.match(right.text) is not None
    )


def _walled(left: TextRun, right: TextRun, down: list[Rule], walls: list[float]) -> bool:
    slack = _WALL_SLACK * right.size
    low, high = sorted((left.x1, right.x0))
    between = down[bisect_left(walls, low - slack) : bisect_right(walls, high + slack)]
    return any(rule.start < right.middle < rule.end for rule in between)


def _join_bullets(row: Row) -> None:
    """A bullet or a currency sign belongs to the phrase after it, however far off."""
    for index in range(len(row) - 2, -1, -1):
        sign, phrase = row[index], row[index + 1]
        if len(sign.text) > 1:
            continue
        near = phrase.x0 - sign.x1 < _FARTHEST_BULLET * phrase.size and len(phrase.text) > 1
        if near and (sign.text in BULLETS or (len(row) == 2 and _is_odd_bullet(sign, phrase))):
            phrase.text = "• " + phrase.text
        elif sign.text in "$€£" and _FIGURE_START.match(phrase.text):
            phrase.text = sign.text + phrase.text
        else:
            continue
        phrase.x0 = sign.x0
        sign.text = ""
        del row[index]


def _is_odd_bullet(sign: TextRun, phrase: TextRun) -> bool:
    """Accept dashes, Word's `o`, and ornaments that decode to an unrelated character."""
    ornament = (
        sign.text > "\u2e00" and phrase.text[0].isascii() and len(phrase.text) > _SHORT_PHRASE
    )
    return ornament or (sign.text in "-–*o" and any(map(str.isalpha, phrase.text)))
