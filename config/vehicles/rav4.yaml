# Toyota RAV4 (2016-2018), with toyota_new_mc_pt_generated.dbc from github.com/commaai/opendbc.
# Copy this file to describe another car; docs/context.md lists the keys.

checksum: toyota

speed:  # the mean of the four wheels
  signals:
    - WHEEL_SPEEDS.WHEEL_SPEED_FL
    - WHEEL_SPEEDS.WHEEL_SPEED_FR
    - WHEEL_SPEEDS.WHEEL_SPEED_RL
    - WHEEL_SPEEDS.WHEEL_SPEED_RR
  scale: 0.25
  unit: km/h
  limit: 250
  timeout_s: 0.5

reverse:  # the wheels' speeds have no sign
  when: {GEAR_PACKET.GEAR: R}
  optional: true
  timeout_s: 3  # its frames come 1 s apart

steering_wheel_angle:
  signals: [STEER_ANGLE_SENSOR.STEER_ANGLE, STEER_ANGLE_SENSOR.STEER_FRACTION]
  unit: deg
  timeout_s: 0.5

turn_signal:
  "off": {BLINKERS_STATE.TURN_SIGNALS: none}
  left: {BLINKERS_STATE.TURN_SIGNALS: left}
  right: {BLINKERS_STATE.TURN_SIGNALS: right}
  timeout_s: 12  # its frames come up to 10 s apart

# Cruise control alone, or lane keeping alone, is neither case and so reads as unknown.
control_mode:
  manual: {PCM_CRUISE.CRUISE_ACTIVE: 0, EPS_STATUS.LKA_STATE: standby}
  automated: {PCM_CRUISE.CRUISE_ACTIVE: 1, EPS_STATUS.LKA_STATE: active}
  timeout_s: 0.5

# The car has no touch sensor, so the grip is told from the torque. The DBC gives the torque no
# unit, and 0.01 Nm a count is our assumption.
steering_torque:
  signals: STEER_TORQUE_SENSOR.STEER_TORQUE_DRIVER
  scale: 0.01
  unit: Nm
  limit: 2000
  optional: true
  timeout_s: 0.5

# This stays at 0 under cruise control, whereas GAS_PEDAL.GAS_RELEASED then reads as pressed.
accelerator:
  signals: GAS_PEDAL.GAS_PEDAL
  unit: percent
  optional: true
  timeout_s: 0.5

# A driver who brakes ends cruise control, so a switch that is set during it shows no press.
# BRAKE_MODULE has such a switch too, but shares its identifier with the radar's bus.
brake:
  released: {PCM_CRUISE_2.BRAKE_PRESSED: 0}
  pressed: {PCM_CRUISE_2.BRAKE_PRESSED: 1, PCM_CRUISE.CRUISE_ACTIVE: 0}
  optional: true
  timeout_s: 0.5

belt:
  fastened: {BODY_CONTROL_STATE.SEATBELT_DRIVER_UNLATCHED: 0}
  open: {BODY_CONTROL_STATE.SEATBELT_DRIVER_UNLATCHED: 1}
  optional: true
  timeout_s: 1  # its frames come 0.3 s apart
