import pytest

from gaze_dynamics.jobs.evaluate.task.glance_tests import GradedSpan, nhtsa_by_task


def span(driver, total):
    verdicts = {"mean": "pass", "long_glances": "pass", "total": total}
    return GradedSpan("drive", str(driver), {"task": "radio", "nhtsa": verdicts})


@pytest.mark.parametrize(
    ("failed", "unknown", "verdict"), [(3, 0, "pass"), (4, 0, "fail"), (3, 1, "unknown")]
)
def test_21_of_24_drivers_must_pass_at_their_first_attempt(failed, unknown, verdict):
    totals = ["fail"] * failed + ["unknown"] * unknown + ["pass"] * (24 - failed - unknown)
    spans = [*map(span, range(24), totals), *(span(driver, "pass") for driver in range(24))]
    assert nhtsa_by_task(spans)["radio"]["verdict"] == verdict
