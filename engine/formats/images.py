"""Photos and scans, traced into strokes. Coordinates are the image's pixels, after EXIF rotation."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from io import BytesIO

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, JpegImagePlugin
lazy import pillow_heif

from inklogic.core.arrays import Floats
from inklogic.core.errors import InkError, LimitError
from inklogic.core.limits import check_limit
from inklogic.core.sketch import SourceImage
from inklogic.formats.raw_page import PageReaders, RawPage
from inklogic.formats.tracing.perspective import estimate_rectification, transform_points
from inklogic.formats.tracing.tracer import trace_image

MAX_JPEG_MEGAPIXELS = 256  # JPEG decodes at a reduced size, and so needs less memory
MAX_MEGAPIXELS = 80
WORKING_SIZE = 2048  # pixels along the longer side; half of a 12-megapixel photo needs no resampling
MIN_DECODED_SIZE = 1900
_FORMATS = ("PNG", "TIFF", "WEBP", "BMP", "GIF", "AVIF")
_HEIF_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")


def check_pixel_count(pixel_count: int, max_megapixels: int = MAX_MEGAPIXELS) -> None:
    check_limit(-(-pixel_count // 10**6), max_megapixels, "megapixels")


def load_pages(content: bytes) -> PageReaders:
    with _open_picture(content) as picture:
        page_count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    return [partial(_read_page, content, index) for index in range(page_count)]


@contextmanager
def _open_picture(content: bytes) -> Iterator[Image.Image]:
    formats: tuple[str, ...] = _FORMATS
    if content[8:12] in _HEIF_BRANDS and b"avif" not in content[:40]:
        if find_spec("pillow_heif") is None:
            raise InkError("a HEIC photo, which needs the extra 'heic': pip install pillow-heif")
        pillow_heif.register_heif_opener()
        formats = ("HEIF",)
    try:
        with warnings.catch_warnings(action="ignore"):  # about metadata, and Pillow's own size limit
            # Image.open would refuse a JPEG from a 200-megapixel camera.
            is_jpeg, file = content.startswith(b"\xff\xd8"), BytesIO(content)
            with (
                JpegImagePlugin.JpegImageFile(file)
                if is_jpeg
                else Image.open(file, formats=formats) as picture
            ):
                yield picture
    except Image.DecompressionBombError:
        raise LimitError(f"past the limit of {MAX_MEGAPIXELS} megapixels") from None
    except EOFError, OSError, RuntimeError, SyntaxError:
        raise InkError("the image is damaged or cut off") from None


def _read_page(content: bytes, index: int, raw_page: RawPage) -> None:
    with _open_picture(content) as picture:
        picture.seek(index)
        size = np.array(picture.size)
        check_pixel_count(size.prod(), MAX_JPEG_MEGAPIXELS if picture.format == "JPEG" else MAX_MEGAPIXELS)
        picture.draft(None, tuple(size * MIN_DECODED_SIZE // size.max() + 1))
        is_transposed = picture.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        ImageOps.exif_transpose(picture, in_place=True)
        opaque = _convert_to_opaque(picture)
    trace_picture(opaque, size[::-1] if is_transposed else size, raw_page)


def _convert_to_opaque(picture: Image.Image) -> Image.Image:
    """Return an RGB or grayscale copy of at most the working size."""
    if picture.mode.startswith(("I", "F")):
        values = np.asarray(picture, dtype=np.float32)
        picture = Image.fromarray((values * (255 / (values.max() or 1))).clip(0).astype(np.uint8))
    mode = "RGBA" if picture.has_transparency_data else "L" if picture.mode in ("1", "L") else "RGB"
    picture = picture.convert(mode)
    picture.thumbnail((WORKING_SIZE, WORKING_SIZE), Image.Resampling.BILINEAR)
    if mode != "RGBA":
        return picture
    opacity = np.asarray(picture.getchannel("A")) / 255
    is_light_ink = (
        opacity.mean() < 0.5 and (np.asarray(picture.convert("L")) * opacity).sum() > 200 * opacity.sum()
    )
    paper = Image.new("RGBA", picture.size, "black" if is_light_ink else "white")
    return Image.alpha_composite(paper, picture).convert("RGB")


def trace_picture(picture: Image.Image, size: Floats, raw_page: RawPage) -> None:
    """Add the strokes of an RGB or grayscale picture that covers `size` in the page's coordinates."""
    scales = size / picture.size
    pixels = np.asarray(picture)
    traced = trace_image(np.atleast_3d(pixels))
    homography = estimate_rectification([points for points, _ in traced], np.array(picture.size))
    for points, pen in traced:
        stroke = stored = (points * scales).round(2)
        if homography is not None:
            stroke = (transform_points(points, homography) * scales).round(2)
        raw_page.add_stroke(stroke, pen._replace(width=round((pen.width or 1) * scales[0], 2)), stored=stored)
    if homography is not None:
        raw_page.notices.append("corrected the image's perspective; boxes are in its original pixels")
        picture = Image.fromarray(
            cv2.warpPerspective(pixels, homography, picture.size, borderValue=(255,) * 3)
        )
    picture.save(jpeg := BytesIO(), "JPEG", quality=70, comment=b"")
    raw_page.image, raw_page.is_traced = SourceImage(jpeg.getvalue(), *size.tolist()), True
