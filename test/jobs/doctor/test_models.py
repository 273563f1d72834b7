import pytest

from gaze_dynamics.io.models.calibration import write_calibration
from gaze_dynamics.jobs.doctor.models import check_models
from gaze_dynamics.pipeline.config import load_config
from gaze_dynamics.zones.calibration import Front
from support.findings import assert_troubles

MOUNT = "mount: {azimuth_deg: -30, elevation_deg: 10}"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (f"cameras: {{mirror: {{{MOUNT}}}}}", []),
        ("calibration: confirmed.yaml", []),
        ("calibration: provisional.yaml", ["warning Front: provisional*calibrate*"]),
        ("calibration: junk", ["fault models: *junk*"]),  # once, though two stages read it
        ("calibration: junk/front.yaml", ["*provisional*", "warning Front: *is lost*"]),
        ("maneuver_model: junk\nlayout: none", ["fault models: *none*", "fault models: *junk*"]),
        (f"cameras: {{mirror: {{{MOUNT}, camera_info: junk}}}}", ["fault camera mirror: *junk*"]),
    ],
)
def test_each_file_that_the_settings_name(tmp_path, settings, expected):
    (tmp_path / "junk").write_text("junk")
    front = Front((0.1, 0.0), (0.1, 0.0))
    write_calibration(tmp_path / "confirmed.yaml", front.stored(confirmed=True))
    write_calibration(tmp_path / "provisional.yaml", front.stored(confirmed=False))
    (tmp_path / "car.yaml").write_text(settings)
    _, findings = check_models(load_config(tmp_path / "car.yaml"), has_weights=False)
    assert_troubles(findings, *expected)
