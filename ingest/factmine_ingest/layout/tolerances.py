"""Tolerances that several steps of layout share. Each step's own are at the top of its module.

A type size is the size of the text that is measured, and a pitch is the distance from one baseline
to the next.
"""

ROUNDING = 1
"""How far a writer may misplace things that were meant to meet, in points."""
SAME_EDGE = 2
"""The distance in points within which lines begin or are centred at the same place."""
SAME_BASELINE = 2
"""In points. The cells of a row differ a little if their fonts do."""
GRAZE = 2
"""How far text may reach over a rule without crossing it, in points: its box exceeds its ink."""

WRAPPED_PITCH = 1.45
"""In type sizes. Single-spaced lines stand closer, so more is space between paragraphs or rows."""
LOOSE_PITCH = 2.1
"""The widest pitch at which a line still runs on, as in double spacing, in type sizes."""

LARGER_TYPE = 1.15
"""Type over this multiple of another size is a title's, rather than a variant of that size."""

MOST = 0.6
"""A clear majority of rows, columns or cells, which leaves room for titles and empty cells."""
FULL_WIDTH = 0.75
"""A rule or a line over this share of a table's width belongs to all of its columns."""

SENTENCE_SPACES = 4
"""The fewest spaces in a line that is taken for prose rather than a label."""
