"""What a reader could not read, and what it chose to leave out."""

from msgspec import Struct

RESAVE = "open it in the program that made it and save a new copy"


class Gap(Struct, frozen=True):
    """Content that should have been read and was not."""

    cause: str
    remedy: str
    numbers: tuple[int, ...] = ()
    """The pages, slides or sheets concerned; none means the whole file."""


class UnreadableError(Exception):
    """Abandons a file or a page; whoever catches it records `gap`."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.gap = Gap(cause, remedy)


def damaged(error: BaseException) -> Gap:
    detail = " ".join(str(error).split())[:160] or type(error).__name__
    return Gap(f"is damaged or cut short ({detail})", f"get a complete copy, or {RESAVE}")
