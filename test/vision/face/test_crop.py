import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.vision.face.crop import Crop, warp

IMAGE = cv2.blur(np.random.default_rng(0).integers(0, 256, (60, 80, 3), np.uint8), (3, 3))
places = st.floats(-150, 230)


@given(
    st.builds(Crop, places, places, st.floats(1, 200), st.floats(-4, 4)),
    st.sampled_from([cv2.BORDER_CONSTANT, cv2.BORDER_REPLICATE]),
)
def test_any_crop_is_that_of_the_whole_image_even_through_a_mirrored_view(crop, border):
    to_image, size = crop.to_image(16), (16, 16)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    found = warp(IMAGE, to_image, size, border)
    assert cv2.absdiff(found, cv2.warpAffine(IMAGE, to_image, size, None, flags, border)).max() <= 8
    assert np.array_equal(found, warp(cv2.flip(IMAGE, 1)[:, ::-1], to_image, size, border))
