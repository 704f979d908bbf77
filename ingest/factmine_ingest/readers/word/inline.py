"""The current, visible text of one paragraph."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from factmine_ingest.characters import from_symbol_font, note_mark, struck, subscript, superscript
from factmine_ingest.readers.office.equations import equation_text
from factmine_ingest.readers.office.harmless import WORD, doubt_about
from factmine_ingest.readers.office.markup import Element, chosen_branch, is_on, local_name
from factmine_ingest.readers.office.office_graphics import GRAPHICS
from factmine_ingest.readers.word.word_elements import W, find, value
from factmine_ingest.readers.word.word_fields import UNKNOWN, FieldResults
from factmine_ingest.readers.word.word_styles import Format, Styles, direct_format

_NOT_CURRENT = ("del", "moveFrom", "pPr", "sdtPr", "sdtEndPr", "rt")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LEAST_SHIFT = 1.5
"""In points. Text that is moved less is only being lined up."""
_LONGEST_SHIFTED = 8
"""The most characters in an exponent or an index."""
_POINTS = {"": 0.5, "pt": 1, "pc": 12, "pi": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_REWRITES = {"superscript": superscript, "subscript": subscript, "struck": struck}
_SHIFTS = {"raised": superscript, "lowered": subscript}
_NO_SHADING = ("auto", "FFFFFF")

NoteKey = tuple[str, str]
"""`footnote` or `endnote`, and its id."""


@dataclass(slots=True)
class _OpenField:
    start: int | None
    """Its index among the paragraph's parts, or None if it began in an earlier paragraph."""
    is_shown: bool
    code: str = ""
    has_result: bool = False


