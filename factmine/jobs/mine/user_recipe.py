"""A user's recipe: globs, keywords, a question and a schema."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec
from pydantic import BaseModel, ConfigDict, ValidationError

from factmine.data_files import describe, lower_keys, read_data
from factmine.errors import UsageError
from factmine.jobs.search.line_search import is_log_or_code
from factmine.jobs.table.cell_filler import Cells
from factmine.jobs.table.schemas import fields_in
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_each, pass_over, scan_all
from factmine.runtime.run import Run
from factmine.runtime.scanning import Scan
from factmine_extract.excerpt import Excerpt, Place
from factmine_extract.proposal import Basis, StatementProposal
from factmine_extract.query.asked import Query
from factmine_extract.statements.chunks import split_chunks
from factmine_extract.values.field import Field, Words
from factmine_facts.coverage import units_of
from factmine_facts.outcomes import Findings
from factmine_ingest.bulk.matching import Pattern


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = ""
    globs: Words = ("*",)
    keywords: Words = ()
    question: str | None = None
    fields: tuple[Field, ...] = ()
    rows: bool = False

    def mentions(self, text: str) -> bool:
        return not self.keywords or any(
            word.casefold() in text.casefold() for word in self.keywords
        )

    def examine(self, file: Examination) -> Findings:
        document = file.document
        if self.fields and (self.mentions(document.text) or document.gaps):
            return Cells(tuple(map(Query, self.fields)), self.rows).examine(file)
        chunks = [c for c in split_chunks(document) if self.mentions(document[c.span])]
        file.entry.keep_only(units_of(document, (c.span for c in chunks)), self.keywords or None)
        if file.asker and self.question:
            from factmine.jobs.picking import listed_by_model

            return listed_by_model(file, self.question, chunks)
        held = (s for s in file.reading.statements if self.mentions(document[s.span]))
        return file.gate.admit_statements(StatementProposal(s, Basis.VERBATIM) for s in held)

    def scan(self, file: Scan) -> Findings:
        hits = {n for word in self.keywords for n, _, _ in Pattern(word).lines(file.lines)}
        file.kept = hits, self.keywords
        return Findings.of(file.admit(Excerpt((Place(range(n, n + 1)),)) for n in sorted(hits)))


def load_recipe(path: Path, *, has_model: bool) -> Recipe:
    data = read_data(path)
    given: dict[str, Any] = lower_keys(data) if isinstance(data, dict) else {}
    if (schema := given.pop("schema", None) or given.get("fields")) is not None:
        named = read_data(path.parent / schema) if isinstance(schema, str) else schema
        given["fields"] = fields_in(named, str(path))
    try:
        recipe = Recipe(**given)
    except ValidationError as error:
        raise UsageError(f"{path}: {describe(error)}") from error
    if not (recipe.fields or recipe.keywords or (recipe.question and has_model)):
        raise UsageError(f"{path}: needs keywords or a schema; a question alone needs --model")
    return recipe


def mine_by_recipe(run: Run, recipe: Recipe) -> Iterator[Findings]:
    globs = GitIgnoreSpec.from_lines(recipe.globs)
    chosen = [s for s in run.sources if globs.match_file(s.relative)]
    pass_over(run, set(run.sources) - set(chosen), "files that no glob matches")
    by_line = recipe.keywords and not recipe.fields and not (run.asker and recipe.question)
    lined = {s: None for s in chosen if by_line and is_log_or_code(s)}
    yield from examine_each(run, {source: recipe for source in chosen if source not in lined})
    yield from scan_all(run, recipe, list(lined))
