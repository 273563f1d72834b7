"""A zone log's optional columns for the vehicle's signals and the planner's request."""

from math import nan
from typing import Any

import numpy as np

from gaze_dynamics.core.records import Belt, ControlMode, Grip, TurnSignal, VehicleState
from gaze_dynamics.io.tables.cells import FLAGS
from gaze_dynamics.io.tables.reader import Block

REQUEST, _BUDGET = "takeover_request", "time_budget_s"
SIGNAL_COLUMNS = (
    *("speed_mps", "turn_signal", "control_mode", "steering_torque_nm"),
    *("hands_on", "accelerator", "brake", "belt"),
)
CONTROL_COLUMNS = *SIGNAL_COLUMNS, REQUEST, _BUDGET

_TURN_SIGNALS = {signal.label: signal for signal in TurnSignal} | {
    "none": TurnSignal.OFF,
    "": TurnSignal.UNKNOWN,
}
_MODES = {mode.label: mode for mode in ControlMode} | {
    **dict.fromkeys(("auto", "automatic", "autonomous"), ControlMode.AUTOMATED),
    "": ControlMode.UNKNOWN,
}
_GRIPS = (
    {key: Grip.HANDS_ON if on else Grip.HANDS_OFF for key, on in FLAGS.items()}
    | {grip.label: grip for grip in Grip}
    | {"": Grip.UNKNOWN}
)
_BELTS = (
    {belt.label: belt for belt in Belt}
    | {key: Belt.FASTENED if on else Belt.OPEN for key, on in FLAGS.items()}
    | {"unfastened": Belt.OPEN, "": Belt.UNKNOWN}
)
_REQUESTS = FLAGS | {"": False}


def read_signals(block: Block) -> list[list[Any]]:
    """A list for each of `SIGNAL_COLUMNS`, or nothing if the block has none of them."""
    if not any(map(block.has, SIGNAL_COLUMNS)):
        return []
    return [
        block.numbers("speed_mps").tolist(),
        block.choices("turn_signal", _TURN_SIGNALS),
        block.choices("control_mode", _MODES),
        block.numbers("steering_torque_nm").tolist(),
        block.choices("hands_on", _GRIPS),
        _pedal(block, "accelerator"),
        _pedal(block, "brake"),
        block.choices("belt", _BELTS),
    ]


def vehicle_state(stamp: int, signals: list[list[Any]], row: int) -> VehicleState:
    """One row of what `read_signals` gave."""
    speeds, turn_signals, modes, torques, grips, accelerators, brakes, belts = signals
    return VehicleState(
        stamp=stamp,
        speed=speeds[row],
        turn_signal=turn_signals[row],
        control_mode=modes[row],
        steering_torque=torques[row],
        grip=grips[row],
        accelerator=accelerators[row],
        brake=brakes[row],
        belt=belts[row],
    )


def read_requests(block: Block) -> list[tuple[bool, float]]:
    """For each row, whether a request stands, and its time budget. Empty without that column."""
    if not block.has(REQUEST):
        return []
    limited = block.keys(_BUDGET) != "inf"
    budgets = np.full(len(block.rows), nan)
    budgets[limited] = block.where(limited).numbers(_BUDGET)
    return list(zip(block.choices(REQUEST, _REQUESTS), budgets.tolist(), strict=True))


def _pedal(block: Block, column: str) -> list[float]:
    if not block.has(column):
        return [nan] * len(block.rows)
    travel = np.array([FLAGS.get(key, nan) for key in block.keys(column).tolist()], float)
    measured = np.isnan(travel)
    travel[measured] = block.where(measured).numbers(column)
    for row in block.where((travel < 0) | (travel > 1)).rows[:1]:
        raise row.error(f"{column} is {row.text(column)}; give the pedal's travel from 0 to 1")
    return list(travel.tolist())
