"""Pictures, charts, SmartArt and embedded objects, wherever an Office file places them."""

from hashlib import sha256
from time import monotonic

from factmine_ingest import limits
from factmine_ingest.builder import Builder
from factmine_ingest.document import Graphic, Kind
from factmine_ingest.gaps import PUT_OFF, SHARED, WORDLESS, Gap, ocr_is_off
from factmine_ingest.locators import Locator
from factmine_ingest.read_options import Ocr, Reach, ReadOptions
from factmine_ingest.readers.office.chart_data import add_chart
from factmine_ingest.readers.office.markup import A, Element, R, chosen_branch, fraction, local_name
from factmine_ingest.readers.office.package_parts import Part
from factmine_ingest.readers.office.picture_text import Crop, PictureText, reach_for, read_picture
from factmine_ingest.readers.office.smart_art import add_smart_art

GRAPHICS = {
    "blip": "pictures",
    "imagedata": "pictures",
    "chart": "charts",
    "relIds": "diagrams",
    "object": "embedded objects",
    "oleObj": "embedded objects",
    "contentPart": "embedded objects",
}
"""The element of each kind of graphic, and what it is counted as if it is left out."""
_VML_SCALE = 65536


class GraphicsReader:
    """The reader of one file's graphics. It reads a picture once, however often that is shown."""

    def __init__(self, builder: Builder, options: ReadOptions) -> None:
        self._builder = builder
        self._options = options
        self._digests: dict[Part, str] = {}
        self._read: dict[tuple[str, Crop], PictureText | None] = {}
        self._needed: dict[tuple[str, Crop], Reach] = {}
        self._seconds = 0.0

    def add_within(self, shape: Element, part: Part, place: Locator) -> None:
        name = local_name(shape)
        if name in GRAPHICS:
            self.add(shape, part, place)
        elif name not in ("txBody", "tbl"):  # A picture in them is a bullet or a backdrop.
            for child in chosen_branch(shape) if name == "AlternateContent" else shape:
                self.add_within(child, part, place)

    def add(self, graphic: Element, part: Part, place: Locator, apart: Kind | None = None) -> None:
        """`part` holds the graphic. `apart` is its kind of text if that is not the body's."""
        name = local_name(graphic)
        links = (
            element.get(R + key) for element in graphic.iter() for key in ("embed", "id", "dm")
        )
        targets = [target for link in links if (target := part.target(link))]
        is_read = False
        if targets and name in ("blip", "imagedata"):
            is_read = self._add_picture(targets[0], _crop(graphic), place, apart)
        elif targets and name == "chart" and not apart:
            is_read = add_chart(self._builder, targets[0].root, place)
        elif targets and name == "relIds" and not apart:
            add_smart_art(self._builder, targets[0].root, place)
            is_read = True
        elif targets:
            self._builder.graphics.append(Graphic(self._digest(targets[-1]), "", place))
        self._builder.left_out[GRAPHICS[name]] += not is_read

    def require_text(self) -> None:
        """A file of nothing but unread pictures must not pass for an empty one."""
        left_out = self._builder.left_out
        if not self._builder.has_text() and left_out["pictures"] + left_out[WORDLESS]:
            cause = "holds pictures and no text"
            is_off = self._options.ocr is Ocr.NEVER
            gap = Gap(f"{cause} that OCR could read", "save it as PDF, or get a clearer copy")
            self._builder.gaps.append(ocr_is_off(cause) if is_off else gap)

    def _add_picture(self, picture: Part, crop: Crop, place: Locator, apart: Kind | None) -> bool:
        key = self._digest(picture), crop
        if unread := SHARED if key[0] in self._options.shared else self._put_off(picture, key):
            self._builder.graphics.append(Graphic(key[0], "", place))
            self._builder.left_out[unread] += 1
            return True
        has_time = self._seconds < limits.OFFICE_PICTURE_SECONDS
        if key not in self._read and self._options.ocr is not Ocr.NEVER and has_time:
            start = monotonic()
            self._read[key] = read_picture(
                picture.content, crop, self._options, is_logo=apart is Kind.MARGIN
            )
            self._seconds += monotonic() - start
        reading = self._read.get(key)
        self._builder.graphics.append(
            Graphic(key[0], reading.document.text if reading else "", place)
        )
        if reading:
            is_drawing = bool(reading.document.text) and self._reach_for(picture, key) is Reach.ALL
            reading.add_to(self._builder, place, apart, is_drawing=is_drawing)
        is_logo = apart is Kind.MARGIN and key in self._read
        is_read = not reading.document.gaps if reading else is_logo
        self._builder.left_out[WORDLESS] += is_read and not (reading and reading.document.text)
        return is_read

    def _put_off(self, picture: Part, key: tuple[str, Crop]) -> str:
        """Return what a picture is counted as if it lies beyond the job's reach, or else ""."""
        if self._options.reach is Reach.ALL or self._options.ocr is Ocr.NEVER:
            return ""
        needed = self._reach_for(picture, key)
        return PUT_OFF[needed] if needed > self._options.reach else ""

    def _reach_for(self, picture: Part, key: tuple[str, Crop]) -> Reach:
        if key not in self._needed:
            self._needed[key] = reach_for(picture.content, key[1])
        return self._needed[key]

    def _digest(self, part: Part) -> str:
        if part not in self._digests:
            self._digests[part] = sha256(part.content).hexdigest()
        return self._digests[part]


def _crop(picture: Element) -> Crop:
    sides = ("left", "top", "right", "bottom")
    for cut in picture.itersiblings(A + "srcRect"):
        return tuple(fraction(cut.get(side[0], "0")) for side in sides)
    shares = (picture.get("crop" + side, "0") for side in sides)
    return tuple(float(s[:-1]) / _VML_SCALE if s.endswith("f") else float(s) for s in shares)
