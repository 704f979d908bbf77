"""Numbers far outside the range that their place in a template otherwise has."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from string import ascii_letters, digits

import numpy
from numpy.typing import NDArray

from factmine_extract.logs.line_kinds import LineKinds
from factmine_extract.logs.oddities import Oddity, OddLines
from factmine_extract.logs.routine import Ids
from factmine_ingest.bulk.line_file import LineFile


def _one_of(characters: str) -> NDArray[numpy.bool_]:
    return numpy.isin(numpy.arange(256), list(characters.encode()))


_OPENS, _CLOSES = _one_of(" =(\t"), _one_of(' ,;})%"\t\r\n')
_UNITS, _IN_WORD = _one_of("smunhkKMGB"), _one_of(ascii_letters + digits + "-_")
_LONGEST, _MOST_PLACES = 12, 32
_FEWEST = 30
"""Fewer values than this show no range."""
_ONE = 40
"""Values are tallied by octave, a doubling. This is the octave from 1 to 2."""
_OCTAVES = 128
_MOST_TALLIES = 200_000


def extreme_numbers(file: LineFile, kinds: LineKinds) -> list[OddLines]:
    templates = numpy.array([kind.template for kind in kinds.all], numpy.int64)
    is_common = numpy.bincount(templates, [kind.count for kind in kinds.all]) > _FEWEST
    tallies: Counter[int] = Counter()
    firsts = []
    with tempfile.TemporaryFile() as spool:
        for window, (first, of_line) in zip(file.windows(), kinds.windows(), strict=False):
            lines, places = _numbers(window.data)
            template_ids = templates[of_line[lines]]
            keys, lines = (
                (template_ids << 32 | places)[is_common[template_ids]],
                lines[is_common[template_ids]],
            )
            distinct, counts = numpy.unique(keys, return_counts=True)
            for key, count in zip(distinct.tolist(), counts.tolist(), strict=True):
                if key in tallies or len(tallies) < _MOST_TALLIES:
                    tallies[key] += count
            numpy.save(spool, numpy.stack((keys, lines)))
            firsts.append(first)
        notes = dict(_far(tallies))
        groups: dict[int, OddLines] = {}
        spool.seek(0)
        for first in firsts if notes else ():
            keys, lines = numpy.load(spool)
            far = numpy.isin(keys, list(notes))
            for key, line in zip(keys[far].tolist(), (first + lines[far]).tolist(), strict=True):
                group = groups.setdefault(key >> 32, OddLines(Oddity.NUMBER, notes[key]))
                group.add([line] if line != group.last else [])
    return list(groups.values())


def _numbers(data: bytes) -> tuple[Ids, Ids]:
    """Return the line of each free-standing number, and a key of its place, unit and octave."""
    text = numpy.frombuffer(b"\n\n" + data + b"\n" * _LONGEST, numpy.uint8)
    is_digit = text - numpy.uint8(ord("0")) < 10
    is_digit[1:-1] |= (text[1:-1] == ord(".")) & is_digit[:-2] & is_digit[2:]
    edges = numpy.flatnonzero(is_digit[1:] != is_digit[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    before = text[starts - 1]
    opens = _OPENS[before] | ((before == ord(":")) & (text[starts - 2] == ord('"')))
    starts, ends = starts[opens], ends[opens]
    has_unit = _UNITS[text[ends]] & ~(_IN_WORD[text[ends + 1]] & _IN_WORD[text[ends + 2]])
    alone = (has_unit | _CLOSES[text[ends]]) & (ends - starts <= _LONGEST)
    starts, ends, has_unit = starts[alone], ends[alone], has_unit[alone]
    values, decimals, points = numpy.zeros((3, len(starts)))
    for offset in range(int((ends - starts).max(initial=0))):
        character, inside = text[starts + offset], starts + offset < ends
        is_figure = inside & (character != ord("."))
        values = numpy.where(is_figure, values * 10 + character - ord("0"), values)
        decimals += is_figure & (points > 0)
        points += inside & ~is_figure
    # A zero counts as the least that its digits could have shown.
    octaves = numpy.floor(numpy.log2(numpy.maximum(values, 1) / 10**decimals)).astype(int) + _ONE
    lines = numpy.searchsorted(numpy.flatnonzero(text == ord("\n")), starts) - 2
    places = numpy.arange(len(lines)) - numpy.searchsorted(lines, lines)
    keys = (places * 256 + text[ends] * has_unit) * _OCTAVES + octaves
    kept = (points < 2) & (places < _MOST_PLACES)
    return lines[kept], keys[kept]


def _far(tallies: Counter[int]) -> Iterator[tuple[int, str]]:
    """Yield the keys of a few values that empty octaves part from the rest, each with a note.

    A narrow usual range needs fewer empty octaves.
    """
    places: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for key in sorted(tallies):
        places[key // _OCTAVES][key % _OCTAVES] = tallies[key]
    for place, counts in places.items():
        octaves, total = list(counts), sum(counts.values())
        for cut in range(1, len(octaves)) if total > _FEWEST else ():
            low, high = octaves[:cut], octaves[cut:]
            few, gap = max(total // 20, 1), high[0] - low[-1]
            if sum(counts[octave] for octave in high) <= few:
                far, usual = high, low
                is_far = gap >= (3 if low[-1] - low[0] < 2 and low[0] > _ONE + 2 else 4)
            else:
                far, usual = low, high
                is_narrow = high[-1] - high[0] < 3 and high[0] > _ONE + 5
                is_far = is_narrow and gap >= 4 and sum(counts[octave] for octave in low) <= few
            if is_far:
                bound = f"below {2.0 ** (usual[-1] + 1 - _ONE):g}"
                bound = bound if far is high else f"at least {2.0 ** (usual[0] - _ONE):g}"
                note = f"in other lines of this kind the number is {bound}"
                yield from ((place * _OCTAVES + octave, note) for octave in far)
                break
