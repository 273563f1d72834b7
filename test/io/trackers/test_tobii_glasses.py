import pytest

from gaze_dynamics.core.errors import InputError
from support.tracker_files import Read, write

GLASSES_2 = """{"ts":900,"s":0,"ac":[0,-9.8,0]}
{"ts":1000,"s":0,"gidx":1,"gp3":[500,0,500]}
{"ts":21000,"s":1,"gidx":2,"gp3":[1,1,1]}
{"ts":41000,"s":0,"gidx":3,"gp3":[0,500,500]}
"""
GLASSES_3 = """{"type":"gaze","timestamp":0.001,"data":{"gaze2d":[0,0.5],"gaze3d":[500,0,500]}}
{"type":"gaze","timestamp":0.021,"data":{}}

{"type":"gaze","timestamp":0.041,"data":{"gaze3d":[0,500,500]}}
"""


@pytest.mark.parametrize(
    ("name", "content"), [("segments/1/livedata.json.gz", GLASSES_2), ("gazedata.gz", GLASSES_3)]
)
def test_a_recordings_folder(tmp_path, name, content):
    write(tmp_path / name, content)
    read = Read(tmp_path)
    assert read.stamps == [1_000_000, 21_000_000, 41_000_000]
    assert read.has_gaze((45, 0), None, (0, 45))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (GLASSES_2 + '{"ts":5', "line 5: not a Tobii record"),
        (GLASSES_2 + '{"ts":5,"s":0,"gp3":[1,2]}', "line 5: not a Tobii record"),
        (GLASSES_2 + '{"ts":5,"gp3":[1,2,3]}', "line 5: the gaze record lacks 's'"),
        ('{"type":"imu","timestamp":0.1,"data":{}}', 'holds no "gaze" records'),
    ],
)
def test_a_fault_is_named(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"data.json: {cause}"):
        Read(write(tmp_path / "data.json", content))
