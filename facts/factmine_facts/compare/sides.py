"""The files of a set, as segments."""

from dataclasses import dataclass
from functools import cached_property

from factmine_extract.statements.segmenting import Reading
from factmine_extract.text.languages import Language, language_named
from factmine_facts.compare.renumbered_citations import References, references_in
from factmine_facts.compare.segments import Segment, in_one_set, segments_of
from factmine_ingest.document import Graphic


@dataclass(frozen=True)
class SegmentedFile:
    source: str
    language_code: str
    segments: tuple[Segment, ...]
    extent: int
    unread: tuple[int, ...] | None
    """Its unread pages; None if there is no saying what is missing."""
    graphics: tuple[Graphic, ...]
    references: References
    sha256: str

    @classmethod
    def of(cls, source: str, sha256: str, reading: Reading) -> "SegmentedFile":
        document = reading.document
        numbered = all(gap.numbers for gap in document.gaps)
        unread = tuple(n for gap in document.gaps for n in gap.numbers) if numbered else None
        segments = segments_of(reading)
        return cls(
            source,
            reading.language.code,
            segments,
            document.extent,
            unread,
            document.graphics,
            references_in(document),
            sha256,
        )


@dataclass(frozen=True)
class Side:
    files: list[SegmentedFile]

    @cached_property
    def segments(self) -> list[Segment]:
        return in_one_set([file.segments for file in self.files])

    @property
    def language(self) -> Language:
        return language_named(max(self.files, key=lambda f: len(f.segments)).language_code)

    def language_of(self, segment: Segment) -> Language:
        return language_named(self.files[segment.file].language_code)

    def place_in_file(self, segment: Segment) -> int:
        return segment.position - self.files[segment.file].segments[0].position
