import numpy as np

from gaze_dynamics.core.records import (
    Attention,
    DriverState,
    GazeZone,
    Maneuver,
    Readiness,
    TakeoverReadiness,
    Zone,
    ZoneReason,
)
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.nodes.run.terminal import Output
from gaze_dynamics.pipeline.stages.driver_state import DRIVER_STATE, TAKEOVER_READINESS
from gaze_dynamics.pipeline.stages.maneuver_predictor import MANEUVER
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE


def test_a_line_for_each_zone_that_lasts_and_for_each_change_of_alarm(capsys):
    output = Output()
    zones = [Zone.FRONT] * 10 + [Zone.LEFT_WINDSHIELD] + [Zone.LEFT] * 9 + [Zone.UNKNOWN] * 5
    for step, zone in enumerate(zones):
        stamp = 100 * SECOND + step * TICK
        output(GAZE_ZONE, GazeZone(stamp=stamp, zone=zone, reason=ZoneReason.NO_FACE))
        chance = 0.75 if step >= 15 else 0.25
        forecast = Maneuver(
            stamp=stamp,
            labels=("keep", "left"),
            probabilities=np.array((1 - chance, chance)),
            alarm="left" * (chance > 0.5),
        )
        output(MANEUVER, forecast)
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()] == [
        "0.0 s front keep 0.75 left 0.25",
        "1.1 s left keep 0.75 left 0.25",
        "1.5 s left keep 0.25 left 0.75 ALARM left",
        "2.0 s unknown (no face) keep 0.25 left 0.75 ALARM left",
    ]


def test_a_line_for_each_change_of_the_drivers_state(capsys):
    output = Output()
    for second, alert in enumerate((0, 0, 1, 1)):
        stamp, why = second * SECOND, ("long_glance",) * alert
        attention = Attention.DISTRACTED if alert else Attention.ATTENTIVE
        readiness = Readiness.NOT_READY if alert else Readiness.READY
        output(
            DRIVER_STATE, DriverState(stamp=stamp, attention=attention, alert=alert, reasons=why)
        )
        output(TAKEOVER_READINESS, TakeoverReadiness(stamp=stamp, readiness=readiness, reasons=why))
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()] == [
        "0.0 s driver: attentive, ready",
        "2.0 s driver: ALERT 1, distracted, not ready (long glance)",
    ]
