import pytest

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.annotations.clock import Extent
from gaze_dynamics.io.tables.zone_labels import ZoneLabels


@pytest.mark.parametrize(
    ("first", "row", "labelled_at", "in_doubt"),
    [
        (500, "20,21,lap,", 520, False),
        (500, "520,521,lap,", 520, False),
        (10, "20,21,lap,", 20, True),
        (10, "20,21,lap,start", 30, False),
    ],
)
def test_times_are_stamps_or_count_from_the_start(tmp_path, first, row, labelled_at, in_doubt):
    (tmp_path / "labels.csv").write_text(f"start,end,zone,clock\n{row}")
    labels, warnings = ZoneLabels(tmp_path / "labels.csv"), []
    labels.place(Extent(first * SECOND, (first + 60) * SECOND), warnings.append)
    assert [t for t in range(600) if labels.at(t * SECOND) == Zone.LAP] == [labelled_at]
    assert bool(warnings) == in_doubt
