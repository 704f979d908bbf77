"""How likely a printed label is to be what is asked for. Every job's labels are scored here."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache, lru_cache
from importlib.resources import files

from factmine_extract.matching.glossary import Senses, glossary
from factmine_extract.matching.label_features import (
    CONTRASTS,
    IDLE,
    LINKS,
    Features,
    Likeness,
    WordDifference,
    Worded,
    glossary_features,
    is_rated_for_limit,
    meaning_features,
    word_features,
)
from factmine_extract.matching.symbol_spelling import loose_letters
from factmine_extract.query.asked import AskedLabel
from factmine_extract.values.label_words import Name, name_of, senses_of
from factmine_extract.values.stated import ValueLabel

WEIGHTS_FILE = "label_weights.json"
"""Written by benchmarks/fit_labels.py."""
_WHOLE = senses_of("parameters.whole")
_SHORT_WORD = 4
"""In letters. A symbol with no marks can pass for so short a word."""

# In log odds. The glossary has no symbols, descriptions or headers, so these are set by judgement.
_SAME, _BY_SYMBOL, _SPELT_SYMBOL, _UNLIKE = 6.0, 5.5, 3.5, -9.0
_BEST_OTHER = 4.5
"""Other words never outrank the field's own."""
_PER_LOOSE_LETTER = 0.5
_PER_STEP = 0.7
"""The cost of each of these: the description stands for the name; words are found around the
label or in the unit; words of the label are in the description; only part of the label is read."""
_QUALIFIED, _GENERIC = 3.5, 0.5


class LabelWay(Enum):
    SAME_WORDS = auto()
    SYMBOL = auto()
    NEARLY_SAME_WORDS = auto()
    """The words differ only in idle ones, or in some that stand around the label."""
    OTHER_WORDS = auto()


@dataclass(frozen=True, slots=True)
class LabelFit:
    score: float
    """In log odds against the document's not having the field at all."""
    way: LabelWay = LabelWay.OTHER_WORDS

    @property
    def likelihood(self) -> float:
        return 1 / (1 + math.exp(-self.score))

    def shifted(self, by: float) -> "LabelFit":
        return LabelFit(min(self.score + by, _BEST_OTHER))


@dataclass(frozen=True, slots=True)
class LabelReading:
    """How a document's labels are read."""

    is_foreign: bool = False
    likeness: Likeness | None = None


def fit_label(
    asked: AskedLabel, printed: ValueLabel, around: Senses, reading: LabelReading
) -> LabelFit:
    """`around` has the senses of what crosses the label or stands over it."""
    wording = ValueLabel(printed.names, printed.asides, printed.symbols, which=printed.which)
    return _best_fit(asked, wording, (around | printed.asides) & senses_asked(asked), reading)


@lru_cache(maxsize=256)
def senses_asked(asked: AskedLabel) -> Senses:
    return frozenset(sense for name in (*asked.names, asked.described) for sense in name.senses)


@lru_cache(maxsize=16_384)
def _best_fit(
    asked: AskedLabel, printed: ValueLabel, around: Senses, reading: LabelReading
) -> LabelFit:
    """This is cached, because labels recur from row to row and from sheet to sheet."""
    spelt = _spelt(asked, printed.symbols)
    is_qualified = not CONTRASTS.isdisjoint(printed.asides - senses_asked(asked))
    fits = list(_by_symbol(asked, printed, spelt))
    for wanted in (name for name in (*asked.names, asked.described) if name.senses):
        for label in printed.names:
            # A symbol may say what the words leave out.
            fit = _by_words(
                asked, wanted, Worded(label, printed.which), around, reading, 0 in spelt
            )
            is_part = label is not printed.names[0]
            cost = _QUALIFIED * is_qualified + _PER_STEP * (wanted not in asked.names)
            is_within = len(label.senses) > 1 and set(label.senses) - IDLE <= set(wanted.senses)
            if not is_part or is_within or fit.way is not LabelWay.OTHER_WORDS:
                way = fit.way if not cost else LabelWay.OTHER_WORDS
                fits.append(LabelFit(fit.score - cost - is_part * _PER_LOOSE_LETTER, way))
    return max(fits, key=lambda fit: fit.score, default=LabelFit(_UNLIKE))


