"""A stored picture of a page, and the pixels in which two differ."""

import io
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import PIL.Image
from PIL import ImageChops, PngImagePlugin

from surefoot.cdp.connection import Json
from surefoot.engine.driver.page_facts import Drawn
from surefoot.engine.values.results import Image
from surefoot.errors import InputError

_VERSION = 1
_CHUNK = "surefoot"
"""The PNG's text that lists its elements."""
_PIECE = 500_000
"""Pillow reads no text of more than a megabyte."""
_NOISE = 8
"""Of 255, in any one colour."""
_FEWEST_PIXELS = 4
_MARGIN = 80
_LARGEST = (1000, 1000)
_MARK = (255, 0, 96)


@dataclass(frozen=True, slots=True)
class Picture:
    pixels: PIL.Image.Image
    elements: Sequence[Drawn]
    """With their boxes counted from the picture's corner."""

    @classmethod
    def of(cls, png: bytes, elements: Sequence[Drawn], corner: tuple[int, int]) -> Self:
        def moved(each: Drawn) -> Drawn:
            left, top, width, height = each["box"]
            return {**each, "box": (left - corner[0], top - corner[1], width, height)}

        return cls(PIL.Image.open(io.BytesIO(png)).convert("RGB"), list(map(moved, elements)))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Any PNG will do, though only ours know their elements."""
        try:
            with PIL.Image.open(path, formats=["PNG"]) as file:
                pieces = [text for key, text in file.info.items() if str(key).startswith(_CHUNK)]
                kept: Json = json.loads("".join(pieces)) if pieces else {"version": _VERSION, "elements": []}
                if kept["version"] > _VERSION:
                    raise InputError("file_invalid", f"{path} is from a newer Surefoot. Upgrade, or give another path.")
                return cls(file.convert("RGB"), list(map(_as_drawn, kept["elements"])))
        except (OSError, ValueError, KeyError, TypeError, SyntaxError, PIL.Image.DecompressionBombError):
            raise InputError("file_invalid", f"{path} is not a PNG that can be read. Give another path.") from None

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.size

    def as_png(self) -> bytes:
        text, notes = json.dumps({"version": _VERSION, "elements": self.elements}), PngImagePlugin.PngInfo()
        for at in range(0, len(text), _PIECE):
            notes.add_text(f"{_CHUNK}{at or ''}", text[at : at + _PIECE], zip=True)
        self.pixels.save(data := io.BytesIO(), "PNG", pnginfo=notes)
        return data.getvalue()


def _as_drawn(kept: Json) -> Drawn:
    left, top, width, height = map(int, kept["box"])
    place, selector, text = (str(kept[key]) for key in ("place", "selector", "text"))
    return Drawn(place=place, selector=selector, box=(left, top, width, height), text=text, style=dict(kept["style"]))


class Difference(NamedTuple):
    share: float
    touches: Callable[[tuple[int, int, int, int]], bool]
    """Whether any of it lies in an element's box."""
    image: Image
    """That part of the later picture, with the difference marked."""


def difference_between(earlier: Picture, later: Picture) -> Difference | None:
    width, height = map(max, earlier.size, later.size)
    one, other = (each.pixels.crop((0, 0, width, height)) for each in (earlier, later))
    red, green, blue = ImageChops.difference(one, other).split()
    mask = ImageChops.lighter(red, ImageChops.lighter(green, blue)).point(lambda level: 255 * (level > _NOISE))
    count, bounds = mask.histogram()[255], mask.getbbox()
    if count < _FEWEST_PIXELS or bounds is None:
        return None

    def touches(box: tuple[int, int, int, int]) -> bool:
        left, top = max(0, box[0] - 2), max(0, box[1] - 2)
        right, bottom = min(width, box[0] + box[2] + 2), min(height, box[1] + box[3] + 2)
        return left < right and top < bottom and mask.crop((left, top, right, bottom)).getbbox() is not None

    other.paste(_MARK, mask=mask.point(lambda level: level // 2))
    left, top = max(0, bounds[0] - _MARGIN), max(0, bounds[1] - _MARGIN)
    part = other.crop(
        (left, top, min(width, bounds[2] + _MARGIN), min(height, bounds[3] + _MARGIN, top + 2 * _LARGEST[1]))
    )
    full_width = part.width
    part.thumbnail(_LARGEST)
    part.save(data := io.BytesIO(), "JPEG", quality=75)
    return Difference(
        count / (width * height), touches, Image(data.getvalue(), *part.size, part.width / full_width, left, top)
    )
