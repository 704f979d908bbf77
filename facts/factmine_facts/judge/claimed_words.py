"""Account for each word of a claim by a parameter's label, and for each of the label's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from factmine_extract.matching.label_features import CONTRASTS
from factmine_extract.matching.symbol_spelling import loose_letters
from factmine_extract.text.languages import WORDS
from factmine_extract.text.unit_conversion import implied_nouns
from factmine_extract.values.label_parts import NOTE_MARK, bare_symbol, without_which
from factmine_extract.values.label_words import Name, name_of, senses_of
from factmine_extract.values.products import is_code, name_words
from factmine_extract.values.stated import StatedValue
from factmine_ingest.document import Document

_LINKS = senses_of("claims.links")
_MAY_ADD = senses_of("claims.may_add") | _LINKS
_MAY_DROP = senses_of("claims.may_drop") | _LINKS
_LOSS, _GAINS = senses_of("claims.loss"), senses_of("claims.gains")
_UNDERSTOOD = WORDS.phrases("claims.understood")
_ASIDE = re.compile(r"\([^()]*\)")
_LETTER = re.compile(r"(?<=\w )[A-Z]\b(?![-_(])")


@lru_cache(maxsize=50_000)
def terms(text: str) -> tuple[str, ...]:
    """Return the senses of its words. A code, and the letter of "Model A", stay as they are."""
    chunks = NOTE_MARK.sub(" ", text).split()
    codes = [word for chunk in chunks if is_code(chunk) for word in name_words(chunk)]
    plain = " ".join(chunk for chunk in chunks if not is_code(chunk))
    return (*name_of(_LETTER.sub("", plain)).senses, *codes, *_LETTER.findall(plain))


@dataclass(frozen=True, slots=True)
class WordTally:
    added: frozenset[str]
    """The claim's terms that the parameter does not have."""
    dropped: frozenset[str]
    """The label's terms that the claim leaves out, and that may matter."""
    distance: int
    """How many harmless words the two differ by."""

    @property
    def is_whole(self) -> bool:
        return not (self.added or self.dropped)


def account(
    phrases: Sequence[str], unit: str | None, parameter: StatedValue, document: Document
) -> WordTally | None:
    """Return None if the claim has no word of the label. `phrases` lack the product's name."""
    name, chunks = parameter.name, " ".join(phrases).split()
    worded = [chunk for chunk in chunks if bare_symbol(chunk) not in name.symbols]
    said = terms(" ".join(worded))
    has_symbol = len(worded) < len(chunks)
    if name.names and not has_symbol and all(set(n.senses).isdisjoint(said) for n in name.names):
        return None
    spans = (*parameter.heading, *name.conditions, *parameter.values.values())
    around = {term for span in spans for term in terms(document[span])} | name.asides
    if not name.names:
        return _by_symbol(worded, around, parameter, has_symbol=has_symbol)
    printed = " ".join(document[span] for span in parameter.labels)
    qualifiers = (name.asides & CONTRASTS & set(terms(_UNDERSTOOD.sub("", printed)))) - set(said)
    group = document[parameter.group] if parameter.group else ""
    implied = frozenset(name_of(implied_nouns(unit)).senses)
    excused = implied | _GAINS if is_loss(phrases, parameter) else implied
    accounts = []
    for label in _readings(parameter, document):
        tally = _by_label(said, label, around | implied, group)
        dropped = frozenset() if has_symbol else tally.dropped - excused | qualifiers
        accounts.append(
            WordTally(tally.added, dropped, tally.distance + (label is not name.names[0]))
        )
    return min(accounts, key=lambda a: (len(a.added) + len(a.dropped), a.distance))


def is_loss(phrases: Sequence[str], parameter: StatedValue) -> bool:
    """Whether the claim tells of a loss, and the label is such as "Net income (loss)"."""
    return bool(_LOSS & parameter.name.asides & set(terms(" ".join(phrases))))


def _readings(parameter: StatedValue, document: Document) -> Iterator[Name]:
    """A line of a wrapped label is no label, nor is one item of a sum in accounts."""
    name = parameter.name
    lines = [line for span in parameter.labels for line in document[span].split("\n")]
    is_wrapped = len(lines) > len(parameter.labels) and len(name.symbols) < 2
    parts = {name_of(without_which(line)).senses for line in lines} if is_wrapped else set()
    yield name.names[0]
    if not parameter.scale:
        yield from (other for other in name.names[1:] if other.senses not in parts)


def _by_label(said: Sequence[str], label: Name, around: set[str], group: str) -> WordTally:
    printed = set(label.senses)
    # A label has "CO2" as two words.
    spelt = {term for term in said if is_code(term) and set(name_of(term).senses) <= printed}
    claimed = set(said) - spelt | {sense for term in spelt for sense in name_of(term).senses}
    needed = set(name_of(_UNDERSTOOD.sub(" ", " ".join(label.words))).senses)
    added = claimed - printed - around - _MAY_ADD
    if not added.isdisjoint(terms(group)):
        # Under "Cost of sales", the row "Services" gives no sales of services.
        added -= set(terms(group))
        needed |= set(terms(_UNDERSTOOD.sub(" ", _ASIDE.sub(" ", group))))
    dropped = needed - claimed - _MAY_DROP
    first, second = ([s for s in senses if s not in _LINKS][:-1] for senses in (said, label.senses))
    turned = (set(pairwise(first[::-1])) - set(pairwise(first))) & set(pairwise(second))
    dropped |= {pair[0] for pair in turned - set(pairwise(second[::-1]))}
    if (claimed & printed) <= _MAY_ADD:
        dropped |= printed - claimed
    return WordTally(
        frozenset(added), frozenset(dropped), len((claimed ^ printed) - around - _LINKS)
    )


def _by_symbol(
    worded: Sequence[str], around: set[str], parameter: StatedValue, *, has_symbol: bool
) -> WordTally | None:
    """Tally a row that has only a symbol, which the claim gives or spells out."""
    words = [
        word
        for word in name_of(" ".join(worded)).words
        if not set(terms(word)) <= _MAY_ADD | _MAY_DROP
    ]
    if has_symbol and set(terms(" ".join(words))) <= around:
        return WordTally(frozenset(), frozenset(), 0)
    prefixes = ("", *next(WORDS.entries("claims.understood_terminals")))
    counts = [
        count + len(prefix.split())
        for symbol in parameter.name.symbols
        for prefix in prefixes
        if (count := loose_letters(symbol, [*prefix.split(), *words], (), ())) is not None
    ]
    return WordTally(frozenset(), frozenset(), min(counts)) if counts else None
