# What the vehicle is doing. Set a number that is not known to NaN.

uint8 TURN_SIGNAL_UNKNOWN=0
uint8 TURN_SIGNAL_OFF=1
uint8 TURN_SIGNAL_LEFT=2
uint8 TURN_SIGNAL_RIGHT=3

uint8 CONTROL_MODE_UNKNOWN=0
uint8 CONTROL_MODE_MANUAL=1
uint8 CONTROL_MODE_AUTOMATED=2

std_msgs/Header header        # when it was measured, on the cameras' clock
float64 speed                 # m/s, forward positive
float64 steering_wheel_angle  # rad, left positive
uint8 turn_signal             # one of TURN_SIGNAL_*
uint8 control_mode            # one of CONTROL_MODE_*
