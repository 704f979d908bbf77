"""The claims of a draft, and the draft written back with their citations and placeholders."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from rapidfuzz.distance import Indel

from factmine_extract.claims.draft import Claim, placed_claims
from factmine_extract.text.tokens import placed_words
from factmine_facts.outcomes import Confidence, Fact, Placeholder
from factmine_ingest.document import Document, Span
from factmine_ingest.locators import parse_evidence_path
from factmine_ingest.markdown_writer import escape, to_markdown
from factmine_ingest.readers.decoding import read_text

Outcomes = Sequence[Fact | Placeholder]
TEXT_DRAFTS = (".md", ".markdown", ".txt")
_NOTE = re.compile(r"\s*\[(fact: (?:[^\[\]]|\[[^\]]*\])*|[^\[\]]+)\]")
_IN_DOUBT = ", uncertain"
_BLOCK_START = re.compile(r"\n\s*\n|^\s*(?:[-*+>|]|\d+[.)]) |\[fact: [^\]]*\]", re.MULTILINE)
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_OPENING = re.compile(r"[*_`~\[(\"“'‘$€£<≤≥±]*\Z")
_CLOSING = re.compile(r"(?: ?%)?(?:\]\([^()\s]*\)|[*_`~)\]\"”'’.!;°])*")
_Place = tuple[int, int, int, Fact | Placeholder]
"""A claim's start, its end, and the end of the citation that an earlier check gave it."""
_TEXT_NODE = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}t"


def claims_of(draft: Document) -> list[tuple[Claim, Span]]:
    """Return the claims, leaving out the citations and placeholders of an earlier check."""
    text = _NOTE.sub(lambda m: " " * len(m[0]) if _is_note(m[1]) else m[0], draft.text)
    return placed_claims(replace(draft, text=text))


def as_markdown(path: Path, draft: Document, outcomes: Outcomes) -> str:
    """Return the draft with citations and placeholders. A markdown draft keeps its markup."""
    raw = read_text(path) if path.suffix.lower() in TEXT_DRAFTS else to_markdown(draft)
    parts, position = [], 0
    for start, end, past_citation, outcome in _places(raw, draft, outcomes):
        if isinstance(outcome, Fact):
            parts += [raw[position:end], f" [{escape(_citation(outcome))}]"]
        else:
            parts += [raw[position:start], as_placeholder(outcome)]
        position = past_citation
    return "".join(parts) + raw[position:]


def as_placeholder(placeholder: Placeholder) -> str:
    return escape(placeholder.text).replace("|", "\\|")


def cited_claims(markdown: str, facts: Sequence[Fact]) -> Iterator[tuple[int, int, Fact]]:
    """Yield where each backed claim of a checked draft starts, and where its citation ends."""
    citing: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        citing[f" [{escape(_citation(fact))}]"].append(fact)
    longest_first = sorted(citing, key=len, reverse=True)
    reached = 0
    for note in re.finditer("|".join(map(re.escape, longest_first)), markdown) if citing else ():
        before = markdown[reached : note.start()]
        opened = max((match.end() for match in _BLOCK_START.finditer(before)), default=0)
        words = placed_words(_LINK_TARGET.sub(lambda m: " " * len(m[0]), before)[opened:])
        count, fact = max(
            (
                (_ending_in(cited.claim, [w.text for w in words]), cited)
                for cited in citing[note[0]]
            ),
            key=lambda pair: (pair[0], -len(pair[1].claim)),
        )
        first = reached + opened + words[-count].start if count else note.start()
        opening = _OPENING.search(markdown, max(first - 6, reached + opened), first)
        yield opening.start() if opening else first, (reached := note.end()), fact


def _ending_in(claim: str, words: list[str]) -> int:
    """Count how many of the last words are the claim's, which may also have a lead-in or header."""
    left = iter([word.text for word in placed_words(claim)][::-1])
    return sum(1 for _ in takewhile(lambda word: word in left, reversed(words)))


def mark_docx(path: Path, draft: Document, outcomes: Outcomes) -> Any:
    """Open a Word draft with python-docx and mark its claims, changing nothing but text."""
    import docx

    package = docx.Document(str(path))
    nodes = list(package.element.body.iter(_TEXT_NODE))
    letters: list[str] = []
    owners: list[int] = []
    for index, node in enumerate(nodes):
        if index and _paragraph(node) is not _paragraph(nodes[index - 1]):
            letters.append("\n")
            owners.append(-1)
        letters += node.text or ""
        owners += [index] * len(node.text or "")
    for start, end, past_citation, outcome in list(_places("".join(letters), draft, outcomes)):
        letters[end:past_citation] = [""] * (past_citation - end)
        if isinstance(outcome, Fact):
            letters[end - 1] += f" [{_citation(outcome)}]"
        else:
            letters[start:end] = [outcome.text, *[""] * (end - start - 1)]
    texts = [""] * (len(nodes) + 1)
    for letter, owner in zip(letters, owners, strict=True):
        texts[owner] += letter
    for node, text in zip(nodes, texts, strict=False):
        node.text = text
        node.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return package


def _paragraph(node: Any) -> object:
    return next(node.iterancestors(_TEXT_NODE[:-1] + "p"), None)


def _citation(fact: Fact) -> str:
    return fact.evidence_path + (_IN_DOUBT if fact.confidence is Confidence.UNCERTAIN else "")


def _is_note(inside: str) -> bool:
    return inside.startswith("fact: ") or bool(
        re.search(r"\.\w+[#:]", inside) and parse_evidence_path(inside.removesuffix(_IN_DOUBT))
    )


def _places(raw: str, draft: Document, outcomes: Outcomes) -> Iterator[_Place]:
    """Yield each claim's place in the file's raw text, which has markup that the document lacks."""
    read, written = placed_words(draft.text), placed_words(raw)
    alike = Indel.opcodes([w.text for w in read], [w.text for w in written]).as_matching_blocks()
    at = {read[m.a + n].start: written[m.b + n] for m in alike for n in range(m.size)}
    reached = 0
    by_claim = {(o.claim if isinstance(o, Fact) else o.question, o.item): o for o in outcomes}
    for claim, span in claims_of(draft):
        starts = (span.start + word.start for word in placed_words(draft[span]))
        if words := [at[start] for start in starts if start in at]:
            opening = _OPENING.search(raw, max(words[0].start - 6, reached), words[0].start)
            closing = _CLOSING.match(raw, words[-1].end)
            assert opening is not None and closing is not None
            note = _NOTE.match(raw, reached := closing.end())
            if note and _is_note(note[1]) and not note[1].startswith("fact: "):
                reached = note.end()
            yield (
                opening.start(),
                closing.end(),
                reached,
                by_claim.get((claim.text, claim.item)) or by_claim[claim.text, None],
            )
