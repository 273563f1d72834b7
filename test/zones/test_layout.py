from math import radians

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from gaze_dynamics.io.settings import check_settings
from gaze_dynamics.zones.layout import CabinLayout, ZoneMap

FRONT = {"azimuth_deg": [-10, 10], "elevation_deg": [-10, 10]}


def test_a_layout_written_for_right_hand_drive_is_not_mirrored_there():
    screen = {"azimuth_deg": [50, 30], "elevation_deg": [-10, 10]}
    content = {"drive_side": "right", "zones": {"Front": FRONT, "Center Stack": screen}}
    zones = ZoneMap(check_settings(CabinLayout, content, "cabin.yaml"), "right")
    noise = (radians(3), radians(3))
    assert zones.probabilities((radians(40), 0), noise).argmax() == Zone.CENTER_STACK
    assert zones.probabilities((radians(-40), 0), noise).argmax() == Zone.OTHER


@pytest.mark.parametrize(
    ("zones", "cause"),
    [
        ({"lap": FRONT}, "`front` is missing"),
        ({"front": FRONT, "glovebox": FRONT}, "glovebox.*not a zone"),
        ({"front": FRONT | {"azimuth_deg": [5, 5]}}, "at least one degree"),
    ],
)
def test_a_bad_layout_names_its_fault(zones, cause):
    with pytest.raises(InputError, match=f"cabin.yaml.*{cause}"):
        check_settings(CabinLayout, {"zones": zones}, "cabin.yaml")
