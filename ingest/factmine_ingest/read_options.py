"""The user's choices that affect how a file is read."""

from enum import IntEnum, StrEnum

from msgspec import Struct


class Ocr(StrEnum):
    AUTO = "auto"
    ALWAYS = "always"
    NEVER = "never"


class Reach(IntEnum):
    """Which pictures among digital text are read. A scan always is."""

    NONE = 0
    TEXT = 1
    """Only pictures that may hold sentences or a table."""
    ALL = 2


class ReadOptions(Struct, frozen=True):
    ocr: Ocr = Ocr.AUTO
    language: str | None = None
    """Tesseract's names, such as `deu` or `eng+fra`; None chooses among those installed."""
    pages: tuple[tuple[int, int], ...] = ()
    """Inclusive ranges; none means every page."""
    password: str | None = None
    reach: Reach = Reach.ALL
    shared: frozenset[str] = frozenset()
    """The digests of pictures that are passed over, since both sides of a comparison have them."""

    def selects(self, page: int) -> bool:
        return not self.pages or any(first <= page <= last for first, last in self.pages)
