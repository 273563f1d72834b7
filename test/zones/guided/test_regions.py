import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_dynamics.core.records import Zone
from gaze_dynamics.pipeline.rig import load_layout
from gaze_dynamics.zones.guided.regions import edges_of, fit_regions

USUAL = load_layout().zones
CENTRES = st.tuples(st.floats(-160, 160), st.floats(-80, 80)).filter(lambda c: np.hypot(*c) >= 7)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from([z for z in USUAL if z != Zone.FRONT]), CENTRES))
def test_no_zone_is_lost_and_front_never_grows(seen):
    regions = fit_regions(USUAL, {zone: np.array(centre) for zone, centre in seen.items()})
    assert regions.keys() == USUAL.keys()
    front, before = edges_of(regions[Zone.FRONT]), edges_of(USUAL[Zone.FRONT])
    assert (abs(front) <= abs(before)).all()
    for centre in seen.values():
        assert not ((front[:, 0] <= centre) & (centre <= front[:, 1])).all()


def test_the_lap_begins_below_a_low_speedometer_which_still_reaches_up():
    regions = fit_regions(USUAL, {Zone.SPEEDOMETER: np.array((0.0, -35.0))})
    assert regions[Zone.SPEEDOMETER].elevation_deg == (-45, -12)
    assert regions[Zone.LAP].elevation_deg == (-85, -45)
