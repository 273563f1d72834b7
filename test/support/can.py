"""A made-up car: its DBC, its vehicle file and its frames."""

import struct

from gaze_dynamics.core.records import CanFrame
from gaze_dynamics.core.stamps import nanoseconds

# RADIO's signals overlap, and so do some of MOTION and LAMPS that the vehicle file does not use.
DBC = """VERSION ""

BU_: CAR

BO_ 256 MOTION: 4 CAR
 SG_ PAGE M : 0|8@1+ (1,0) [0|255] "" CAR
 SG_ SPEED m1 : 8|16@1+ (0.01,0) [0|250] "km/h" CAR
 SG_ ODOMETER m2 : 8|24@1+ (1,0) [0|0] "km" CAR
 SG_ TRIP m2 : 8|8@1+ (1,0) [0|0] "km" CAR

BO_ 2147483904 STEERING: 12 CAR
 SG_ COARSE : 64|16@1- (1,0) [-900|900] "deg" CAR
 SG_ FINE : 80|8@1- (0.1,0) [-1|1] "deg" CAR

BO_ 512 LAMPS: 1 CAR
 SG_ LEFT : 0|1@1+ (1,0) [0|1] "" CAR
 SG_ RIGHT : 1|1@1+ (1,0) [0|1] "" CAR
 SG_ FOG : 4|2@1+ (1,0) [0|3] "" CAR
 SG_ BEAM : 5|2@1+ (1,0) [0|3] "" CAR

BO_ 513 PILOT: 1 CAR
 SG_ STATE : 0|8@1+ (2,1) [0|0] "" CAR

BO_ 514 CRUISE: 1 CAR
 SG_ ACTIVE : 0|8@1+ (1,0) [0|1] "" CAR

BO_ 515 WHEEL: 3 CAR
 SG_ TORQUE : 0|16@1- (0.01,0) [0|0] "Nm" CAR
 SG_ TOUCH : 16|2@1+ (1,0) [0|3] "" CAR

BO_ 516 SEAT: 2 CAR
 SG_ GAS : 0|8@1+ (1,-2) [0|0] "%" CAR
 SG_ BRAKE : 8|1@1+ (1,0) [0|1] "" CAR
 SG_ BUCKLE : 9|1@1+ (1,0) [0|1] "" CAR

BO_ 768 RADIO: 1 CAR
 SG_ VOLUME : 0|8@1+ (1,0) [0|255] "" CAR
 SG_ MUTE : 7|1@1+ (1,0) [0|1] "" CAR

VAL_ 513 STATE 0 "Off" 1 "Ready" 2 "Driving" ;
VAL_ 514 ACTIVE 0 "no" 1 "yes" ;
"""
VEHICLE = """
speed: {signals: MOTION.SPEED, unit: km/h, limit: 250, timeout_s: 0.5}
steering_wheel_angle:
  signals: [STEERING.COARSE, STEERING.FINE]
  scale: -1
  offset: 2
  unit: Deg
  timeout_s: 1
turn_signal:
  off: {LAMPS.LEFT: 0, LAMPS.RIGHT: 0}
  left: {LAMPS.LEFT: 1}
  right: {LAMPS.RIGHT: 1}
  timeout_s: 12
control_mode:
  manual: {PILOT.STATE: [off, ready], CRUISE.ACTIVE: 0}
  automated: {PILOT.STATE: Driving}
  timeout_s: 2
"""
CONTROLS = """
steering_torque: {signals: WHEEL.TORQUE, unit: N m, timeout_s: 0.5}
accelerator: {signals: SEAT.GAS, unit: "%", timeout_s: 0.5}
brake: {released: {SEAT.BRAKE: 0}, pressed: {SEAT.BRAKE: 1}, timeout_s: 0.5}
belt: {open: {SEAT.BUCKLE: 0}, fastened: {SEAT.BUCKLE: 1}, timeout_s: 2}
"""


def write_car(folder, dbc=DBC, vehicle=VEHICLE):
    """The paths of the DBC and of the vehicle file."""
    paths = folder / "car.dbc", folder / "car.yaml"
    for path, text in zip(paths, (dbc, vehicle), strict=True):
        path.write_text(text, encoding="utf-8")
    return paths


def frame(t, identifier, *data, extended=False, bus=""):
    stamp = nanoseconds(t)
    return CanFrame(
        stamp=stamp, identifier=identifier, extended=extended, data=bytes(data), bus=bus
    )


def speed(t, kmh, **options):
    return frame(t, 256, *struct.pack("<BHx", 1, round(kmh * 100)), **options)


def steering(t, coarse, fine=0):
    """An FD frame, whose extended identifier has the number of MOTION's standard one."""
    return frame(t, 256, *struct.pack("<8xhbx", coarse, fine), extended=True)


def wheel(t, torque, touch=0):
    return frame(t, 515, *struct.pack("<hB", round(torque * 100), touch))


def seat(t, gas=0, brake=False, buckled=True):
    return frame(t, 516, gas + 2, brake + 2 * buckled)


def lamps(t, left=False, right=False):
    return frame(t, 512, left + 2 * right)
