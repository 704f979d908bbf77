"""Sizes past which input is refused. `docs/limits.md` states them for users."""

MEGABYTE = 1024 * 1024

FILE_BYTES = 2048 * MEGABYTE
TEXT_BYTES = 100 * MEGABYTE
LOG_BYTES = 8 * MEGABYTE
"""A larger log is no document: it is searched and read in windows, at any size."""
LINE_BYTES = 16 * MEGABYTE
UNPACKED_BYTES = 1024 * MEGABYTE
PACKING_RATIO = 200
UNPACKED_AT_ANY_RATIO = 100 * MEGABYTE
"""Beyond this, a container may unpack to `PACKING_RATIO` times its own size."""
MEMBERS = 10_000
CONTAINER_NESTING = 5
MAIL_BYTES = 100 * MEGABYTE
MAIL_LINES = 2_000_000
"""The parser holds each line as an object, however short it is."""
XML_TAGS = 4_000_000
IMAGE_PIXELS = 300_000_000
OCR_PIXELS = 40_000_000
"""Larger pages are read at a lower resolution, not refused."""
OFFICE_PICTURE_SECONDS = 120
"""The time for OCR in one file. Later pictures are left out, so that no timeout loses the text."""
NESTING = 32
TABLE_CELLS = 5_000_000

PAGE_SECONDS = 30
OCR_PAGE_SECONDS = 180
DOWNLOAD_SECONDS = 3600
FILE_SECONDS = 600
"""The time for a file whose format has no pages."""
