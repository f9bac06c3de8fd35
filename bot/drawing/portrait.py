"""A picture as a phone saves it, made into a small square JPEG. It runs in the drawing worker."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

SIDE = 256
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
_ORIENTATION = 0x0112
_MEMORY = 2**30
"""The bytes that one picture may take. The largest WebP that is allowed needs most of it."""


def make_portrait(data: bytes, most_pixels: int) -> bytes | str:
    """Makes a small square JPEG of a picture, upright and without metadata.

    If the picture cannot be used, it returns the reason as text instead.
    """
    from PIL import Image, UnidentifiedImageError

    # The size is checked below, where the refusal can state the limit.
    Image.MAX_IMAGE_PIXELS = None
    try:
        with _cap_memory(), Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
            if picture.width * picture.height > most_pixels:
                size = f"{picture.width:,} by {picture.height:,} pixels"
                limit = f"{most_pixels // 10**6} megapixels"
                return f"That picture is {size}, and the limit is {limit}. Send a smaller one."
            return _shrink(picture)
    except UnidentifiedImageError:
        what = "a HEIC picture, or a video" if data[4:8] == b"ftyp" else "not a picture that I can read"
        return f"That file is {what}. Send an AVIF, PNG, JPEG, WebP or GIF."
    except MemoryError:
        return "That picture takes too much memory to open. Send a smaller one."
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        return "That picture is damaged or cut short. Save it again, and send that."


def _shrink(picture: "Picture") -> bytes:
    from PIL import Image, ImageOps

    picture.draft("RGB", (2 * SIDE, 2 * SIDE))
    side, (left, top) = min(picture.size), _find_corner(picture)
    # A rough first shrinking spares every later step, turning included, a full-size copy.
    rough = min(side, 8 * SIDE)
    square = picture.resize((rough, rough), Image.Resampling.NEAREST, (left, top, left + side, top + side))
    if square.mode.startswith("I"):
        square = square.point(lambda level: level / 256)
    small = square.convert("RGBA").resize((SIDE, SIDE), Image.Resampling.LANCZOS, reducing_gap=3)
    small = ImageOps.exif_transpose(small)
    flat = Image.new("RGB", small.size, "white")
    flat.paste(small, mask=small)
    flat.save(jpeg := io.BytesIO(), "JPEG", quality=82)
    return jpeg.getvalue()


def _find_corner(picture: "Picture") -> tuple[int, int]:
    """Finds the corner of the square to keep: a wide picture's middle, or near a tall one's top."""
    side = min(picture.size)
    spare_width, spare_height = picture.width - side, picture.height - side
    margin = min(spare_width + spare_height, side) // 20
    # A phone stores a picture as it was held, and notes which edge is the top.
    match picture.getexif().get(_ORIENTATION):
        case 3 | 4:
            return spare_width // 2, max(0, spare_height - margin)
        case 5 | 6:
            return min(margin, spare_width), spare_height // 2
        case 7 | 8:
            return max(0, spare_width - margin), spare_height // 2
    return spare_width // 2, min(margin, spare_height)


@contextmanager
def _cap_memory() -> Iterator[None]:
    """Limits how much more memory the process may allocate within the block. It works only on Linux."""
    if sys.platform != "linux":
        yield
        return
    import resource

    usual = resource.getrlimit(resource.RLIMIT_AS)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    cap = min(each for each in (used + _MEMORY, *usual) if each != resource.RLIM_INFINITY)
    resource.setrlimit(resource.RLIMIT_AS, (cap, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, usual)
