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
    """The names of its columns."""
    rows: list[tuple[Assessment, ...]]

    def column(self, position: int) -> list[Assessment]:
        return [row[position] for row in self.rows]

    @property
    def totals(self) -> list[Counter[Verdict]]:
        """Each column's count of verdicts on the mandatory rows."""
        columns = map(self.column, range(len(self.names)))
        return [Counter(cell.verdict for cell in column if cell.is_mandatory) for column in columns]

    @property
    def total_lines(self) -> list[str]:
        return [
            f"{name}, of {counts.total():,} mandatory: "
            + ", ".join(f"{counts[verdict]:,} {spoken(verdict)}" for verdict in Verdict)
            + "."
            for name, counts in zip(self.names, self.totals, strict=True)
        ]


def verdict_matrix(result: ResultRecord) -> VerdictMatrix | None:
    if not (cells := result.assessments):
        return None
    width = len({cell.column for cell in cells})
    short = short_names(cell.offer for cell in cells[:width])
    names = [
        " · ".join(filter(None, (short[cell.offer] or cell.offer, cell.item)))
        for cell in cells[:width]
    ]
    return VerdictMatrix(names, [cells[at : at + width] for at in range(0, len(cells), width)])


def spoken(verdict: Verdict) -> str:
    return verdict.replace("_", " ")


def question_for(assessment: Assessment) -> str:
    """Return the question to send to the bidder, if there is one."""
    asked = _QUESTIONS.get(assessment.verdict)
    named = " ".join(filter(None, (assessment.label, f"“{assessment.requirement}”")))
    return f"{asked}: {named}" if asked else ""
