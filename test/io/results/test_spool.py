from gaze_dynamics.io.results.spool import Spool, spooled


def test_items_come_back_twice_and_leave_no_file(tmp_path):
    with Spool(tmp_path) as spool:
        for number in range(1000):
            spool.add(number)
        assert list(spool) == list(spool) == list(range(len(spool)))
        assert len(spool) == 1000 and not list(tmp_path.iterdir())


def test_large_items_are_all_taken_at_once():
    with spooled(iter("abc")) as spool:
        assert list(spool) == list(spool) == ["a", "b", "c"]
