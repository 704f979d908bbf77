"""What the OCR engines are given, and what they give back."""

import cv2
import numpy
from msgspec import Struct
from numpy.typing import NDArray

from factmine_ingest import limits
from factmine_ingest.gaps import Gap, UnreadableError
from factmine_ingest.layout.page_model import Matrix

Pixels = NDArray[numpy.uint8]
"""Grey levels, row by row."""


class Word(Struct, frozen=True):
    text: str
    x0: float
    top: float
    x1: float
    bottom: float
    confidence: float
    """A score from 0 to 100."""


class Picture(Struct, frozen=True):
    pixels: Pixels
    to_page: Matrix
    angle: float = 0
    """How far the pixels have been turned anticlockwise from the page as displayed."""

    def turned(self, angle: float, scale: float = 1) -> "Picture":
        """Turn anticlockwise and resize, on a canvas that cuts nothing off."""
        height, width = self.pixels.shape
        warp = cv2.getRotationMatrix2D((width / 2, height / 2), angle, scale)
        cos, sin = abs(warp[0, 0]), abs(warp[0, 1])
        size = round(width * cos + height * sin), round(width * sin + height * cos)
        warp[:, 2] += (size[0] - width) / 2, (size[1] - height) / 2
        source = self.pixels
        if scale < 0.7:
            source = as_pixels(cv2.GaussianBlur(source, (0, 0), 0.4 / scale))
        pixels = cv2.warpAffine(source, warp, size, flags=cv2.INTER_CUBIC, borderValue=(255,))
        back = numpy.vstack([cv2.invertAffineTransform(warp), (0, 0, 1)])
        (a, c, e), (b, d, f) = (numpy.reshape(self.to_page, (3, 2)).T @ back).tolist()
        return Picture(as_pixels(pixels), (a, b, c, d, e, f), self.angle + angle)


def as_pixels(array: cv2.typing.MatLike) -> Pixels:
    return numpy.asarray(array, numpy.uint8)


def sharpened(pixels: Pixels) -> Pixels:
    soft = cv2.GaussianBlur(pixels, (0, 0), 1.5)
    return as_pixels(cv2.addWeighted(pixels, 1.8, soft, -0.8, 0))


def check_pixels(count: int) -> None:
    if count > limits.IMAGE_PIXELS:
        cause = f"holds an image of over {limits.IMAGE_PIXELS // 10**6} megapixels"
        raise UnreadableError(Gap(cause, "save it at a lower resolution"))
