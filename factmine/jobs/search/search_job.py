"""Find passages by their words, or lines by a pattern."""

from typing import Literal

from factmine.errors import UsageError, require_words
from factmine.jobs.search.indexed_search import search_documents
from factmine.results import Passage, Passages
from factmine.runtime.run import PathLike, Run
from factmine.settings import Settings
from factmine_ingest.formats import is_bulk


def search(
    query: str,
    *paths: PathLike,
    match: Literal["words", "literal", "regex"] = "words",
    limit: int = 10,
    settings: Settings | None = None,
) -> Passages:
    """Find passages and lines.

    A match by `words` gives the lines of logs that hold them all, then the best passages of
    documents. A `literal` or a `regex` gives the lines and paragraphs that match, in order.
    """
    if match == "words" or not query:
        require_words(query)
    if limit < 1:
        raise UsageError("--limit must be 1 or more")
    with Run(paths, settings) as run:
        others = [s for s in run.sources if match != "words" or is_bulk(s.path)]
        named = {source.name for source in others}
        ranked = [source for source in run.sources if source.name not in named]
        lines: list[Passage] = []
        count = 0
        if others:
            from factmine.jobs.search.line_search import grep
            from factmine_ingest.bulk.matching import Pattern

            lines, count = grep(run, others, Pattern(query, match), limit)
        best, matches = search_documents(run, ranked, query, limit) if ranked else ([], 0)
        shown = lines[: max(limit - len(best), (limit + 1) // 2)]
        passages = (*shown, *best[: limit - len(shown)])
        return Passages(passages=passages, matches=count + matches, coverage=run.coverage)
