"""Search files line by line, or block by block, for a pattern."""

from dataclasses import dataclass
from functools import partial

from factmine.errors import UsageError
from factmine.results import Passage
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_each, look_through
from factmine.runtime.run import Run
from factmine_extract.statements.sections import sections
from factmine_facts.gate.excerpts import clipped
from factmine_ingest.bulk.line_file import LineFile, decode
from factmine_ingest.bulk.matching import Pattern, PatternError, compile_regex
from factmine_ingest.characters import clean
from factmine_ingest.discovery import Source
from factmine_ingest.formats import is_bulk, reader_name
from factmine_ingest.gaps import Gap


def check_regex(pattern: str) -> None:
    try:
        compile_regex(pattern)
    except PatternError as error:
        raise UsageError(str(error)) from error


def is_log_or_code(source: Source) -> bool:
    return is_bulk(source.path) or reader_name(source.path) == "code"


def is_searched_by_line(source: Source) -> bool:
    return not source.gap and is_log_or_code(source)


def grep(
    run: Run, sources: list[Source], pattern: Pattern, limit: int
) -> tuple[list[Passage], int]:
    """Return the first matches, and how many there are."""
    if pattern.kind == "regex":
        check_regex(pattern.text)
    passages: list[Passage] = []
    matches = 0
    for source in filter(is_searched_by_line, sources):
        look = partial(_first_lines, source.name, pattern, limit - len(passages))
        if not isinstance(found := look_through(run, source, look, (pattern.text,)), Gap):
            passages, matches = passages + found[0], matches + found[1]
    documents = [source for source in sources if not is_searched_by_line(source)]
    for first, count in examine_each(run, dict.fromkeys(documents, _FirstBlocks(pattern, limit))):
        passages, matches = (passages + first)[:limit], matches + count
    return passages, matches


def _first_lines(
    source: str, pattern: Pattern, limit: int, lines: LineFile
) -> tuple[tuple[list[Passage], int], set[int]]:
    shown: dict[int, Passage] = {}
    matches = 0
    for number, line, at in pattern.lines(lines):
        matches += 1
        if len(shown) < limit:
            text = clean(clipped(decode(line), at))
            path = f"{source}:{number}"
            shown[number] = Passage(evidence_path=path, source=source, section=None, text=text)
    return (list(shown.values()), matches), set(shown)


@dataclass(frozen=True, slots=True)
class _FirstBlocks:
    pattern: Pattern
    limit: int

    def examine(self, file: Examination) -> tuple[list[Passage], int]:
        document = file.document
        found = [
            (section.title, block.span)
            for section in sections(document)
            for block in section.blocks
            if any(self.pattern.matches(document[block.span].encode()))
        ]
        first = [
            Passage(
                evidence_path=file.gate.converted.path_of(span),
                source=file.source,
                section=title,
                text=document[span],
            )
            for title, span in found[: self.limit]
        ]
        return first, len(found)
