from io import BytesIO

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.media.images import (
    ENCODINGS,
    decode_compressed,
    decode_image,
    decode_picture,
    to_eight_bits,
)
from support.recordings import compressed, image

COLOUR = np.array((40, 120, 255), np.uint8)  # blue, green, red
Y, U, V = 146, 73, 193  # the same colour in BT.601
HEIGHT, WIDTH = 6, 8


def tiled(cell, dtype=np.uint8):
    cell = np.array(cell, dtype)
    return np.tile(cell, (HEIGHT // len(cell), WIDTH // cell.shape[1], *[1] * (cell.ndim - 2)))


def message_of(encoding, padding=0):
    """A picture of `COLOUR`, laid out as `sensor_msgs/image_encodings.hpp` describes."""
    if encoding.startswith("nv"):
        chroma = {"nv12": ((U, V), 3), "nv21": ((V, U), 3), "nv24": ((U, V), 2 * HEIGHT)}
        pair, rows = chroma[encoding]
        planes = np.vstack((tiled([[Y]]), np.tile(np.uint8(pair), (rows, WIDTH // 2))))
        if encoding == "nv24":  # a colour row is twice as long, padding and all
            colour = image(planes[HEIGHT:].reshape(HEIGHT, -1), padding=2 * padding).data
            data = np.concatenate((image(planes[:HEIGHT], padding=padding).data, colour))
            return image(planes[:HEIGHT], encoding, padding=padding, data=data)
        return image(planes, encoding, padding=padding, height=HEIGHT)
    if encoding in ("uyvy", "yuv422"):
        return image(tiled([[(U, Y), (V, Y)]]), encoding, padding=padding)
    if encoding in ("yuyv", "yuv422_yuy2"):
        return image(tiled([[(Y, U), (Y, V)]]), encoding, padding=padding)
    gain, dtype = (4, ">u2") if "16" in encoding else (1, np.uint8)
    order = encoding.replace("UC3", "bgr").replace("UC4", "bgra").strip("168").split("_")[-1]
    values = [gain * int({**dict(zip("bgr", COLOUR, strict=True)), "a": 255}[c]) for c in order]
    cell = np.reshape(values, (2, 2) if "bayer" in encoding else (1, 1, -1))
    return image(tiled(cell, dtype), encoding, padding=padding)


COLOUR_ENCODINGS = [name for name in ENCODINGS if "mono" not in name and "C1" not in name]


@pytest.mark.parametrize("padding", [0, 3])
@pytest.mark.parametrize("encoding", COLOUR_ENCODINGS)
def test_every_colour_encoding_gives_the_same_picture(encoding, padding):
    pixels = decode_image(message_of(encoding, padding))
    assert pixels.shape == (HEIGHT, WIDTH, 3) and pixels.dtype == np.uint8
    stretched = np.interp(COLOUR, (COLOUR.min(), COLOUR.max()), (0, 255))
    assert np.abs(pixels.astype(int) - (stretched if "16" in encoding else COLOUR)).max() <= 2


def test_a_step_that_counts_both_planes_is_understood():
    message = message_of("nv12")
    expected = decode_image(message)
    message.step = WIDTH * 3 // 2
    assert np.array_equal(decode_image(message), expected)


def test_padded_rows_decode_exactly():
    rgb = np.arange(60, dtype=np.uint8).reshape(4, 5, 3)
    message = image(rgb, "rgb8", padding=1)
    assert message.step == 16
    assert np.array_equal(decode_image(message), rgb[..., ::-1])


@pytest.mark.parametrize(
    "encoding, shape", [("mono8", (4, 5)), ("8UC1", (4, 5)), ("bgr8", (4, 5, 3))]
)
def test_plain_images_are_not_copied(encoding, shape):
    message = image(np.full(shape, 7, np.uint8), encoding, padding=3)
    pixels = decode_image(message)
    assert np.shares_memory(pixels, message.data)
    assert pixels.shape == shape and (pixels == 7).all()


@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"data": np.zeros(59, np.uint8)}, "59 bytes"),
        ({"step": 14}, "step is 14"),
        ({"encoding": "rainbow"}, "unknown image encoding 'rainbow'"),
        ({"width": 0}, "empty"),
        ({"encoding": "nv12"}, "cannot be 5x4"),
    ],
)
def test_a_malformed_image_is_one_clear_error(changes, cause):
    message = image(np.zeros((4, 5, 3), np.uint8))
    vars(message).update(changes)
    with pytest.raises(InputError, match=cause):
        decode_image(message)


@given(
    st.sampled_from(ENCODINGS),
    st.integers(0, 9),
    st.integers(0, 9),
    st.integers(0, 80),
    st.integers(0, 800),
)
def test_any_geometry_decodes_or_is_refused(encoding, width, height, step, size):
    message = image(np.ones((1, 1), np.uint8), encoding, data=np.ones(size, np.uint8))
    message.width, message.height, message.step = width, height, step
    try:
        pixels = decode_image(message)
    except InputError:
        return
    assert pixels.dtype == np.uint8 and pixels.shape in ((height, width), (height, width, 3))


@pytest.mark.parametrize("dtype", ["<u2", ">u2"])
@pytest.mark.parametrize("encoding", ["mono16", "16UC1"])
def test_ten_bit_infrared_fills_the_range_despite_hot_pixels(encoding, dtype):
    ramp = np.tile(np.linspace(0, 1023, 640), (480, 1)).astype(dtype)
    hot = np.random.default_rng(0).random(ramp.shape) < 0.005
    pixels = decode_image(image(np.where(hot, 65535, ramp).astype(dtype), encoding, padding=1))
    assert np.abs(pixels - ramp.astype(float) * 255 / 1023)[~hot].max() <= 3


def test_a_small_lit_face_in_a_dark_cabin_does_not_saturate():
    cabin = np.full((720, 1280), 50, np.uint16)
    cabin[300:340, 600:640] = 2000
    cabin[310:315, 610:630] = 1000
    assert to_eight_bits(cabin)[312, 620] == pytest.approx(255 * 950 / 1950, abs=1)


@pytest.mark.parametrize("brightest", [8000, 65535])
def test_a_bright_window_leaves_a_dim_face_its_levels(portrait, brightest):
    cabin = portrait[..., 1].astype(np.uint16) * 2 + 200
    cabin[:200, -90:] = brightest
    assert np.ptp(to_eight_bits(cabin)[100:300, 180:350]) > 20


@pytest.mark.parametrize("black_level", [0, 20000])
@pytest.mark.parametrize(("corner", "side"), [(0, 8), (5, 8), (0, 16), (100, 16)])
@pytest.mark.parametrize("spot", [0, 60000, 65535])
def test_a_spot_or_a_black_level_leaves_the_picture_as_it_was(
    portrait, black_level, corner, side, spot
):
    clean = cv2.resize(portrait[..., 1], (320, 240)).astype(np.uint16) * 4
    spoiled = clean + np.uint16(black_level)
    spoiled[corner : corner + side, corner : corner + side] = spot
    expected = to_eight_bits(clean)
    assert np.ptp(expected) == 255
    assert np.quantile(cv2.absdiff(to_eight_bits(spoiled), expected), 0.99) <= 6


@pytest.mark.parametrize("sigma", [0, 0.3, 3, 300])
def test_a_blank_frame_gains_no_contrast(sigma):
    blank = np.random.default_rng(0).normal(20000, sigma, (240, 320)).astype(np.uint16)
    assert to_eight_bits(blank).std() < 9


def test_compressed_images_keep_colour_depth_and_mosaic():
    def png(pixels, format="png"):
        return decode_compressed(compressed(cv2.imencode(".png", pixels)[1], format=format))

    assert (png(tiled([[COLOUR]])) == COLOUR).all()
    halves = np.tile(np.uint16([0, 1023]).repeat(40), (40, 1))
    assert np.array_equal(png(halves), halves // 4)
    mosaic = decode_image(image(tiled([[255, 120], [120, 40]]), "mono8"))
    assert (png(mosaic, "bayer_rggb8; png compressed ") == COLOUR).all()


def test_the_format_says_how_the_stored_channels_are_to_be_read():
    def decoded(pixels, format):
        return decode_compressed(compressed(cv2.imencode(".png", pixels)[1], format=format))

    colour, grey = np.full((4, 4, 3), COLOUR, np.uint8), np.eye(4, dtype=np.uint8)
    assert (decoded(colour, "rgb8; png compressed bgr8") == COLOUR).all()
    assert (decoded(colour[..., ::-1], "rgb8; png compressed rgb8") == COLOUR).all()
    assert (decoded(grey, "bayer_rggb8; png compressed mono8") == grey).all()


def test_a_still_is_turned_upright_but_a_message_is_not():
    file, tags = BytesIO(), Image.Exif()
    tags[ExifTags.Base.Orientation] = 6
    Image.new("L", (64, 48)).save(file, "JPEG", exif=tags)
    assert decode_picture(file.getvalue()).shape == (64, 48)
    assert decode_compressed(compressed(file.getvalue())).shape == (48, 64)


@pytest.mark.parametrize("side", [8193, 10_000, 30_000])
def test_a_huge_picture_is_refused_by_its_header(side):
    with pytest.raises(InputError, match="over 67,108,864 pixels"):
        decode_picture(b"P5 %d %d 255\n" % (side, side))


@pytest.mark.parametrize("content", [b"", b"not a picture"])
def test_unreadable_compressed_data_is_refused(content):
    with pytest.raises(InputError, match="not a readable"):
        decode_compressed(compressed(content))


@pytest.mark.parametrize(
    "encoding, channels",
    [("rgb8", 3), ("bgr8", 3), ("rgba8", 4), ("bgra8", 4), ("yuv422", 2)]
    + [(f"bayer_{pattern}8", 1) for pattern in ("rggb", "bggr", "gbrg", "grbg")],
)
def test_agrees_with_cv_bridge(encoding, channels):
    cv_bridge = pytest.importorskip("cv_bridge", reason="only a standard ROS install has cv_bridge")
    if int(np.__version__.partition(".")[0]) > 1:
        pytest.skip("cv_bridge is built against NumPy 1, and crashes on a newer one")
    noise = np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH, channels), np.uint8)
    message = image(noise, encoding)
    assert np.array_equal(
        decode_image(message), cv_bridge.CvBridge().imgmsg_to_cv2(message, "bgr8")
    )
