"""Empty MuPDF's store, which keeps the fonts and images of closed files until told otherwise."""

import pymupdf

_MOST_BYTES = 4_000_000
_MOST_FILES = 20

_kept: list[int] = []
"""The sizes of the files that were read since the store was last emptied."""


def release(file_size: int, *, has_decoded_images: bool) -> None:
    """Empty the store if it holds much.

    Not every small file empties it, since linking colour profiles anew costs as much as three
    pages.
    """
    _kept.append(file_size)
    if has_decoded_images or sum(_kept) > _MOST_BYTES or len(_kept) >= _MOST_FILES:
        pymupdf.TOOLS.store_shrink(100)
        _kept.clear()
