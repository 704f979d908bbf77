"""Match several queries against all that one document states under a label."""

from collections.abc import Sequence
from functools import cached_property

from factmine_extract.local.model_store import LocalModels, ModelUnavailableError
from factmine_extract.matching.cell_figures import Figures
from factmine_extract.matching.glossary import glossary
from factmine_extract.matching.label_features import Worded
from factmine_extract.matching.label_scores import LabelReading, LabelWay, fit_label
from factmine_extract.matching.matches import FAINT, Match, match, senses_near
from factmine_extract.matching.selection import Lookup, TakenValue, ValueChoice
from factmine_extract.query.asked import Query
from factmine_extract.values.from_forms import FormValues
from factmine_extract.values.label_candidates import LabelCandidate
from factmine_extract.values.label_words import name_of
from factmine_extract.values.sheet import ValueSheet
from factmine_extract.values.stated import Content, StatedValue
from factmine_extract.values.typed_reading import ValueReader

_MOST_MEANT = 60
"""Labels that the embedding model is asked about, for one query."""
_MOST_PLAIN = 400
"""With more plain labels, a document is no form: only rows and lines are tried by meaning."""


class LabelSearch:
    def __init__(self, sheet: ValueSheet, reader: ValueReader, queries: Sequence[Query]) -> None:
        self._sheet, self._reader, self._queries = sheet, reader, queries
        self._document = sheet.document
        self.figures = Figures(sheet.document, reader)

    @cached_property
    def forms(self) -> FormValues:
        wanted = [name for query in self._queries for name in query.names]
        return FormValues(self._sheet.fragments, self._reader, wanted)

    @cached_property
    def is_foreign(self) -> bool:
        labels = (name for stated in self._sheet.values for name in stated.name.names[:1])
        return glossary().is_foreign({sense for name in labels for sense in name.senses})

    def look_up(
        self, models: LocalModels | None, *, by_item: bool = False
    ) -> tuple[dict[Query, Lookup], str | None]:
        """Let the fields compete for the values. Also return why meaning was not tried, if so."""
        selections, skipped = {}, None
        for query in self._queries:
            try:
                selections[query] = self.select(query, models, by_item=by_item)
            except ModelUnavailableError as error:
                selections[query], skipped = self.select(query, None, by_item=by_item), str(error)
        best: dict[TakenValue, float] = {}
        for selection in selections.values() if len(selections) > 1 else ():
            best |= {
                span: max(score, best.get(span, score))
                for span, score in selection.scores().items()
            }
        return {query: selection.lookup(best) for query, selection in selections.items()}, skipped

    def select(
        self, query: Query, models: LocalModels | None, *, by_item: bool = False
    ) -> ValueChoice:
        """With `models`, labels are read by meaning if none has the query's words."""

        def among(matches: list[Match]) -> ValueChoice:
            return ValueChoice(query, matches, self._sheet, self.figures, by_item=by_item)

        if not query.names:
            return among([])
        reading = LabelReading(self.is_foreign)
        rows = self._sheet.values if query.is_field else []
        matches = match(query, rows, self._document, reading)
        # A figure under its own name in a row needs no search of the page.
        if query.field.type.is_numeric and (tabled := among(matches)).is_plain:
            return tabled
        matches += match(query, self._on_forms(query, reading), self._document, reading)
        if (by_words := among(matches)).is_sure or models is None:
            return by_words
        meant = (
            self._by_meaning(query, matches, models)
            if query.is_field and (matches or not by_item)
            else []
        )
        rescored = {found.stated for found in meant}
        return among([*meant, *(found for found in matches if found.stated not in rescored)])

    def _on_forms(self, query: Query, reading: LabelReading) -> list[StatedValue]:
        def may_match(label: LabelCandidate) -> bool:
            """Whether it would match with the best header and section that it could have."""
            around = frozenset(name_of(label.fragment.section.title or "").senses)
            if label.fragment.table:
                around = frozenset(sense for name in query.names for sense in name.senses)
            fit = fit_label(query.label, label.name, around, reading)
            is_worded = fit.way is not LabelWay.OTHER_WORDS
            return fit.likelihood >= FAINT and (is_worded or self.forms.is_plain(label))

        labels = filter(may_match, self.forms.labels_with(senses_near(query.label)))
        return [stated for label in labels for stated in self.forms.by(label, query.field)]

    def _by_meaning(self, query: Query, matches: list[Match], models: LocalModels) -> list[Match]:
        pool = self._worth_embedding(query, matches)
        if not pool:
            return []
        embedder = models.multilingual() if self.is_foreign else models.embedder()
        asked = [Worded(name, query.which) for name in (*query.label.names, query.label.described)]
        printed = [Worded(n, stated.name.which) for stated in pool for n in stated.name.names[:1]]
        embedder.embed_words(
            [text for label in asked + printed for text in (label.text, *label.name.words) if text]
        )
        reading = LabelReading(self.is_foreign, embedder.word_likeness)
        return match(query, pool, self._document, reading)

    def _worth_embedding(self, query: Query, matches: list[Match]) -> list[StatedValue]:
        """Only a label with a value of the field's kind is worth the model's time."""
        falling = [found.stated for found in sorted(matches, key=lambda found: -found.fit.score)]
        others = [stated for stated in self._sheet.values if not stated.is_across]
        if not query.field.type.is_numeric and len(self._plain_labels) <= _MOST_PLAIN:
            known = {stated.labels for stated in falling if stated.is_on_form}
            labels = (label for label in self._plain_labels if (label.span,) not in known)
            others[:0] = (
                stated for label in labels for stated in self.forms.by(label, query.field)
            )
        pool = [
            stated
            for stated in dict.fromkeys([*falling, *others])
            if stated.name.names
            and stated.content is Content.VALUE
            and self.figures.of(stated, query, query.which)
        ]
        kept = set(list(dict.fromkeys(stated.name.names for stated in pool))[:_MOST_MEANT])
        return [stated for stated in pool if stated.name.names in kept]

    @cached_property
    def _plain_labels(self) -> list[LabelCandidate]:
        return list(filter(self.forms.is_plain, self.forms.labels))
