from gaze_dynamics.core.records import DriverState
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.report.page import Report


def test_an_alert_is_listed_once_with_its_highest_level():
    report = Report()
    for n, level in enumerate((0, 1, 3, 2, 0, 1)):
        report.add(DriverState(stamp=n * SECOND, alert=level, reasons=(f"r{level}",)))
    first, second = report.summary()["alerts"]
    assert first == {"start": 1, "end": 3, "level": 3, "reasons": ["r3"]}
    assert second["start"] == 5
