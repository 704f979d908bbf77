"""Answer a question from a log, by searching it for the question's words."""

from dataclasses import dataclass
from itertools import islice

from factmine.runtime.scanning import Scan
from factmine_extract.excerpt import Excerpt, Place
from factmine_facts.outcomes import Findings, Placeholder, Reason
from factmine_ingest.bulk.matching import Pattern

_MOST_LINES = 50


@dataclass(frozen=True, slots=True)
class MatchingLines:
    """The lines of a log that hold every keyword of a question."""

    keywords: str
    is_count: bool

    def scan(self, file: Scan) -> Findings:
        hits = Pattern(self.keywords).lines(file.lines) if self.keywords else iter(())
        places = [
            Place(range(n, n + 1))
            for n, _, _ in islice(hits, None if self.is_count else _MOST_LINES + 1)
        ]
        file.kept = {place.lines.start for place in places[:_MOST_LINES]}, (self.keywords,)
        if self.is_count and places:
            claim = f"Lines with “{self.keywords}”"
            return Findings.of(file.admit([Excerpt(tuple(places), claim, mode="matching-lines")]))
        outcomes = file.admit(Excerpt((place,)) for place in places[:_MOST_LINES])
        if len(places) > _MOST_LINES:
            why = f"the first {_MOST_LINES} are shown; use `search` for more"
            question = f"Which other lines hold “{self.keywords}”?"
            outcomes.append(
                Placeholder(
                    question=question, reason=Reason.NOT_EXAMINED, source=file.source, why=why
                )
            )
        return Findings.of(outcomes)