class InlineReader:
    """The reader of one document, whose fields span paragraphs and whose notes share one count."""

    def __init__(self, styles: Styles, left_out: Counter[str]) -> None:
        self.note_labels: dict[NoteKey, str] = {}
        self.new_notes: list[NoteKey] = []
        self.anchored: list[Element] = []
        """Text boxes, graphics and comments that were met.

        The caller empties it and `new_notes`.
        """
        self.all_bold = False
        """Whether the paragraph last read is bold throughout."""
        self.doubt = ""
        """Any doubt about the markup of the paragraph last read."""
        self._styles = styles
        self._left_out = left_out
        self._fields: list[_OpenField] = []
        self._results = FieldResults()
        self._parts: list[tuple[str, str]] = []
        self._on_paper = True

    def read(self, paragraph: Element, inherited: Format, *, on_paper: bool) -> str:
        """`on_paper` says that no table or box could have put a colour behind the text."""
        self._parts, self.all_bold, self.doubt = [], True, ""
        self._on_paper = on_paper and inherited.get("shd", "auto") in _NO_SHADING
        for field in self._fields:
            field.start = None
        self._walk(paragraph, inherited)
        texts: list[str] = []
        for manner, group in groupby((p for p in self._parts if p[1]), key=lambda part: part[0]):
            text = "".join(text for _, text in group)
            is_script = bool(texts) and len(text.strip()) <= _LONGEST_SHIFTED
            rewrite = _REWRITES.get(manner) or (_SHIFTS.get(manner) if is_script else None)
            texts.append(rewrite(text) if rewrite else text)
        return "".join(texts)

    def _walk(self, parent: Element, inherited: Format) -> None:
        for child in parent:
            name = local_name(child)
            if child.tag == W + "r":
                self._run(child, inherited)
            elif name == "oMath":
                self._parts.append(("", equation_text(child)))
            elif name == "AlternateContent":
                self._walk(chosen_branch(child), inherited)
            elif name == "fldSimple" and child.find(f".//{W}t") is None:
                self._walk(child, inherited)
                self._add_result(child.get(W + "instr", ""), inherited, is_stored=len(child) > 0)
            elif name not in _NOT_CURRENT and not shows_prompt(child):
                count = len(self._parts)
                self._walk(child, inherited)
                if len(self._parts) > count:
                    self.doubt = self.doubt or doubt_about({name}, WORD, "")

    def _run(self, run: Element, inherited: Format) -> None:
        direct = direct_format(find(run, "rPr"))
        run_format = self._styles.format(direct.get("rStyle")) | direct
        look = inherited | run_format
        is_shown = not is_on(look.get("vanish")) and not self._is_white_on_paper(look)
        if not is_shown:
            self._left_out["invisible text"] += find(run, "t") is not None
        elif len(run) > 0:
            names = {*direct, *map(local_name, run)}
            self.doubt = self.doubt or doubt_about(names, WORD, look.get("font", ""))
        for child in run:
            name = local_name(child)
            if name == "fldChar":
                self._field_mark(child, look, is_shown=is_shown)
            elif name == "instrText" and self._fields:
                self._fields[-1].code += child.text or ""
            elif name == "commentReference":
                self.anchored.append(child)
            elif is_shown and name in ("footnoteReference", "endnoteReference"):
                self._refer((name.removesuffix("Reference"), child.get(W + "id", "")))
            elif is_shown:
                self._add_text(self._content(child, name, look), look)

    def _add_text(self, text: str, look: Format) -> None:
        if not text:
            return
        manner = look.get("vertAlign", "")
        if is_on(look.get("strike")) or is_on(look.get("dstrike")):
            manner = "struck"
        elif manner not in _REWRITES:
            manner = _shift(look["position"]) if "position" in look else ""
        self._parts.append((manner, text))
        self.all_bold = self.all_bold and (text.isspace() or is_on(look.get("b")))

    def _is_white_on_paper(self, look: Format) -> bool:
        bare = look.get("shd", "auto") in _NO_SHADING and "highlight" not in look
        return self._on_paper and bare and look.get("color", "").upper() == "FFFFFF"

    def _content(self, child: Element, name: str, look: Format) -> str:
        if name == "t":
            return from_symbol_font(child.text or "", look.get("font", ""))
        if name == "sym":
            code = chr(int(child.get(W + "char", "FFFD"), 16) & 0xFFFF)
            return from_symbol_font(code, child.get(W + "font", ""))
        if name in ("drawing", "pict", "object", "AlternateContent"):
            self._graphic(child)
        return _CHARACTERS.get(name, "")

    def _field_mark(self, mark: Element, look: Format, *, is_shown: bool) -> None:
        """Text counts as a field's code only once the code is seen to end in its paragraph.

        So a field that is never closed hides nothing."""
        stage = mark.get(W + "fldCharType")
        if stage == "begin":
            self._parts.append(("", _form_field_value(find(mark, "ffData")) if is_shown else ""))
            self._fields.append(_OpenField(len(self._parts), is_shown))
        elif self._fields:
            field = self._fields[-1]
            if field.start is not None and not field.has_result:
                del self._parts[field.start :]
            if stage == "separate":
                field.has_result = True
                return
            self._fields.pop()
            if field.is_shown and field.start == len(self._parts):
                self._add_result(field.code, look, is_stored=field.has_result)

    def _add_result(self, code: str, look: Format, *, is_stored: bool) -> None:
        """Add the result of a field that shows nothing.

        `is_stored` says it is meant to be empty.
        """
        text = self._results.of(code, look.get("font", ""))
        if text != UNKNOWN or not is_stored:
            self._add_text(text, look)

    def _graphic(self, element: Element) -> None:
        name = local_name(element)
        if name in ("txbxContent", *GRAPHICS) or (name == "textpath" and element.get("string")):
            self.anchored.append(element)
        else:
            for child in chosen_branch(element) if name == "AlternateContent" else element:
                self._graphic(child)

    def _refer(self, key: NoteKey) -> None:
        if key not in self.note_labels:
            self.note_labels[key] = str(len(self.note_labels) + 1)
            self.new_notes.append(key)
        self._parts.append(("", note_mark(self.note_labels[key])))


def _shift(position: str | None) -> str:
    """Classify a position, given in half-points or, in a Strict file, with its unit."""
    match = re.fullmatch(r"(-?\d+(?:\.\d+)?)([a-z]*)", position or "")
    points = float(match[1]) * _POINTS.get(match[2], 0) if match else 0
    return "" if abs(points) < _LEAST_SHIFT else "raised" if points > 0 else "lowered"


def shows_prompt(control: Element) -> bool:
    """An unfilled content control displays "Click here to enter text", which is no value."""
    return control.tag == W + "sdt" and find(control, "sdtPr", "showingPlcHdr") is not None


def _form_field_value(field: Element | None) -> str:
    """Check boxes and drop-down lists of older forms keep their state outside the text."""
    if (box := find(field, "checkBox")) is not None:
        state = direct_format(box)
        return "☒ " if is_on(state.get("checked", state.get("default"))) else "☐ "
    if (choices := find(field, "ddList")) is not None:
        entries = [entry.get(W + "val", "") for entry in choices.findall(W + "listEntry")]
        return "".join(entries[int(value(choices, "result") or 0) :][:1])
    return ""
