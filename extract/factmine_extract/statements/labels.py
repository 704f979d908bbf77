"""The shapes of the ids that documents print. Whether one is an id is learnt from its series."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache

from factmine_extract.statements.enumerators import CAPITAL_UNIT
from factmine_extract.text.languages import WORDS
from factmine_ingest.markers import ENUMERATOR


class Style(Enum):
    TAG = auto()
    CLAUSE = auto()
    COUNTER = auto()


@dataclass(frozen=True)
class Label:
    text: str
    style: Style

    @cached_property
    def series(self) -> str:
        """The part that the labels of one sequence share: `PMP-` for PMP-01.2, `3.1.` for 3.1.4."""
        if self.style is Style.TAG:
            return self.text.rpartition("/")[0] if self.text[0] == "/" else _stem(self.text)
        return re.sub(r"\d+[a-z]?$", "", self.text) if self.style is Style.CLAUSE else ""

    def extends(self, other: "Label") -> bool:
        """Whether it is numbered under the other, as 4.2.1 is under 4.2."""
        return self.text.startswith(f"{other.text}.") and other.style is not Style.COUNTER

    @cached_property
    def family(self) -> str:
        """The series with the numbers within it masked: `A0.FR.` for A01.FR.03."""
        is_code = self.style is Style.TAG and self.text[0] != "/" and self.series != self.text
        if self.style is Style.TAG and self.text[0] != "/" and not is_code:
            return re.split(r"[-._]", self.text)[0]
        return re.sub(r"\d+(?:\.\d+)*", "0", self.series) if is_code else self.series

    @cached_property
    def shape(self) -> str:
        """The outline that all series of one scheme share: `A_0` for ECM_030 and VSR_010."""
        if self.style is not Style.TAG or self.text[0] == "/":
            return self.style.name
        words, space, code = _SUB_ITEM.sub("", self.text).rpartition(" ")
        outline = re.sub(r"\d+(?:\.\d+)*", "0", _NAME.sub("A", code))
        return words + space + re.sub(r"(A\W?_?)(?:A[\W_])+", r"\1", outline)


@dataclass(frozen=True, slots=True)
class PrintedLabel:
    label: Label
    start: int
    end: int
    """The end, after any brackets and the mark and space that follow the label."""
    is_set_off: bool
    """Brackets, a mark, a tab or a line end set it off. Otherwise it may be a subject."""


_NAME = re.compile(r"[^\W\d_]+(?:\d+[^\W\d_]+)*(?:\d+(?=[_/]|-[^\W\d]))?")
_SUB_ITEM = re.compile(r"(?<=\d)(?:[A-Za-z]|/[A-Z]+|(?: ?\(\w{1,3}\))+)$")
_JOINED = r"(?:(?:[-–_./#^+]|:(?=\w))\w+)"
_CODE = (
    rf"(?=[\w\-–./#:^+]*\d)(?:[a-z]{{0,2}}[A-Z]\w*{_JOINED}*|\d+[-_][A-Z]\w*{_JOINED}*)"
    r"(?:\(\w{1,2}\))*"
)
_PATH = r"/[a-z][\w-]*(?:/[\w-]+(?:\.\w+)*)+"
_NUMBER = r"\d+(?:[-–.]\d+)*[a-z]?"
_WORDED = (
    rf"(?:[A-Z][^\W\d_]+\.? ){{1,3}}(?:#|(?:No\.|Nr\.) )?(?:{_NUMBER}|[A-Z]{{1,4}}[-.]?{_NUMBER})"
)
_WORD_CODE = r"[A-Z]\w+(?:[._][A-Z]\w+)+(?=[:\]\t]|$)|[A-Z]{2,}(?:-[A-Z]{2,})+(?=[:\]\t]|$)"
_TAG = rf"{_CODE}|{_PATH}|{_WORDED}|{_WORD_CODE}"
_CLAUSE = r"(?:\d{1,3}(?:\.\d{1,3})+(?:\.?[a-z]|-\d+)?|[A-Z]\.\d{1,3}(?:\.\d{1,3})*)"
_BROKEN = r"(?=[\w ./:–-]{,40}[A-Z] ?[-–_.:] ?\d)[^\W_]++(?: ?[-–_./:] ?[^\W_]++)++"
"""A tag in which a link or the end of a line has put spaces."""
_BRACKETED = rf"[\[(<{{«] ?(?P<bracketed>{_TAG}|{_BROKEN}|\d+(?:[-.]\d+)+-\d+) ?[\])>}}»]"
_LEADING = re.compile(
    rf"(?:(?P<CLAUSE>{_CLAUSE})\.?(?P<colon>:)?|(?P<TAG>{_TAG})(?P<mark>[.:)]| [-–—:])?"
    rf"|{_BRACKETED}(?:[:.]| [-–—:])?|(?P<COUNTER>{ENUMERATOR}))"
    r"(?:\s+|$|(?<=\])(?=[<{⌈A-Z])|(?<=\d)(?://+|[|;]) ?)"
)
_ENCLOSED = re.compile(_BRACKETED)
_CELL = re.compile(
    rf"[\[<{{]?(?:(?P<CLAUSE>{_CLAUSE})|(?P<TAG>(?:{_TAG})(?: \(\w{{1,2}}\))*)"
    rf"|(?P<COUNTER>\d{{1,7}}|{ENUMERATOR}))[.:\]>}}]?"
)
CODE = re.compile(rf"(?<![\w\-./])(?:{_CODE})")
# The names of standards, algorithms and the like have the shape of a tag.
_NO_TAG = re.compile(
    r"(?:RFC|ISO|IEC|IEEE|EN|BS|DIN|BCP|STD|MIL|CVE|CWE|SHA|AES|UTF|IPv|DN|COVID)(?![A-Za-z])"
    rf"|(?:\w+ )*(?i:{WORDS.pattern('statements.numbered_parts')}|{WORDS.pattern('text.months')})"
    r"(?![^\W\d_])[-. ]*(?:\d|[A-Z][-.]?\d)"
)
_KEYWORD = WORDS.regex("statements.keywords_after_subject", re.NOFLAG)
_OBLIGING_NAME = WORDS.regex("statements.requirement_ids")


def leading_label(text: str, start: int = 0) -> PrintedLabel | None:
    match = _LEADING.match(text, start)
    if match is None:
        return None
    following = text[match.end() : match.end() + 12]
    is_marked = bool(match["mark"] or match["bracketed"] or match["colon"])
    is_set_off = is_marked or not following or match[0][-1] in "\t\n"
    if match["COUNTER"]:
        return PrintedLabel(Label(_bare(match["COUNTER"]), Style.COUNTER), *match.span(), True)
    # In "P-101 shall ..." and "2.5 mm cable ..." it is the subject, not a label.
    if following[:1].islower() and not is_set_off:
        return None
    if match["CLAUSE"]:
        if match["CLAUSE"].count(".") == 1 and CAPITAL_UNIT.match(following):
            return None
        return PrintedLabel(Label(match["CLAUSE"], Style.CLAUSE), *match.span(), is_set_off)
    tag = match["TAG"] or _mended(match["bracketed"])
    if not may_be_tag(tag) or (_KEYWORD.match(following) and not is_set_off):
        return None
    return PrintedLabel(Label(tag, Style.TAG), *match.span(), is_set_off)


def subject_label(text: str) -> PrintedLabel | None:
    """Read a code that `leading_label` passes over because it may be the sentence's subject."""
    found = CODE.match(text)
    if found is None or not text.startswith(" ", found.end()) or not may_be_tag(found[0]):
        return None
    return PrintedLabel(Label(found[0], Style.TAG), 0, found.end() + 1, False)


