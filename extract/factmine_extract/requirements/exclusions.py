"""Text that uses the words of requirements without stating any."""

import re
from functools import lru_cache

from factmine_extract.statements.records.senses import STUB
from factmine_extract.statements.statement import Statement
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Document, Kind, Span
from factmine_ingest.markers import CAPTION, OBLIGATION

_NUMBERING = rf"(?:{WORDS.pattern('requirements.divisions')} \w+\W*|[A-Z]?[\d.]+\W*|[A-Z]\. )?"


def _title(key: str) -> re.Pattern[str]:
    return re.compile(rf"{_NUMBERING}{WORDS.pattern(key)}\W*", re.IGNORECASE)


_CONTENTS = _title("requirements.contents_titles")
_RELEASE = re.compile(
    rf"[\d.]+ {WORDS.pattern('requirements.release')} \d+(?:\.\d+)+", re.IGNORECASE
)
_APART = _title("requirements.titles_apart")
_LEGAL = WORDS.regex("requirements.legal_titles")
_LEGAL_TEXT = WORDS.regex("requirements.legal_text")
_KEYWORD_DEFINITION = WORDS.regex("requirements.keyword_definition")
_DEFINED_KEYWORD = WORDS.regex("requirements.defined_keyword")
_EXAMPLE = re.compile(rf"\W*{WORDS.pattern('requirements.example_opening')}", re.IGNORECASE)
_EXAMPLE_BLOCK = re.compile(rf"\W*{WORDS.pattern('requirements.example_block')}", re.IGNORECASE)
_TERM_DEFINITION = WORDS.regex("requirements.term_definition")
_COMMENT_COLUMN = WORDS.regex("requirements.comment_column")
_BINDS_IN_COMMENT = WORDS.regex("requirements.binds_in_comment", re.NOFLAG)
_DESCRIBES_A_PART = WORDS.regex("requirements.describes_a_part")
_LOG_COLUMNS = WORDS.regex("requirements.change_log_columns", re.IGNORECASE | re.DOTALL)
_REQUIREMENT = WORDS.regex("requirements.requirement_header")


def stands_apart(statement: Statement, document: Document) -> bool:
    """Whether it stands in a part of the document that by its nature holds no requirement."""
    headings = statement.section.headings
    if statement.block.kind is Kind.CODE or any(map(_is_apart, headings)):
        return True
    title = statement.section.title or ""
    # Body text with no heading of its own may follow the contents, so sentences there count.
    is_listed = _CONTENTS.fullmatch(title) and not document[statement.span].endswith((".", ":"))
    if is_listed or _RELEASE.fullmatch(title):
        return True
    header = document[statement.header.span] if statement.header else ""
    if _heads_change_log(header):
        return True
    if statement.label:
        return False
    # A numbered licence clause is a contract's own business; an unnumbered one is boilerplate.
    return bool(headings and _LEGAL.fullmatch(headings[-1])) or _is_legal_text(
        _opening(statement, document, 2000)
    )


def why_excluded(statement: Statement, document: Document, preamble: Span) -> str | None:
    """Return why a statement is no requirement, whatever modal it has, or None if it may be."""
    text = document[statement.span]
    lead_in = document[statement.introduced_by] if statement.introduced_by else ""
    if says_nothing(statement, document):
        return "it asks a question, defines a keyword, or stands for a deleted text"
    if stands_apart(statement, document):
        return "it stands in a part with no requirements, such as a licence or a change log"
    if _EXAMPLE_BLOCK.match(_opening(statement, document, 40)) or any(
        map(_EXAMPLE.match, (text, lead_in))
    ):
        return "it is an example"
    if _TERM_DEFINITION.match(text):
        return "it defines a term"
    if preamble.contains(statement.span):
        return "it is a recital"
    if _COMMENT_COLUMN.fullmatch(statement.column) and not _BINDS_IN_COMMENT.search(text):
        return "it stands in a column of remarks"
    return "it describes a part of the document" if describes_document(text) else None


def describes_document(text: str) -> bool:
    """Whether the text is a caption, or a sentence such as "The table below lists ..."."""
    is_about_it = _DESCRIBES_A_PART.match(text) or CAPTION.match(text)
    return bool(is_about_it) and not OBLIGATION.search(text)


def says_nothing(statement: Statement, document: Document) -> bool:
    """Whether it is the stub of a deleted text, a question, or the definition of a keyword."""
    text = document[statement.span]
    if is_stub(text) or _KEYWORD_DEFINITION.search(text) or text.endswith("?"):
        return True
    # The keyword may open the paragraph, or stand in the cell before its definition.
    opening = _opening(statement, document, 60)
    return bool(_DEFINED_KEYWORD.match(opening)) and not statement.label


def is_stub(text: str) -> bool:
    return STUB.fullmatch(text) is not None


# Many statements in a row stand under one heading or header, or in one paragraph.
@lru_cache(maxsize=64)
def _is_apart(heading: str) -> bool:
    return _APART.fullmatch(heading) is not None


@lru_cache(maxsize=64)
def _heads_change_log(header: str) -> bool:
    return bool(_LOG_COLUMNS.search(header) and not _REQUIREMENT.search(header))


@lru_cache(maxsize=2**12)
def _is_legal_text(opening: str) -> bool:
    return _LEGAL_TEXT.search(opening) is not None


def _opening(statement: Statement, document: Document, length: int) -> str:
    span = statement.block.span
    return document.text[span.start : min(span.end, span.start + length)]
