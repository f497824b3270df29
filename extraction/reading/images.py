"""Picture files, shown as an image viewer shows them."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps

from fieldmark.extraction.reading.refusals import MOST_PAGES, UnreadableError, check_pages, check_pixels

_FORMATS = ("JPEG", "PNG", "TIFF", "HEIF", "WEBP", "BMP", "GIF")
_USUAL_DPI = 200
"""For cameras and screenshots, whose stated 72 or 96 says nothing about the paper."""

pillow_heif.register_heif_opener(decode_threads=1)
# Our own limit is checked for every page, and its message names the file.
Image.MAX_IMAGE_PIXELS = None


class ImageFile:
    def __init__(self, data: bytes, name: str) -> None:
        self._data, self._name = data, name
        with self._opened() as image:
            self._frames = self._pages_of(image)
        check_pages(len(self._frames), name)

    def __len__(self) -> int:
        return len(self._frames)

    def size(self, page: int) -> tuple[float, float]:
        """In points."""
        with self._opened(page) as image:
            across, down = (float(dpi) for dpi in image.info.get("dpi", (1, 1)))
            if not (across > 0 and down > 0):
                across = down = 1
            scale = 72 if max(across, down) >= 100 else 72 * max(across, down) / _USUAL_DPI
            if not _is_sideways(image):
                return image.width * scale / across, image.height * scale / down
            # Pillow gives a TIFF's size as it is shown, and other formats' as they are stored.
            width, height = image.size[::-1] if image.format == "TIFF" else image.size
            return height * scale / down, width * scale / across

    def picture(self, page: int, mode: str, longest: int) -> Image.Image:
        """In mode L or RGB, with square pixels. Detail beyond `longest` pixels a side may be left out."""
        width, height = self.size(page)
        with self._opened(page) as image:
            share = longest / max(image.size)
            image.draft(mode, (max(1, int(image.width * share)), max(1, int(image.height * share))))
            ImageOps.exif_transpose(image, in_place=True)
            picture = _flattened(image).convert(mode)
        scale = max(picture.width / width, picture.height / height)
        size = max(1, round(width * scale)), max(1, round(height * scale))
        if abs(size[0] - picture.width) + abs(size[1] - picture.height) > 2:
            check_pixels(*size, self._name)
            picture = picture.resize(size, Image.Resampling.BILINEAR)
        return picture.reduce(max(size) // longest) if max(size) >= 2 * longest else picture

    @contextmanager
    def _opened(self, page: int | None = None) -> Iterator[Image.Image]:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                # Pillow only warns when a TIFF's list of pages breaks off, and then counts fewer.
                image = Image.open(io.BytesIO(self._data), formats=_FORMATS)
                if page is None and image.format == "TIFF":
                    warnings.filterwarnings("error", "Corrupt EXIF|Possibly corrupt EXIF|Truncated File")
                if page is not None:
                    image.seek(self._frames[page])
                yield image
        except (OSError, ValueError, TypeError, SyntaxError, EOFError, RuntimeError, UserWarning) as error:
            raise UnreadableError.damaged(self._name) from error

    def _pages_of(self, image: Image.Image) -> list[int]:
        """Only a TIFF has pages. In other formats, more frames are previews, depth maps or animation."""
        check_pixels(*image.size, self._name)
        if image.format != "TIFF":
            return [image.tell()]
        frames = []
        for frame in range(getattr(image, "n_frames", 1)):
            image.seek(frame)
            check_pixels(*image.size, self._name)
            is_thumbnail = image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1
            frames += [] if is_thumbnail else [frame]
            if len(frames) > MOST_PAGES:
                break
        return frames or [0]


def _is_sideways(image: Image.Image) -> bool:
    return image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)


def _flattened(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep greys to white, and shows whatever colour lies under transparency."""
    if image.mode.startswith(("I", "F")):
        levels = np.asarray(image, np.float32)
        return Image.fromarray((levels.clip(0) * (255 / max(float(levels.max()), 1e-6))).astype(np.uint8))
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image
