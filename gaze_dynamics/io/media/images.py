"""`sensor_msgs` images and picture files to 8-bit grey or BGR pixels.

Messages are duck-typed, so rclpy's and rosbags' both serve. Errors say what is wrong with the
picture; the caller adds the topic or file.
"""

import warnings
from io import BytesIO
from math import log
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.io.files import read_whole

MAX_PIXELS = 8192 * 8192
_TOO_LARGE = f"the picture has over {MAX_PIXELS:,} pixels"
_UNREADABLE = "not a readable 8-bit or 16-bit picture"


# OpenCV names a Bayer pattern by its second row and column, ROS by its first.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2BGR,
    "bggr": cv2.COLOR_BayerRG2BGR,
    "gbrg": cv2.COLOR_BayerGR2BGR,
    "grbg": cv2.COLOR_BayerGB2BGR,
}
_FAMILIES = {
    "mono{}": (1, None),
    "bgr{}": (3, None),
    "rgb{}": (3, cv2.COLOR_RGB2BGR),
    "bgra{}": (4, cv2.COLOR_BGRA2BGR),
    "rgba{}": (4, cv2.COLOR_RGBA2BGR),
    "{}UC1": (1, None),
    "{}UC3": (3, None),
    "{}UC4": (4, cv2.COLOR_BGRA2BGR),
    **{f"bayer_{pattern}{{}}": (1, code) for pattern, code in _BAYER.items()},
}
_SUBSAMPLED = {"nv12": cv2.COLOR_YUV2BGR_NV12, "nv21": cv2.COLOR_YUV2BGR_NV21}

# BT.601 with limited range, which OpenCV applies to the other YUV encodings but not to 4:4:4.
_YUV_GAINS = np.array(((1.164, 2.018, 0.0), (1.164, -0.391, -0.813), (1.164, 0.0, 1.596)))
_YUV_TO_BGR = np.column_stack((_YUV_GAINS, -_YUV_GAINS @ (16, 128, 128)))
_RANGE_SAMPLES = 96  # along the shorter side, to find the range in use
_SPOT_STRIDE = 7  # pixels; a median of 5x5 such samples drops a spot 20 wide, but no usable face
_LEAST_RANGE = 32  # in steps between neighbouring pixels, so that noise stays faint
_DIM_SHARE = 1 / 16  # of the levels; beside a bright window, the median is lifted to this

