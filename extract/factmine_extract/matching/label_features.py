"""What tells whether two labels name one thing. The weights are fitted on the glossary."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from rapidfuzz.fuzz import token_sort_ratio

from factmine_extract.matching.glossary import Glossary, Senses
from factmine_extract.text.languages import WORDS
from factmine_extract.values.label_words import Name, name_of, senses_of
from factmine_extract.values.stated import Which

IDLE = senses_of("parameters.idle")
"""Words that a label or a field may have or lack, and mean the same."""
LINKS = senses_of("parameters.links")
CONTRASTS = senses_of("parameters.contrasts")
_USUAL = senses_of("parameters.usual")
_OPPOSITES = [
    frozenset(name_of(words).senses) for words in next(WORDS.entries("parameters.opposites"))
]
_MOST_COUNTED = 3

Features = dict[str, float]
Likeness = Callable[[str, str], float]
"""How alike two texts are in meaning, by an embedding model."""


@dataclass(frozen=True, slots=True)
class Worded:
    """A name, and the limit that was taken out of it."""

    name: Name
    which: Which | None = None

    @property
    def senses(self) -> Senses:
        return frozenset(self.name.senses) - LINKS

    @property
    def listed(self) -> Senses:
        """Its senses and its limit, as the glossary lists them."""
        return self.senses | {f"({self.which})"} if self.which else self.senses

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.which, *self.name.words)))


@dataclass(frozen=True, slots=True)
class WordDifference:
    lacking: Senses
    """The senses that are asked for, and not printed."""
    extra: Senses
    is_turned: bool
    """Two terminals are in the other order, as in "source-drain voltage", or a direction is."""

    @classmethod
    def of(cls, asked: Sequence[str], printed: Sequence[str]) -> "WordDifference":
        wanted, shown = ([s for s in senses if s not in LINKS] for senses in (asked, printed))
        # Qualifiers come in any order: "peak repetitive" is "repetitive peak".
        pairs = {(b, a) for a, b in pairwise(wanted[:-1]) if (CONTRASTS | IDLE).isdisjoint((a, b))}
        is_turned = not (pairs - set(pairwise(wanted))).isdisjoint(pairwise(shown[:-1]))
        # "Replaced by" is the reverse of "Replaces", and "Ship to" of "Ship from".
        ends = [LINKS.intersection([*senses[:1], *senses[-1:]]) for senses in (asked, printed)]
        is_turned = is_turned or (ends[0] != ends[1] and set(wanted) == set(shown))
        return cls(frozenset(wanted) - set(shown), frozenset(shown) - set(wanted), is_turned)

    @property
    def is_contrast(self) -> bool:
        is_opposed = any(self.lacking & words and self.extra & words for words in _OPPOSITES)
        return is_opposed or self.is_turned or not CONTRASTS.isdisjoint(self.lacking | self.extra)


def word_features(
    asked: Worded, printed: Worded, glossary: Glossary, without: str = ""
) -> Features:
    """A feature with a space in its name is about one word, or about two that are swapped."""
    difference = WordDifference.of(asked.name.senses, printed.name.senses)
    lacking, extra = difference.lacking - IDLE, difference.extra - IDLE
    features = glossary_features(asked, printed, glossary, without) | {
        "shared": glossary.likeness(asked.senses, printed.senses),
        "is_unrelated": (asked.senses - IDLE).isdisjoint(printed.senses),
        "is_same_but_idle": not (lacking or extra),
        "lacking": min(len(lacking), _MOST_COUNTED),
        "lacking_share": len(lacking) / max(len(asked.senses - IDLE), 1),
        "extra": min(len(extra), _MOST_COUNTED),
        "several_extra": len(extra) > 1,
        "only_extra": bool(extra and not lacking),
        "only_lacking": bool(lacking and not extra),
        "contrast": difference.is_contrast,
        "other_head": _head(printed.name) in extra and not lacking,
        "same_head": _head(printed.name) == _head(asked.name),
        "limit_not_printed": bool(asked.which and not printed.which),
        "limit_not_asked": bool(printed.which in ("min", "max") and not asked.which),
        "rated_for_limit": is_rated_for_limit(asked, printed),
    }
    features |= {f"extra {sense}": 1 for sense in difference.extra}
    features |= {f"lacking {sense}": 1 for sense in difference.lacking}
    if len(lacking) * len(extra) <= 2:
        features |= {" or ".join(sorted(pair)): 1 for pair in product(lacking, extra)}
    return features


def glossary_features(
    asked: Worded, printed: Worded, glossary: Glossary, without: str = ""
) -> Features:
    """Return the features that also serve for a label in another language."""
    kinship = glossary.kinship(asked.listed, printed.listed, without)
    return {
        "bias": 1,
        "alike": kinship.alike,
        "is_listed_alike": kinship.alike > 0.99,
        "apart": kinship.apart,
        "is_listed_apart": kinship.apart > max(kinship.alike, 0.99),
        "more_alike": kinship.alike > kinship.apart,
        "spelling": token_sort_ratio(asked.text, printed.text) / 100,
    }


def meaning_features(asked: Worded, printed: Worded, likeness: Likeness) -> Features:
    """Measure the likeness of the whole labels, and of each word to its closest in the other."""
    asked_words, printed_words = asked.name.words, printed.name.words
    table = [[likeness(a, b) for b in printed_words] for a in asked_words]
    rows, columns = list(map(max, table)), list(map(max, zip(*table, strict=True)))
    return {
        "meaning": likeness(asked.text, printed.text),
        "least_found": min(rows),
        "mean_found": sum(rows) / len(rows),
        "least_asked": min(columns),
        "mean_asked": sum(columns) / len(columns),
    }


def is_rated_for_limit(asked: Worded, printed: Worded) -> bool:
    """Whether a limit is asked and a rating is printed: a pump's rated head is not its greatest."""
    return asked.which in ("min", "max") and bool(_USUAL & printed.senses - asked.senses)


def _head(name: Name) -> str:
    """Return what it is a name of: "temperature" in "storage temperature range"."""
    telling = [sense for sense in name.senses[: name.head] if sense not in IDLE | LINKS]
    return telling[-1] if telling else ""
