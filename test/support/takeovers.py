"""A scripted drive with two takeovers, as a zone log that has no speed."""

import pytest

# From each time on: zone, control_mode, hands_on, takeover_request, time_budget_s.
_SCRIPT = {
    0.0: "front,automated,0,0,",
    5.0: "lap,automated,0,0,",
    9.0: "lap,automated,0,1,12",
    10.2: "front,automated,0,1,12",
    11.1: "left,automated,0,1,12",
    11.7: "front,automated,1,1,12",
    13.4: "front,manual,1,1,12",
    13.6: "front,manual,1,0,",
    15.0: "front,automated,0,,",
    22.0: "front,automated,0,1,",
    24.5: "front,automated,0,0,",
}
_END_S = 26
TAKEOVERS = [
    [9.0, "distracted", 1.2, 2.1, 2.7, 4.4, 1, 12],
    [22.0, "attentive", 0, "", "", 2.5, 0, ""],
]


def write_takeover_log(path, start=0, columns=5):
    names = ["zone", "control_mode", "hands_on", "takeover_request", "time_budget_s"]
    lines = [",".join(["t", *names[:columns]])]
    for t in (n / 10 for n in range(_END_S * 10)):
        cells = _SCRIPT[max(since for since in _SCRIPT if since <= t)].split(",")
        lines.append(",".join([f"{start + t:.1f}", *cells[:columns]]))
    path.write_text("\n".join(lines) + "\n")
    return path


def assert_as_scripted(rows, start=0):
    """`rows` are those of takeovers.csv."""
    for row, (t, *expected) in zip(rows, TAKEOVERS, strict=True):
        cells = [float(cell) if cell[:1].isdigit() else cell for cell in row.values()]
        assert cells == pytest.approx([start + t, *expected], abs=0.1 - 1e-6)