SUFFIXES = frozenset(
    (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm", ".pnm")
)
MAX_BYTES = 256_000_000


class _Packed(NamedTuple):
    channels: int
    sample_bytes: int
    to_bgr: int | None = None


_PACKED = {
    **{
        name.format(bits): _Packed(channels, bits // 8, code)
        for name, (channels, code) in _FAMILIES.items()
        for bits in (8, 16)
    },
    **dict.fromkeys(("uyvy", "yuv422"), _Packed(2, 1, cv2.COLOR_YUV2BGR_UYVY)),
    **dict.fromkeys(("yuyv", "yuv422_yuy2"), _Packed(2, 1, cv2.COLOR_YUV2BGR_YUY2)),
}
ENCODINGS = (*_PACKED, *_SUBSAMPLED, "nv24")


def decode_image(message: Any) -> Pixels:
    """The pixels of an `Image`. For `mono8` and `bgr8` they are a view of its data."""
    encoding, width, height = message.encoding, message.width, message.height
    if encoding not in ENCODINGS:
        raise InputError(f"unknown image encoding {encoding[:40]!r}")
    if not width or not height:
        raise InputError(f"the image is empty ({width}x{height})")
    data = np.frombuffer(message.data, np.uint8)
    try:
        if encoding in _PACKED:
            return _decode_packed(message, data, _PACKED[encoding])
        return _decode_planes(message, data)
    except cv2.error:
        raise InputError(f"a {encoding} image cannot be {width}x{height}") from None


def decode_compressed(message: Any) -> Pixels:
    """The pixels of a `CompressedImage`."""
    pixels = decode_picture(message.data, upright=False)  # `CameraInfo` is of the stored pixels
    # The format reads like "bayer_rggb8; png compressed " or "rgb8; jpeg compressed bgr8".
    original, _, stored = message.format.partition(";")
    if pixels.ndim == 3:
        return _convert(pixels, cv2.COLOR_RGB2BGR if "compressed rgb" in stored else None)
    if original.startswith("bayer_") and original in _PACKED and "compressed mono" not in stored:
        return _convert(pixels, _PACKED[original].to_bgr)
    return pixels


def decode_picture(content: Any, upright: bool = True) -> Pixels:
    """The pixels of a JPEG, PNG or the like; `upright` turns it if it says how."""
    width, height = _stated_size(content)
    if width * height > MAX_PIXELS:
        raise InputError(_TOO_LARGE)
    flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR
    flags |= 0 if upright else cv2.IMREAD_IGNORE_ORIENTATION
    try:
        pixels = cv2.imdecode(np.frombuffer(content, np.uint8), flags)
    except cv2.error:
        pixels = None
    if pixels is None or pixels.dtype not in (np.uint8, np.uint16):
        raise InputError(_UNREADABLE)
    return to_eight_bits(pixels)


def _stated_size(content: Any) -> tuple[int, int]:
    """From the header alone: a megabyte of PNG can unpack to gigabytes."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of damaged tags, and of the size
            return Image.open(BytesIO(content)).size
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except Exception:  # each of Pillow's formats has errors of its own
        raise InputError(_UNREADABLE) from None


def to_eight_bits(pixels: NDArray[Any]) -> Pixels:
    """Scale 16-bit pixels to 8 bits by the range in use, as sensors' depth and black level vary."""
    if pixels.dtype == np.uint8:
        return pixels
    stride = max(1, min(pixels.shape[:2]) // _RANGE_SAMPLES)
    low, high = _range_in_use(pixels, stride)
    least = _LEAST_RANGE * _noise(pixels, stride)
    span = max(high - low, least)
    dim = float(np.median(pixels[:: 2 * stride, :: 2 * stride])) - low
    if least / 8 < dim < _DIM_SHARE * span:  # a background of mere noise stays black
        return _lifted(pixels, low, dim, span)
    above = np.maximum(pixels, np.uint16(low))
    return np.asarray(cv2.convertScaleAbs(above, None, 255 / span, -255 / span * low), np.uint8)


def _lifted(pixels: NDArray[Any], low: int, dim: float, span: int) -> Pixels:
    """Convert to 8 bits with the gamma curve that brings the level `dim` up to _DIM_SHARE."""
    power = log(_DIM_SHARE) / log(dim / span)
    levels = np.full(0x10000, 255, np.uint8)
    levels[:low] = 0
    shares = np.arange(min(span, 0x10000 - low), dtype=np.float32) / span
    levels[low : low + span] = 255 * shares**power
    return levels.take(pixels)


def _range_in_use(pixels: NDArray[Any], stride: int) -> tuple[int, int]:
    """Return the darkest and brightest levels, ignoring small spots far outside the rest."""
    coarse = max(stride, _SPOT_STRIDE)
    # Wrapped, since a repeated border would make a broad area of a spot in a corner.
    padded = cv2.copyMakeBorder(pixels[::coarse, ::coarse], 2, 2, 2, 2, cv2.BORDER_WRAP)
    broad = cv2.medianBlur(padded, 5)[2:-2, 2:-2]
    low, high = int(broad.min()), int(broad.max())
    fine = cv2.medianBlur(np.ascontiguousarray(pixels[::stride, ::stride]), 3)
    near = fine[(fine >= max(2 * low - high, 0)) & (fine <= min(2 * high - low, 0xFFFF))]
    return int(near.min(initial=low)), int(near.max(initial=high))


def _noise(pixels: NDArray[Any], stride: int) -> int:
    """The median step between neighbours in a row, and at least one count."""
    left, right = pixels[::stride, : -1 : 2 * stride], pixels[::stride, 1 :: 2 * stride]
    steps = np.abs(left.astype(np.int32) - right)
    return max(int(np.median(steps)), 1) if steps.size else 1


def _decode_packed(message: Any, data: Pixels, layout: _Packed) -> Pixels:
    row_bytes = message.width * layout.channels * layout.sample_bytes
    samples: NDArray[Any] = _rows(data, message.height, message.step, row_bytes)
    if layout.sample_bytes == 2:
        stored = np.ascontiguousarray(samples).view(">u2" if message.is_bigendian else "<u2")
        samples = stored.astype(np.uint16, copy=False)
    if layout.channels > 1:
        samples = samples.reshape(message.height, message.width, layout.channels)
    return to_eight_bits(_convert(samples, layout.to_bgr))


def _decode_planes(message: Any, data: Pixels) -> Pixels:
    """A plane of brightness, then one of interleaved colour."""
    width, height = message.width, message.height
    subsampled = _SUBSAMPLED.get(message.encoding)
    if subsampled is not None and (width % 2 or height % 2):
        raise InputError(f"a {message.encoding} image cannot be {width}x{height}")
    rows = height * 3 if subsampled is None else height * 3 // 2
    # Some drivers count both planes in `step`, so that step x height is the data's size.
    step = width if message.step * height == rows * width == data.size else message.step
    planes = _rows(data, rows, step, width)
    if subsampled is not None:
        return _convert(planes, subsampled)
    colour = _rows(data[height * step :], height, 2 * step, 2 * width).reshape(height, width, 2)
    return np.asarray(cv2.transform(np.dstack((planes[:height], colour)), _YUV_TO_BGR), np.uint8)


def _rows(data: Pixels, count: int, step: int, row_bytes: int) -> Pixels:
    if step < row_bytes:
        raise InputError(f"step is {step}, but a row needs {row_bytes} bytes")
    if data.size < count * step:
        raise InputError(f"{data.size} bytes of image data, but {count} rows need {count * step}")
    return data[: count * step].reshape(count, step)[:, :row_bytes]


def _convert(samples: NDArray[Any], code: int | None) -> NDArray[Any]:
    return samples if code is None else cv2.cvtColor(samples, code)


def picture_of(array: Any) -> Pixels:
    """A caller's BGR, BGRA or grey array of 8 or 16 bits, as a frame's pixels."""
    if not isinstance(array, np.ndarray):
        raise InputError(f"a picture must be a NumPy array, not {type(array).__name__}")
    if array.ndim == 3 and array.shape[2] in (1, 4):
        array = array[..., 0] if array.shape[2] == 1 else array[..., :3]
    if array.ndim < 2 or array.shape[2:] not in ((), (3,)) or not array.size:
        raise InputError(f"a picture is (height, width) or (height, width, 3), not {array.shape}")
    if array.dtype not in (np.uint8, np.uint16):
        raise InputError(f"a picture must hold uint8 or uint16, not {array.dtype}")
    if array.shape[0] * array.shape[1] > MAX_PIXELS:
        raise InputError(_TOO_LARGE)
    return to_eight_bits(np.ascontiguousarray(array))


def is_still(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.is_dir()


def stills_in(folder: Path) -> list[Path]:
    """The folder's own pictures by name, without hidden files."""
    return sorted(p for p in folder.iterdir() if is_still(p) and not p.name.startswith("."))


def read_still(path: Path) -> Pixels:
    """Read a picture file as 8-bit pixels: grey (height, width) or BGR (height, width, 3)."""
    content = read_whole(path, MAX_BYTES, "a picture")
    try:
        return decode_picture(content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
