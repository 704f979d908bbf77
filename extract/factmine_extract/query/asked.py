"""What is looked for among a document's values."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from factmine_extract.text.languages import WORDS, languages
from factmine_extract.text.unit_conversion import implied_nouns, is_unit
from factmine_extract.text.units import UNIT
from factmine_extract.values.field import Field, Type
from factmine_extract.values.label_parts import bare_symbol, which_in, without_which
from factmine_extract.values.label_words import Name, measure_of, name_of
from factmine_extract.values.stated import Which

_AT = re.compile(rf"(?:@|\b{WORDS.pattern('parameters.before_wish')}\b).*", re.IGNORECASE)
_IN_UNIT = re.compile(rf" {WORDS.pattern('fields.before_unit')} ({UNIT})[?.]?$")
_NO_NAME = Name((), (), 0)


@dataclass(frozen=True, slots=True)
class AskedLabel:
    names: tuple[Name, ...]
    """The field's name and aliases, less any limit or condition."""
    which: Which | None = None
    symbols: frozenset[str] = frozenset()
    described: Name = _NO_NAME
    implied: frozenset[str] = frozenset()
    """What its unit says: a figure in volts under "Output" is the output voltage."""


@dataclass(frozen=True)
class Query:
    field: Field
    asked: str | None = None
    """The user's own question, if the field was made from one."""
    subject: str = ""
    """Words that say whose value is meant, where a document has several."""
    is_field: bool = True
    """False for a question such as "why", whose answer has no name."""

    @cached_property
    def names(self) -> list[Name]:
        """The field's name and aliases, as they were typed."""
        spellings = (self.field.name, *self.field.aliases)
        return [name for name in map(name_of, spellings) if name.senses]

    @cached_property
    def label(self) -> AskedLabel:
        field = self.field
        name, said = self._name[0], self._description[0]
        bare = [without_which(spelling).strip(" .") for spelling in (name, *field.aliases)]
        stop_words = languages()[0].stop_words - WORDS.words("parameters.telling")
        words = re.findall(r"[^\W_]+", without_which(said))
        of_type = WORDS.table("fields.implied_by_type").get(field.type, "")
        return AskedLabel(
            tuple(name for name in map(name_of, bare) if name.senses) or tuple(self.names),
            field.which or which_in(name) or which_in(said),
            frozenset(bare_symbol(spelling) for spelling in bare if " " not in spelling),
            name_of(" ".join(word for word in words if word.lower() not in stop_words)),
            frozenset(name_of(f"{implied_nouns(field.unit)} {of_type}").senses),
        )

    @property
    def which(self) -> Which | None:
        return self.label.which

    @cached_property
    def said_unit(self) -> str | None:
        """The unit of a plain number, if its description ends as in "in g/10 min"."""
        found = _IN_UNIT.search(self.field.description or "")
        return found[1] if found and self.field.type is Type.NUMBER and is_unit(found[1]) else None

    @cached_property
    def conditions(self) -> str:
        """The words that give the test condition, the period or the part."""
        said = self._name[1], self._description[1], self.subject
        return self.field.at or " ".join(filter(None, said))

    @property
    def _name(self) -> tuple[str, str]:
        """The field's name without its condition, and that condition."""
        found = _AT.search(name := self.field.spoken)
        condition = found[0] if found and any(map(str.isdigit, found[0])) else ""
        return name.removesuffix(condition), condition

    @property
    def _description(self) -> tuple[str, str]:
        found = _AT.search(text := self.field.description or self.asked or "")
        return (text[: found.start()], found[0]) if found else (text, "")

    @property
    def question(self) -> str:
        return self.asked or self.field.question

    @property
    def for_reader(self) -> str:
        """The fullest wording there is, as a question."""
        description = (self.field.description or "").rstrip(". ")
        if self.asked or not description:
            return self.question
        if description.endswith("?") or WORDS.regex("fields.question_opening").match(description):
            return description.rstrip("?") + "?"
        return f"What is {description[0].lower()}{description[1:]}?"

    @property
    def is_bare(self) -> bool:
        return not (self.asked or self.field.description)

    def asked_of(self, document_noun: str) -> str:
        """The small models make little of a bare name: "What is the term?" needs a subject."""
        if not self.is_bare:
            return self.for_reader
        is_duration = self.is_typed and any(measure_of(name) == "s" for name in self.names)
        opening = "How long" if is_duration else "What"
        return f"{opening} is the {self.field.spoken} of this {document_noun}?"

    @property
    def is_typed(self) -> bool:
        return self.field.is_typed

    def with_field(self, **changes: object) -> "Query":
        return replace(self, field=self.field.model_copy(update=changes))
