"""The NHTSA visual-manual test over a study: each task, across its drivers."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.dynamics.off_road import FAIL, PASS, UNKNOWN
from gaze_dynamics.jobs.evaluate.findings import Lacking, Rows, Time

MUST_PASS, OF_DRIVERS = 21, 24
_CRITERIA = ("mean", "long_glances", "total")
_MEASURES = ("count", "mean_s", "longest_s", "over_2s", "total_s")


class GradedSpan(NamedTuple):
    recording: str
    driver: str
    found: Mapping[str, Any]  # `TaskGlances.summary`


def nhtsa_by_task(spans: Sequence[GradedSpan]) -> dict[str, Any]:
    """The guidelines test one performance by each driver; the first is taken."""
    if not spans:
        raise Lacking(
            "This takes gaze zones, from a cabin camera or a zone log, in a recording with an "
            "annotated task; the study has none."
        )
    firsts: dict[str, dict[str, Mapping[str, str]]] = defaultdict(dict)
    for _, driver, found in spans:
        firsts[found["task"]].setdefault(driver, found["nhtsa"])
    return {task: _accepted(list(tests.values())) for task, tests in firsts.items()}


def span_table(spans: Sequence[GradedSpan]) -> Rows:
    columns = ["recording", "driver", "task", "start", "end", "unknown_share"]
    columns += [f"off_road_{name}" for name in _MEASURES] + [*_CRITERIA, "verdict"]
    rows = (
        (
            recording,
            driver,
            found["task"],
            *(Time(nanoseconds(found[edge])) for edge in ("start", "end")),
            found["unknown_share"],
            *(found["off_road"][name] for name in _MEASURES),
            *found["nhtsa"].values(),
        )
        for recording, driver, found in spans
    )
    return Rows(columns, rows)


def _accepted(tests: Sequence[Mapping[str, str]]) -> dict[str, Any]:
    counts = {name: Counter(test[name] for test in tests) for name in _CRITERIA}

    def enough(*verdicts: str) -> bool:
        fewest = min(sum(each[verdict] for verdict in verdicts) for each in counts.values())
        return fewest * OF_DRIVERS >= MUST_PASS * len(tests)

    return {
        "drivers": len(tests),
        "criteria": {name: {v: n[v] for v in (PASS, FAIL, UNKNOWN)} for name, n in counts.items()},
        "verdict": PASS if enough(PASS) else UNKNOWN if enough(PASS, UNKNOWN) else FAIL,
    }
