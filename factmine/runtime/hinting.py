"""Which of the user's hints apply to a file, and whether the file has what they name."""

from collections.abc import Iterator
from os.path import normpath
from pathlib import Path

from factmine.settings import FileSettings, Settings, compile_glob, parse_hints
from factmine_extract.statements.records.examples import lesson_of
from factmine_extract.statements.records.hints import NO_HINTS, Hints
from factmine_extract.statements.segmenting import Reading
from factmine_ingest.bulk.matching import compile_regex


def hints_for(source: str, settings: Settings) -> Hints:
    """A later glob outranks an earlier one, and what is set for all files outranks both."""
    levels: list[FileSettings | Settings] = [
        for_files for for_files in settings.files if _matches(for_files, source, settings.root)
    ]
    hints = NO_HINTS
    for level in (*levels, settings):
        over = parse_hints(level.id_pattern, level.columns, level.examples)
        roles = {role for role, _ in over.columns}
        kept = (column for column in hints.columns if column[0] not in roles)
        hints = Hints(
            over.id_pattern or hints.id_pattern,
            (*over.columns, *kept),
            (*hints.examples, *over.examples),
        )
    return hints


def hints_met(hints: Hints, reading: Reading) -> dict[str, bool]:
    """Map each hint's notice, which is shown if no file meets it, to whether this file does."""
    met = {}
    if hints.id_pattern:
        regex = compile_regex(hints.id_pattern)
        texts = (reading.document.text, *(s.label.text for s in reading.statements if s.label))
        notice = f"No file has an id that matches “{hints.id_pattern}”; check --id-pattern."
        met[notice] = any(regex.search(text.encode(errors="replace")) for text in texts)
    for example in hints.examples:
        notice = f"No file has the id and the words of “{example}”; check --example."
        met[notice] = lesson_of(example, reading.document) is not None
    names = set(_names(reading)) if hints.columns else ()
    for role, header in hints.columns:
        alone = Hints(columns=((role, header),))
        notice = f"No file has a column or field “{header}”; check --column {role}=HEADER."
        met[notice] = any(map(alone.role_of, names))
    return met


def _names(reading: Reading) -> Iterator[str]:
    """Yield every text that could name a column or a record's field."""
    yield from (statement.column for statement in reading.statements)
    for block in reading.document.blocks:
        for span in block.cells or (block.span,):
            text = reading.document[span]
            yield text
            yield from (line.partition(":")[0] for line in text.split("\n"))


def _matches(for_files: FileSettings, source: str, root: Path | None) -> bool:
    path, folder = Path(normpath(Path.cwd() / (root or "") / source)), for_files.folder.resolve()
    below = path.relative_to(folder) if path.is_relative_to(folder) else path
    return compile_glob(for_files.glob).match_file(below)
