"""The user's choices that affect how a file is read."""

from enum import StrEnum

from msgspec import Struct


class Ocr(StrEnum):
    AUTO = "auto"
    ALWAYS = "always"
    NEVER = "never"


class ReadOptions(Struct, frozen=True):
    ocr: Ocr = Ocr.AUTO
    language: str | None = None
    """Tesseract's names, such as `deu` or `eng+fra`; None chooses among those installed."""
    pages: tuple[tuple[int, int], ...] = ()
    """Inclusive ranges; none means every page."""
    password: str | None = None

    def selects(self, page: int) -> bool:
        return not self.pages or any(first <= page <= last for first, last in self.pages)
