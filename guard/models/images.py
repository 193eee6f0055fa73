"""Decoding an image from a file or a data URL, within the limits. This needs Pillow, from the `vision` extra."""

import base64
import binascii
import io
import re
from pathlib import Path
from typing import TYPE_CHECKING

from guard.core.errors import InputError, ModelError
from guard.core.images import data_url
from guard.core.limits import MAX_IMAGE_BYTES, MAX_IMAGE_PIXELS

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow knows dozens more, and hands some of them to other programs.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_TAKEN_BY_PROVIDERS = ("PNG", "JPEG", "WEBP")
_LIGHT = 215
_ORIENTATION_TAG = 0x0112
# Providers scale down to this or less, and a photograph written as PNG at full size can pass their limit.
_CONVERTED_SIDE = 2048
_DATA_URL = re.compile(r"data:[^,]{0,200};base64,", re.IGNORECASE)


def url_of_file(name: str) -> str:
    """A data URL that any provider takes, and that shows the picture as a viewer does."""
    if re.match(r"https?://", name, re.IGNORECASE):
        raise InputError("The guard never fetches an image. Download it, and give the file.")
    try:
        with Path(name).expanduser().open("rb") as file:
            content = file.read(MAX_IMAGE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the image {name!r}: {error.strerror}.") from None
    image = _opened(content, f"The image {name!r}")
    turned = image.getexif().get(_ORIENTATION_TAG, 1) != 1
    if image.format in _TAKEN_BY_PROVIDERS and image.mode in ("RGB", "L") and not turned:
        return data_url(content, f"image/{image.format.lower()}")
    converted = io.BytesIO()
    _as_seen(image, _CONVERTED_SIDE).save(converted, "PNG")
    return data_url(converted.getvalue(), "image/png")


def picture_at(url: str, longest_side: int) -> "Image":
    """Upright, in RGB, and no larger than this."""
    if not (head := _DATA_URL.match(url)):
        raise InputError(
            "An embedded model takes an image only as a base64 data URL, since the guard never fetches one. "
            "Send it as data:image/png;base64,..."
        )
    try:
        # No more is decoded than it takes to see that the limit is passed, with room for line breaks.
        content = base64.b64decode(url[head.end() : head.end() + 3 * MAX_IMAGE_BYTES // 2])
    except (binascii.Error, ValueError):
        _check_size(3 * len(url) // 4, "The image")
        raise InputError("The image's data URL is not valid base64. Encode the whole file again.") from None
    return _as_seen(_opened(content, "The image"), longest_side)


def require_pillow() -> None:
    try:
        import PIL  # noqa: F401
    except ImportError:
        raise ModelError("Reading images needs the vision extra: pip install 'uncertainty-guard[vision]'.") from None


def _check_size(size: int, called: str) -> None:
    if size > MAX_IMAGE_BYTES:
        raise InputError(f"{called} is past the limit of {MAX_IMAGE_BYTES // 2**20} MiB. Save it smaller.")


def _opened(content: bytes, called: str) -> "Image":
    require_pillow()
    from PIL import Image, UnidentifiedImageError

    _check_size(len(content), called)
    too_large = InputError(f"{called} is past the limit of {MAX_IMAGE_PIXELS // 10**6} megapixels. Scale it down.")
    try:
        image = Image.open(io.BytesIO(content), formats=_FORMATS)
        if fits := image.width * image.height <= MAX_IMAGE_PIXELS:  # So far only the header has been read.
            image.load()
            image.getexif()
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_large from None
    except UnidentifiedImageError:
        raise InputError(f"{called} is not a PNG, JPEG, WebP, GIF, BMP or TIFF file. Convert it to one.") from None
    except Exception:  # Each decoder has errors of its own.
        raise InputError(f"{called} is damaged or cut short. Save it again.") from None
    if not fits:
        raise too_large
    if image.mode in ("F", "I"):  # Nothing says which of their values is white.
        raise InputError(f"{called} has 32-bit values for pixels. Save it with 8 or 16 bits.")
    return image


def _as_seen(image: "Image", longest_side: int) -> "Image":
    from PIL import Image, ImageOps, ImageStat

    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):  # Converting would clip all but the darkest 256 shades to white.
        image = image.convert("I").point(lambda shade: shade / 256)
    image = image.convert("RGBA")
    image.thumbnail((longest_side, longest_side))
    # Print on a transparent page must stand out from whatever is put behind it.
    is_light = ImageStat.Stat(image.convert("L"), image.getchannel("A")).mean[0] > _LIGHT
    return Image.alpha_composite(Image.new("RGBA", image.size, "black" if is_light else "white"), image).convert("RGB")
