"""What a job has before it for a file that stays on disk: a log, a transcript or source code."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

from factmine.runtime.examination import T, T_co
from factmine.runtime.reports import Report, codec_of
from factmine_extract.excerpt import Excerpt
from factmine_extract.proposal import Basis
from factmine_facts.coverage import Entry
from factmine_facts.evidence import Converted
from factmine_facts.gate.admit import Gate
from factmine_facts.gate.confidence import Rating
from factmine_facts.gate.excerpts import MOST_EXAMPLES, LinesProposal, excerpted
from factmine_facts.outcomes import Fact, Placeholder
from factmine_ingest import limits, watchdog
from factmine_ingest.bulk.line_file import LineFile
from factmine_ingest.document import Document
from factmine_ingest.formats import explained
from factmine_ingest.gaps import Gap, UnreadableError
from factmine_ingest.locators import Unit
from factmine_ingest.readers.decoding import Decoded, decode_file


@dataclass
class Scan:
    source: str
    relative: str
    sha256: str
    lines: LineFile
    kept: tuple[set[int], tuple[str, ...]] | None = None
    """If it was only searched: the lines that were read, and what it was searched for."""

    @cached_property
    def _decoded(self) -> Decoded:
        return decode_file(self.lines.path)

    @property
    def text(self) -> str:
        """The whole text, for source code."""
        return self._decoded.text

    def admit(
        self,
        excerpts: Iterable[Excerpt],
        basis: Basis = Basis.VERBATIM,
        doubts: Sequence[Rating] = (),
    ) -> list[Fact | Placeholder]:
        wanted = list(excerpts)
        places = (place for excerpt in wanted for place in excerpt.places[:MOST_EXAMPLES])
        lines = self._read(number for place in places for number in place.lines)
        is_guess = "_decoded" in vars(self) and self._decoded.is_guess
        outcomes = []
        for excerpt in wanted:
            document = excerpted(excerpt, lines, is_encoding_guessed=is_guess)
            gate = Gate(Converted(self.source, self.sha256, document))
            outcomes.append(gate.admit(LinesProposal(excerpt, basis), doubts))
        return outcomes

    def _read(self, numbers: Iterable[int]) -> dict[int, bytes]:
        if "_decoded" not in vars(self):
            return self.lines.read(numbers)
        lines = self.text.split("\n")
        return {n: lines[n - 1].encode() for n in numbers if n <= len(lines)}


class ScanJob(Protocol[T_co]):
    """A frozen dataclass, like a `Job`."""

    def scan(self, file: Scan) -> T_co: ...


def scan_in_worker(
    job: ScanJob[T], path: Path, source: str, relative: str, sha256: str
) -> bytes | Gap:
    """Return a `Report` as JSON."""
    watchdog.allow(limits.FILE_SECONDS)
    file = Scan(source, relative, sha256, LineFile(path))
    try:
        with explained(path):
            payload = job.scan(file)
            entry = lines_entry(source, file.lines)
    except UnreadableError as error:
        return error.gap
    if file.kept:
        entry.keep_only(*file.kept)
    return codec_of(type(job).scan).encode(Report(payload, entry.close()))


def lines_entry(source: str, lines: LineFile) -> Entry:
    return Entry(source, Document("", (), (), Unit.LINE, lines.count(), tuple(lines.gaps)))
