from gaze_dynamics.io.results.starts import new_start, starts_in


def test_starts_keep_their_order_within_a_second_and_after_a_wrong_date(tmp_path):
    future = tmp_path / "9999_2999-01-01_00-00-00"
    future.mkdir()
    (tmp_path / "notes").mkdir()
    first, second = new_start(tmp_path), new_start(tmp_path)
    assert starts_in(tmp_path) == [future, first, second]
