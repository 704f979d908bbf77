"""The result of `assess` as a matrix of requirements by offers, with its totals."""

from collections import Counter
from dataclasses import dataclass

from factmine.exports.file_labels import short_names
from factmine.results import ResultRecord
from factmine_facts.assessment import Assessment, Verdict

_QUESTIONS = {
    Verdict.PARTLY: "Please confirm that all of this is in your base offer",
    Verdict.NOT_MET: "Your offer seems to fall short of this. Please confirm, or correct it",
    Verdict.TO_CHECK: "Please confirm that you meet this, and say where your offer states it",
    Verdict.NO_EVIDENCE: "We found no answer to this. Please say whether you meet it",
}


@dataclass(frozen=True, slots=True)
class VerdictMatrix:
    names: list[str]
    """Of its columns."""
    rows: list[tuple[Assessment, ...]]

    def column(self, position: int) -> list[Assessment]:
        return [row[position] for row in self.rows]

    @property
    def totals(self) -> list[Counter[Verdict]]:
        """Of the mandatory rows, for each column."""
        columns = map(self.column, range(len(self.names)))
        return [Counter(own.verdict for own in column if own.is_mandatory) for column in columns]

    @property
    def total_lines(self) -> list[str]:
        return [
            f"{name}, of {counts.total():,} mandatory: "
            + ", ".join(f"{counts[own]:,} {spoken(own)}" for own in Verdict)
            + "."
            for name, counts in zip(self.names, self.totals, strict=True)
        ]


def verdict_matrix(result: ResultRecord) -> VerdictMatrix | None:
    if not (every := result.assessments):
        return None
    width = len({own.column for own in every})
    short = short_names(own.offer for own in every[:width])
    names = [
        " · ".join(filter(None, (short[own.offer] or own.offer, own.item))) for own in every[:width]
    ]
    return VerdictMatrix(names, [every[at : at + width] for at in range(0, len(every), width)])


def spoken(verdict: Verdict) -> str:
    return verdict.replace("_", " ")


def question_for(assessment: Assessment) -> str:
    """To send to the bidder."""
    asked = _QUESTIONS.get(assessment.verdict)
    named = " ".join(filter(None, (assessment.label, f"“{assessment.requirement}”")))
    return f"{asked}: {named}" if asked else ""
