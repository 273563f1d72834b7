import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.bags.reader import BagReader
from support.recordings import image, shade, write_bag


def folder_of(tmp_path, **starts):
    (tmp_path / "day").mkdir()
    for name, t in starts.items():
        write_bag(tmp_path / name, [("/image_raw", t, image(shade(9), t=t))])
        next((tmp_path / name).glob("*.mcap")).rename(tmp_path / "day" / f"{name}.mcap")
    return tmp_path / "day"


def test_drives_in_one_folder_are_not_one_bag(tmp_path):
    with pytest.raises(InputError, match="600 s apart"):
        BagReader(folder_of(tmp_path, car_0900=1, car_0910=601), print)


@pytest.mark.parametrize("starts", [{"car_0": 1, "car_2": 601}, {"first": 1, "second": 2}])
def test_the_files_of_a_split_bag_are(tmp_path, starts):
    with BagReader(folder_of(tmp_path, **starts), print) as bag:
        assert bag.topics["/image_raw"].messages == 2
