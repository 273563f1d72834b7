# What the vehicle is doing. Set a number that is not known to NaN.

uint8 TURN_SIGNAL_UNKNOWN=0
uint8 TURN_SIGNAL_OFF=1
uint8 TURN_SIGNAL_LEFT=2
uint8 TURN_SIGNAL_RIGHT=3

uint8 CONTROL_MODE_UNKNOWN=0
uint8 CONTROL_MODE_MANUAL=1
uint8 CONTROL_MODE_AUTOMATED=2

uint8 GRIP_UNKNOWN=0
uint8 GRIP_HANDS_OFF=1
uint8 GRIP_HANDS_ON=2

uint8 BELT_UNKNOWN=0
uint8 BELT_OPEN=1
uint8 BELT_FASTENED=2

std_msgs/Header header        # when it was measured, on the cameras' clock
float64 speed                 # m/s, forward positive
float64 steering_wheel_angle  # rad, left positive
uint8 turn_signal             # one of TURN_SIGNAL_*
uint8 control_mode            # one of CONTROL_MODE_*
float64 steering_torque       # N m that the driver applies, left positive
uint8 grip                    # one of GRIP_*: whether the driver holds the steering wheel
float64 accelerator           # 0 to 1: how far the driver presses the pedal
float64 brake                 # 0 to 1, likewise; a switch gives 0 or 1
uint8 belt                    # one of BELT_*, for the driver's seat
