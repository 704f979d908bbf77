"""The recipes for code: `todos`, `errors` and `code`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_each, pass_over, scan_all
from factmine.runtime.run import Run
from factmine.runtime.scanning import Scan
from factmine_extract.code.documented_code import CAPABILITY, definition_terms, fit
from factmine_extract.code.handlers import handlers
from factmine_extract.code.outline import outline
from factmine_extract.code.source import SourceFile
from factmine_extract.code.todos import todos
from factmine_extract.excerpt import Excerpt, Place
from factmine_extract.proposal import Basis, StatementProposal
from factmine_facts.merge import noted
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason
from factmine_ingest.discovery import Source
from factmine_ingest.document import Kind
from factmine_ingest.formats import named_reader, reader_name
from factmine_ingest.syntax import GRAMMAR_OF

ENGINES = {"todos": todos, "errors": handlers, "code": outline}


def parsed_code(run: Run) -> list[Source]:
    return [s for s in run.sources if s.gap or s.path.suffix.lower() in GRAMMAR_OF]


def is_readme(source: Source) -> bool:
    return source.path.stem.lower() == "readme" and reader_name(source.path) is not None


def mine_code(run: Run, recipe: Literal["todos", "errors", "code"]) -> Iterator[Findings]:
    sources = parsed_code(run)
    if recipe == "todos":
        from pygments.lexers import find_lexer_class_for_filename as lexer_for

        kinds = ("code", "html", "markup.xml", "markup.rst", "markup.latex", None)
        sources = [
            s
            for s in run.sources
            if s.gap or (named_reader(s.path) in kinds and lexer_for(s.path.name))
        ]
    pass_over(run, set(run.sources) - set(sources), "files in no language that the recipe reads")
    yield from scan_all(run, _Code(recipe), sources)
    if recipe == "code" and run.asker:
        from factmine.jobs.mine.behaviours import describe_code

        yield from describe_code(run, sources)
    if recipe == "code":
        readmes = dict.fromkeys(filter(is_readme, run.sources), _Documented())
        documented = [fact for found in examine_each(run, readmes) for fact in found.facts]
        yield Findings.of(behind(run, documented))


def behind(run: Run, documented: list[Fact]) -> list[Fact | Placeholder]:
    """Give each claim the code that is named for it, or else make it a placeholder."""
    claims = tuple(str((fact.details or {}).get("name") or fact.claim) for fact in documented)
    best: dict[str, Fact] = {}
    for found in scan_all(run, _BestDefinitions(claims), parsed_code(run) if claims else []):
        for fact in found.facts:
            best[fact.claim] = max(
                best.get(fact.claim, fact), fact, key=lambda f: float(str((f.details or {})["fit"]))
            )
    return [
        _with_code(fact, best.get(claim)) for fact, claim in zip(documented, claims, strict=True)
    ]


def _with_code(documented: Fact, code: Fact | None) -> Fact | Placeholder:
    if code is None:
        return Placeholder(
            question=f"Which code does this: “{documented.claim}”?",
            reason=Reason.UNSUPPORTED,
            source=documented.source,
            why="it is documented, but no code is named for it",
            evidence=documented.evidence,
        )
    details = (documented.details or {}) | {"rests_on": "code"}
    return noted(documented, details=details, evidence=code.evidence)


@dataclass(frozen=True, slots=True)
class _Code:
    recipe: str

    def scan(self, file: Scan) -> Findings:
        return Findings.of(file.admit(ENGINES[self.recipe](SourceFile(file.relative, file.text))))


@dataclass(frozen=True, slots=True)
class _BestDefinitions:
    claims: tuple[str, ...]

    def scan(self, file: Scan) -> Findings:
        defined = definition_terms(SourceFile(file.relative, file.text))
        excerpts = []
        for claim in self.claims if defined else ():
            best = max(defined, key=lambda terms: (fit(claim, terms), -len(terms.lines)))
            if score := fit(claim, best):
                excerpts.append(Excerpt((Place(best.lines),), claim, details={"fit": score}))
        return Findings.of(file.admit(excerpts))


@dataclass(frozen=True, slots=True)
class _Documented:
    """What a README says that the code can do."""

    def examine(self, file: Examination) -> Findings:
        claims = [
            statement
            for statement in file.reading.statements
            if statement.block.kind in (Kind.ITEM, Kind.PARAGRAPH)
            and (
                CAPABILITY.search(file.document[statement.span])
                or (
                    statement.block.kind is Kind.ITEM
                    and "feature" in (statement.section.title or "").lower()
                )
            )
            and not file.document[statement.span].endswith(":")
        ]
        return Findings.of(
            [file.gate.admit(StatementProposal(claim, Basis.NAMED_IN_CODE)) for claim in claims]
        )
