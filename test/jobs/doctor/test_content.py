import numpy as np
import pytest

from gaze_dynamics.core.records import CanFrame, Frame
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.jobs.doctor.content import check_content
from gaze_dynamics.jobs.doctor.observation import Observation
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from support.bags import can_settings
from support.cars import swaying
from support.findings import assert_troubles
from support.recordings import write_lens

STAMPS = range(SECOND, 3 * SECOND, SECOND // 5)


def judged(config, kind, records):
    spec = next(spec for spec in build_graph(config) if spec.kind == kind)
    seen = Observation(spec.inputs[0])
    for record in records:
        seen.add(record, record.stamp)
    return list(check_content(config, {spec: build_stage(spec, config)}, {seen.topic: seen}))


@pytest.mark.parametrize(
    ("brightness", "noise", "expected"),
    [
        (1, 4, []),
        (1, 1, ["fault camera cabin: *frozen*"]),
        (0, 4, ["warning camera cabin: *in 0 of 10*"]),
    ],
)
def test_a_face_a_frozen_face_and_darkness(portrait, brightness, noise, expected):
    grain = np.random.default_rng(0).integers(noise, size=(10, *portrait.shape), dtype=np.uint8)
    pictures = (portrait // 2 * brightness) + grain
    frames = [Frame(stamp=t, pixels=pixels) for t, pixels in zip(STAMPS, pictures, strict=True)]
    assert_troubles(judged(Config(), "face", frames), *expected)


@pytest.mark.parametrize(
    ("mount", "level"), [(None, "warning"), ({"azimuth_deg": 0, "elevation_deg": 0}, "fault")]
)
def test_an_inverted_camera_with_a_calibration_of_another_mode(portrait, tmp_path, mount, level):
    lens = write_lens(tmp_path / "lens.yaml", 640, 360, 500)
    config = Config(cameras={"cabin": {"camera_info": lens, "mount": mount}})
    frames = [Frame(stamp=t, pixels=swaying(portrait[::-1, ::-1], n)) for n, t in enumerate(STAMPS)]
    assert_troubles(
        judged(config, "face", frames),
        f"{level} camera cabin: *lens.yaml*640x360*528x432*",
        "warning camera cabin: faces show that it is upside down*roll_deg*180*",
    )


def test_a_bus_of_another_car(tmp_path):
    frames = [
        CanFrame(stamp=stamp, identifier=1, extended=False, data=bytes(8)) for stamp in STAMPS
    ]
    findings = judged(Config(can=can_settings(tmp_path)), "vehicle", frames)
    assert_troubles(findings, "warning vehicle: no CAN frame carried *SPEED*dbc*")
