"""Trust travels with the data: through the tables, the bag and the stored faces."""

from dataclasses import replace
from math import inf

import numpy as np
import pandas as pd
import pytest

from gaze_dynamics.core.records import Face, Zone
from gaze_dynamics.core.stamps import TICK
from gaze_dynamics.io.features import FEATURES_FILE, FeatureWriter, read_features
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from gaze_dynamics.zones.simulated import simulated_face

HEADER = "t,zone,basis,reason,front,since_life_s,mouth_opening,occupant\n"
SOUND = "front,eyes,observed,confirmed,1,0,1"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (SOUND, {"readiness": "ready"}),
        ("lap,head,eyes_lowered,confirmed,1,,1", {"alert": 2}),
        ("unknown,unknown,frozen,confirmed,,,1", {"reasons": "frozen_camera"}),
        ("front,eyes,observed,provisional,1,0,1", {"reasons": "front_provisional"}),
        ("front,head,observed,confirmed,1,0,1", {"reasons": "eyes_not_visible"}),
        ("front,eyes,observed,confirmed,inf,0,1", {"reasons": "no_sign_of_life"}),
        ("front,eyes,observed,confirmed,16,0,1", {"reasons": "no_sign_of_life"}),
        ("eyes_closed,eyes,observed,confirmed,1,0.8,1", {"alert": 0, "yawns": 1}),
        ("front,eyes,observed,confirmed,1,0.8,2", {"yawns": 1}),
    ],
)
def test_the_table_and_the_bag_give_the_same_state_again(tmp_path, cells, expected):
    rows = (f"{1 + n / 10:.1f},{row}\n" for n, row in enumerate([SOUND] * 30 + [cells] * 36))
    (tmp_path / "log.csv").write_text(HEADER + "".join(rows))
    states = []
    for n, source in enumerate(("log.csv", "0/zones.csv", "0/results.mcap")):
        analyze(tmp_path / source, tmp_path / str(n), progress=False)
        states.append(pd.read_csv(tmp_path / f"{n}/state.csv").drop(columns="missing_inputs"))
        assert states[n].iloc[-1][list(expected)].to_dict() == expected
        pd.testing.assert_frame_equal(states[n], states[0])


def test_a_cameras_zones_keep_the_cameras_forecast(face_clip, tmp_path):
    analyze(face_clip, tmp_path / "0", progress=False)
    pd.read_csv(tmp_path / "0/zones.csv")[["t", "zone"]].to_csv(tmp_path / "bare.csv", index=False)
    for n, source in enumerate(("0/zones.csv", "1/zones.csv", "0/results.mcap", "bare.csv"), 1):
        analyze(tmp_path / source, tmp_path / str(n), progress=False)
    first, *again, bare = (pd.read_csv(tmp_path / f"{n}/maneuvers.csv") for n in range(5))
    for table in again:
        pd.testing.assert_frame_equal(table, first)
    assert bare["p_left"].iloc[-1] != pytest.approx(first["p_left"].iloc[-1])


def test_a_frozen_face_gives_no_zone_and_no_gaze():
    classifier = build_zone_classifier(
        Config(cameras={"cabin": {"mount": {"azimuth_deg": 0, "elevation_deg": 0}}})
    )
    face = simulated_face(Zone.FRONT, TICK, np.random.default_rng(0), classifier.frame)
    face = replace(face, since_life=2.0, occupant=3, mouth_opening=0.1)
    zone, _ = classifier.step(face)
    assert (zone.zone, zone.since_life, zone.occupant) == (Zone.FRONT, 2, 3)
    assert (zone.mouth_opening, zone.eye_opening) == (0.1, face.eye_opening)
    zone, gaze = classifier.step(replace(face, stamp=2 * TICK, frozen=True))
    assert (zone.zone.label, zone.reason.label) == ("unknown", "frozen")
    assert np.isnan([gaze.azimuth, gaze.eye_opening]).all()


def test_stored_faces_stay_frozen_and_lifeless(tmp_path):
    writer = FeatureWriter(tmp_path / FEATURES_FILE)
    writer.add(Face(stamp=1, frozen=True, since_life=inf, occupant=2))
    writer.close()
    (face,) = read_features(tmp_path)
    assert (face.frozen, face.since_life, face.occupant) == (True, inf, 2)
