"""A raw stream from a mirrored camera that hangs upside down, through separate nodes."""

import numpy as np
import pytest

from gaze_dynamics import msg
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Face
from gaze_dynamics.io.messages.convert import record_from
from gaze_dynamics.nodes.launch.live_plan import plan_launch
from support.cars import swaying
from support.faces import new_stage, still
from support.recordings import write_video


def test_the_nodes_read_it_rightly_and_name_the_roll(ros, portrait, tmp_path):
    sent = [swaying(portrait[::-1], n) for n in range(3)]
    raw = write_video(tmp_path / "a.mjpeg", sent, codec="mjpeg", pixels="yuvj420p")
    camera = {"source": str(raw), "loop": "true"}
    with pytest.raises(InputError, match="states no frame rate"):
        plan_launch({}, {"": camera})
    plan = {node["name"]: node for node in plan_launch({}, {"": camera | {"frame_rate_hz": "10"}})}
    faces = ros.listen(msg.Face, "cabin/face")
    ros.start("camera", "cabin_camera", plan["cabin_camera"]["parameters"])
    ros.start("face", "cabin_face", plan["cabin_face"]["parameters"] | {"mirrored": True})
    ros.report("cabin_face", lambda status: "upside down" in status.message)
    ros.wait(lambda: faces)
    face, control = record_from(faces[-1], Face), still(new_stage(), portrait)
    assert face.head_roll == pytest.approx(control.head_roll, abs=np.radians(3))
    x, y = control.left_iris
    assert face.left_iris == pytest.approx((x + 2, len(portrait) - 1 - y), abs=5)
