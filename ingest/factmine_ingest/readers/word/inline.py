"""The current, visible text of one paragraph."""

from collections import Counter
from itertools import groupby

from factmine_ingest.characters import from_symbol_font, note_mark, struck, subscript, superscript
from factmine_ingest.readers.word.equations import equation_text
from factmine_ingest.readers.word.names import (
    COMPATIBILITY,
    Element,
    W,
    find,
    is_on,
    local_name,
    value,
)
from factmine_ingest.readers.word.styles import Format, Styles, direct_format

_NOT_CURRENT = ("del", "moveFrom", "pPr", "sdtPr", "sdtEndPr", "rt")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNREAD_GRAPHICS = {
    "blip": "pictures",
    "imagedata": "pictures",
    "chart": "charts",
    "relIds": "diagrams",
}
_NO_SHADING = ("auto", "FFFFFF")

NoteKey = tuple[str, str]
"""`footnote` or `endnote`, and its id."""


class InlineReader:
    """One for each document, because fields span paragraphs and notes are numbered throughout."""

    def __init__(self, styles: Styles, left_out: Counter[str]) -> None:
        self.note_labels: dict[NoteKey, str] = {}
        self.new_notes: list[NoteKey] = []
        self.text_boxes: list[Element] = []
        """Found since the caller last emptied it, like `new_notes`."""
        self.all_bold = False
        """Of the paragraph last read."""
        self._styles = styles
        self._left_out = left_out
        self._in_field_code: list[bool] = []
        self._parts: list[tuple[str, str]] = []
        self._on_paper = True

    def read(self, paragraph: Element, inherited: Format, *, on_paper: bool) -> str:
        """`on_paper` says that no table or box could have put a colour behind the text."""
        self._parts, self.all_bold = [], True
        self._on_paper = on_paper and inherited.get("shd", "auto") in _NO_SHADING
        self._walk(paragraph, inherited)
        rewrites = {"superscript": superscript, "subscript": subscript, "struck": struck}
        return "".join(
            rewrites.get(look, str)("".join(text for _, text in group))
            for look, group in groupby(self._parts, key=lambda part: part[0])
        )

    def _walk(self, parent: Element, inherited: Format) -> None:
        for child in parent:
            name = local_name(child)
            if child.tag == W + "r":
                self._run(child, inherited)
            elif name == "oMath":
                self._parts.append(("", equation_text(child)))
            elif name == "AlternateContent":
                self._walk(chosen_branch(child), inherited)
            elif name not in _NOT_CURRENT and not shows_prompt(child):
                self._walk(child, inherited)

    def _run(self, run: Element, inherited: Format) -> None:
        direct = direct_format(find(run, "rPr"))
        own = self._styles.format(direct.get("rStyle")) | direct
        look = inherited | own
        if is_on(look.get("vanish")) or self._is_white_on_paper(look):
            self._left_out["invisible text"] += find(run, "t") is not None
            return
        is_struck = is_on(look.get("strike")) or is_on(look.get("dstrike"))
        for child in run:
            name = local_name(child)
            if name in ("footnoteReference", "endnoteReference"):
                self._refer((name.removesuffix("Reference"), child.get(W + "id", "")))
            elif (text := self._content(child, name, look)) and not any(self._in_field_code):
                self._parts.append(("struck" if is_struck else look.get("vertAlign", ""), text))
                self.all_bold = self.all_bold and (text.isspace() or is_on(look.get("b")))

    def _is_white_on_paper(self, look: Format) -> bool:
        bare = look.get("shd", "auto") in _NO_SHADING and "highlight" not in look
        return self._on_paper and bare and look.get("color", "").upper() == "FFFFFF"

    def _content(self, child: Element, name: str, look: Format) -> str:
        if name == "t":
            return from_symbol_font(child.text or "", look.get("font", ""))
        if name == "sym":
            code = chr(int(child.get(W + "char", "FFFD"), 16))
            return from_symbol_font(code, child.get(W + "font", ""))
        if name == "fldChar":
            self._field_mark(child)
        elif name == "commentReference":
            self._left_out["comments"] += 1
        elif name in ("drawing", "pict", "object", "AlternateContent"):
            self._graphic(child)
        return _CHARACTERS.get(name, "")

    def _field_mark(self, mark: Element) -> None:
        stage = mark.get(W + "fldCharType")
        if stage == "begin":
            self._parts.append(("", _form_field_value(find(mark, "ffData"))))
            self._in_field_code.append(True)
        elif self._in_field_code and stage == "separate":
            self._in_field_code[-1] = False
        elif self._in_field_code:
            self._in_field_code.pop()

    def _graphic(self, element: Element) -> None:
        name = local_name(element)
        if name == "txbxContent":
            self.text_boxes.append(element)
        elif name in _UNREAD_GRAPHICS:
            self._left_out[_UNREAD_GRAPHICS[name]] += 1
        elif name == "object":
            self._left_out["embedded objects"] += 1
        else:
            for child in chosen_branch(element) if name == "AlternateContent" else element:
                self._graphic(child)

    def _refer(self, key: NoteKey) -> None:
        if key not in self.note_labels:
            self.note_labels[key] = str(len(self.note_labels) + 1)
            self.new_notes.append(key)
        self._parts.append(("", note_mark(self.note_labels[key])))


def chosen_branch(alternatives: Element) -> Element:
    """Word stores a text box twice, for new and for old readers."""
    choice = alternatives.find(COMPATIBILITY + "Choice")
    return alternatives if choice is None else choice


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
