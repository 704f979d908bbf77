"""What a reader could not read, and what it chose to leave out."""

from traceback import walk_tb

from msgspec import Struct

from factmine_ingest.read_options import Reach

RESAVE = "open it in the program that made it and save a new copy"
_OF_FILES = (OSError, EOFError, UnicodeError, MemoryError)
_NO_NUMBER = ("invalid literal for int", "could not convert string to float")
"""The errors of a file that has something else where its format demands a number."""
ATTACHMENTS = "attached files"
"""A key of `left_out`. A run reads each attachment as a file of its own."""

WORDLESS = "logos and pictures with no text"
"""A key of `left_out`, for pictures that are known to hold no answer."""
SHARED = "pictures that both sides share"
PUT_OFF = {
    Reach.TEXT: "pictures of text that the job did not need",
    Reach.ALL: "charts and drawings that the job did not need",
}
"""The keys of `left_out` for unread pictures, by the reach that would read them."""


class Gap(Struct, frozen=True):
    """Content that should have been read and was not."""

    cause: str
    remedy: str
    numbers: tuple[int, ...] = ()
    """The pages, slides or sheets concerned; none means the whole file."""


CHANGED = Gap("changed while it was being read", "run again once it is saved")


class UnreadableError(Exception):
    """An error that abandons a file or a page. Whoever catches it records `gap`."""

    def __init__(self, gap: Gap) -> None:
        super().__init__(gap)
        self.gap = gap


class DamagedError(ValueError):
    """A reader has found that a file is not what its format demands."""


def is_our_fault(error: BaseException) -> bool:
    """Tell whether a reader's own code broke, as opposed to a parser that found damage."""
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    is_ours = bool(frames) and frames[-1].f_globals.get("__name__", "").startswith("factmine")
    is_of_file = isinstance(error, _OF_FILES) or str(error).startswith(_NO_NUMBER)
    return is_ours and type(error).__module__ == "builtins" and not is_of_file


def our_fault(error: BaseException, outcome: str = "could not be read") -> Gap:
    cause = f"{outcome}, through a fault in factmine ({type(error).__name__})"
    return Gap(cause, "report it, with what --verbose prints")


def failed(error: BaseException) -> Gap:
    return our_fault(error) if is_our_fault(error) else damaged(error)


def damaged(error: BaseException) -> Gap:
    detail = " ".join(str(error).split())[:160] or type(error).__name__
    return Gap(f"is damaged or cut short ({detail})", f"get a complete copy, or {RESAVE}")


def ocr_is_off(why_needed: str) -> Gap:
    return Gap(f"{why_needed}, and OCR is off", "run with --ocr auto")


def inaccessible(error: OSError) -> Gap:
    return Gap(f"cannot be opened ({error.strerror})", "check its permissions and its disk")


def locked(password: str | None) -> UnreadableError:
    if password:
        return UnreadableError(Gap("needs a password other than the one given", "check --password"))
    return UnreadableError(Gap("needs a password", "pass it with --password"))


def too_large(what: str) -> UnreadableError:
    return UnreadableError(Gap(f"is past the limit of {what}", "split it into smaller files"))