def enclosed_labels(text: str) -> Iterator[PrintedLabel]:
    """Yield the tags that stand in brackets."""
    for found in _ENCLOSED.finditer(text):
        if may_be_tag(found["bracketed"]):
            yield PrintedLabel(Label(_mended(found["bracketed"]), Style.TAG), *found.span(), True)


@lru_cache(maxsize=2**14)
def cell_label(text: str) -> Label | None:
    match = _CELL.fullmatch(_mended(text))
    if match is None or match.lastgroup is None:
        return None
    style = Style[match.lastgroup]
    if style is Style.TAG and not may_be_tag(match["TAG"]):
        return None
    return Label(_bare(match["COUNTER"]) if style is Style.COUNTER else match[style.name], style)


def declared_label(text: str) -> Label | None:
    """Read an id of any shape, from a column or a field that is named for ids."""
    is_code = (
        0 < len(text) < 60 and not re.search(r"\s", text) and re.search(r"\d|\w[-_./]\w", text)
    ) or re.fullmatch(rf"[A-Z] {_NUMBER}", text)
    return cell_label(text) or (Label(text, Style.TAG) if is_code else None)


def names_requirement(label: Label) -> bool:
    return label.style is Style.TAG and _OBLIGING_NAME.search(label.text) is not None


def unpadded(label: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", label)


def may_be_tag(tag: str) -> bool:
    first, space, _ = tag.partition(" ")
    is_phrase = bool(space) and first.lower() in WORDS.words("text.stop_words")
    return not (is_phrase or _NO_TAG.match(tag))


def _mended(tag: str) -> str:
    """Remove the spaces that a narrow column's line breaks put into an id."""
    return re.sub(r"(?<=[-_./])\s+|\s+(?=[-_./]\w)", "", tag)


def _stem(tag: str) -> str:
    """Return the tag up to its last run of numbers."""
    return re.sub(r"(?:\d++[-–._]?)++(?:[A-Za-z]|/[A-Z]+)?(?: ?\(\w{1,3}\))*$", "", tag) or tag[0]


def _bare(counter: str) -> str:
    return counter if counter.startswith("(") else counter.rstrip(".)")