def _by_words(
    asked: AskedLabel,
    wanted: Name,
    printed: Worded,
    around: Senses,
    reading: LabelReading,
    is_spelt: bool,
) -> LabelFit:
    sought, label = Worded(wanted, asked.which), printed.name
    difference = WordDifference.of(wanted.senses, label.senses)
    if difference.is_turned:
        return LabelFit(_UNLIKE)
    lacking, extra = difference.lacking, difference.extra - _WHOLE
    if not (lacking or extra):
        return LabelFit(_SAME, LabelWay.SAME_WORDS)
    is_related = bool(sought.senses & printed.senses - IDLE - asked.implied)
    found = lacking if is_spelt else lacking & (around | asked.implied if is_related else around)
    found = found if found != sought.senses or is_spelt else frozenset()
    explained = extra & (set(asked.described.senses) | asked.implied) if is_related else frozenset()
    steps = bool(found) + bool(explained)
    unfound = lacking - found
    if unfound and _says_too_little(printed):
        return LabelFit(_GENERIC)
    differing = unfound | extra - explained
    if wanted.run_together == label.run_together or _is_near(sought, printed, unfound, differing):
        rest = len(differing)
        way = LabelWay.OTHER_WORDS if is_spelt and found else LabelWay.NEARLY_SAME_WORDS
        return LabelFit(_SAME - _PER_STEP * (steps + rest + 0.5), way)
    score = _fitted(sought, printed, reading)
    if steps and found != sought.senses:
        shorter = replace(sought, name=wanted.without(found))
        plainer = replace(printed, name=label.without(explained))
        score = max(score, _fitted(shorter, plainer, reading) - _PER_STEP * steps)
    return LabelFit(min(score, _BEST_OTHER))


def _says_too_little(printed: Worded) -> bool:
    """The label "Name" alone does not stand for "product name"."""
    return printed.name.is_generic or printed.senses <= IDLE or not printed.text[2:]


def _is_near(asked: Worded, printed: Worded, unfound: Senses, differing: Senses) -> bool:
    """Whether two labels share words and differ only in idle ones. One word must lack nothing."""
    return (
        differing <= IDLE
        and bool(asked.senses & printed.senses)
        and not (unfound and len(printed.name.senses) < 2)
        and not is_rated_for_limit(asked, printed)
    )


def _fitted(asked: Worded, printed: Worded, reading: LabelReading) -> float:
    has_words = asked.name.words and printed.name.words
    likeness = reading.likeness if has_words else None
    meant = meaning_features(asked, printed, likeness) if likeness else {}
    worded = word_features(asked, printed, glossary())
    if not reading.is_foreign:
        return weighed(worded | meant, "meaning" if meant else "words")
    listed = glossary_features(asked, printed, glossary()) | meant
    foreign = weighed(listed, "foreign meaning" if meant else "foreign words")
    return max(weighed(worded, "words"), foreign)


def weighed(features: Features, model: str) -> float:
    weights = _weights()[model]
    return sum(weights.get(name, 0) * value for name, value in sorted(features.items()))


def acronyms_of(asked: AskedLabel) -> set[str]:
    """Return the initials of each longer name, such as "mtbf" for "mean time between failures"."""
    names = (*asked.names, asked.described)
    return {"".join(word[0] for word in name.words) for name in names if len(name.words) > 2}


def _by_symbol(asked: AskedLabel, printed: ValueLabel, spelt: list[int]) -> Iterator[LabelFit]:
    acronyms = acronyms_of(asked)
    if any(0 < len(label.words) < 3 and label.words[0] in acronyms for label in printed.names[:1]):
        yield LabelFit(_SPELT_SYMBOL)
    if not asked.symbols.isdisjoint(printed.symbols):
        yield LabelFit(_BY_SYMBOL, LabelWay.SYMBOL)
    elif not any(len(word) > _SHORT_WORD for label in printed.names for word in label.words):
        yield from (LabelFit(_SPELT_SYMBOL - _PER_LOOSE_LETTER * count) for count in spelt)


def _spelt(asked: AskedLabel, symbols: tuple[str, ...]) -> list[int]:
    """For each symbol that abbreviates a name, count its letters that no word accounts for."""
    if not symbols:
        return []
    described = [word for word in asked.described.words if not set(name_of(word).senses) <= IDLE]
    counts = (
        loose_letters(symbol, name.words, described, _idle_words(name))
        for symbol in symbols
        for name in asked.names
    )
    return [count for count in counts if count is not None]


def _idle_words(name: Name) -> set[str]:
    return {word for word in name.words if set(name_of(word).senses) <= IDLE | LINKS}


@cache
def _weights() -> dict[str, Features]:
    weights: dict[str, Features] = json.loads((files(__package__) / WEIGHTS_FILE).read_bytes())
    return weights
