"""Pictures that changed in a way that their text does not show."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from factmine_facts.compare.sides import SegmentedFile
from factmine_facts.outcomes import Evidence, Placeholder, Reason, Region
from factmine_ingest.document import Graphic
from factmine_ingest.locators import PageBox, evidence_path


def replaced_pictures(old: SegmentedFile, new: SegmentedFile) -> Iterator[Placeholder]:
    """Yield a placeholder for each picture that the other file lacks.

    The old file's are named only if more went than came, so that each is asked about once.
    """
    if PurePosixPath(old.source).suffix.lower() != PurePosixPath(new.source).suffix.lower():
        return  # Another format stores the same picture in other bytes.
    gone, added = _lacking_in(new, old), _lacking_in(old, new)
    file, graphics = (old, gone) if len(gone) > len(added) else (new, added)
    for n, graphic in enumerate(graphics):
        sides = [_cited(side, kept[n]) for side, kept in ((old, gone), (new, added)) if kept[n:]]
        yield Placeholder(
            question=f"Has the picture at {evidence_path(file.source, [graphic.locator])} changed?",
            reason=Reason.NOT_EXAMINED,
            source=file.source,
            why="the other file lacks this picture, and no text shows what differs",
            evidence=tuple(sides),
        )


def _cited(file: SegmentedFile, graphic: Graphic) -> Evidence:
    place = graphic.locator
    return Evidence(
        role="statement",
        evidence_path=evidence_path(file.source, [place]),
        quote=graphic.text,
        section=None,
        source_sha256=file.sha256,
        regions=(Region(page=place.number, box=place.box),) if isinstance(place, PageBox) else (),
    )


def _lacking_in(other: SegmentedFile, file: SegmentedFile) -> list[Graphic]:
    digests = {graphic.digest for graphic in other.graphics}
    texts = {"", *(graphic.text for graphic in other.graphics)}
    lacking = (g for g in reversed(file.graphics) if g.digest not in digests and g.text in texts)
    return list({graphic.digest: graphic for graphic in lacking}.values())[::-1]
