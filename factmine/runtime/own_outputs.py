"""Keep factmine's earlier outputs out of the input, where they would pass for evidence."""

from collections.abc import Container
from contextlib import suppress

from factmine.errors import FactmineError
from factmine.output_marks import Output, output_in
from factmine.runtime.cache import Cache
from factmine.runtime.fetching import Fetcher, stamp_of
from factmine.wording import some_of
from factmine_ingest.discovery import Source


class OwnOutputs:
    def __init__(self, fetcher: Fetcher, store: Cache) -> None:
        self._fetcher, self._cache = fetcher, store
        self.names: list[str] = []
        """The names of the outputs that were left out."""

    def without(self, sources: list[Source], named: Container[str]) -> list[Source]:
        """Leave out outputs.

        Copies with no original among them, as in a folder of conversions, stay."""
        kinds = [None if s.name in named or s.gap else self._kind_of(s) for s in sources]
        wanted = None if None in kinds else Output.COPY
        self.names += [s.name for s, kind in zip(sources, kinds, strict=True) if kind is not wanted]
        kept = [source for source, kind in zip(sources, kinds, strict=True) if kind is wanted]
        if sources and not kept:
            raise FactmineError(
                f"{some_of([source.name for source in sources])}: written by factmine, and there"
                " is no other file; name an output itself to have it read"
            )
        return kept

    def members_of(self, outer: Source, inner: list[Source], named: Container[str]) -> list[Source]:
        """An archive that is named, and holds nothing but outputs, is read as they would be."""
        outputs = {s for s in inner if s.name != outer.name and not s.gap and self._kind_of(s)}
        if outer.name in named and len(outputs) == len(inner):
            return inner
        self.names += [source.name for source in inner if source in outputs]
        return [source for source in inner if source not in outputs]

    def notices(self) -> list[str]:
        if not self.names:
            return []
        return [
            f"Not read, since factmine wrote it: {some_of(self.names)}. Name one to have it read."
        ]

    def _kind_of(self, source: Source) -> Output | None:
        if not source.remote:
            return output_in(source.path)
        # A file in a store is fetched only if it has changed.
        key, is_settled = ("output", stamp_of(source).marks), stamp_of(source).is_settled
        if is_settled and (known := self._cache.get(key)) is not None:
            return Output(known.decode()) if known else None
        with suppress(OSError):
            kind = output_in(self._fetcher.local(source))
            self._cache.put(key, kind.value.encode() if kind else b"")
            return kind
        return None
