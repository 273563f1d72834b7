# Whether the driver can take over, and how soon. It comes at 10 Hz, and at once on a change.
# Past valid_until it means unknown, whatever it says. A missing number is NaN.

uint8 READINESS_UNKNOWN=0
uint8 READINESS_NOT_READY=1
uint8 READINESS_READY=2

uint8 TIME_SOURCE_UNKNOWN=0
uint8 TIME_SOURCE_LITERATURE=1  # a prior, not measured in this vehicle
uint8 TIME_SOURCE_FIT=2         # fitted on the user's own takeovers

uint8 AVAILABILITY_UNKNOWN=0
uint8 AVAILABILITY_UNAVAILABLE=1
uint8 AVAILABILITY_AVAILABLE=2

uint8 BASIS_UNKNOWN=0
uint8 BASIS_EYES=1
uint8 BASIS_HEAD_AND_HANDS=2  # the eyes are hidden, and the driver took the wheel on request

uint8 LOOK_NEXT_UNKNOWN=0
uint8 LOOK_NEXT_FRONT=1
uint8 LOOK_NEXT_LEFT=2
uint8 LOOK_NEXT_RIGHT=3
uint8 LOOK_NEXT_REARVIEW=4
uint8 LOOK_NEXT_SPEEDOMETER=5
uint8 LOOK_NEXT_CENTER_STACK=6
uint8 LOOK_NEXT_LEFT_SHOULDER=7
uint8 LOOK_NEXT_RIGHT_WINDSHIELD=8
uint8 LOOK_NEXT_EYES_CLOSED=9
uint8 LOOK_NEXT_RIGHT_SHOULDER=10
uint8 LOOK_NEXT_LEFT_WINDSHIELD=11
uint8 LOOK_NEXT_LAP=12
uint8 LOOK_NEXT_OTHER=13

std_msgs/Header header               # the moment described, on the cabin camera's clock
uint8 readiness                      # one of READINESS_*
string[] reasons                     # why not ready, in snake_case words; empty when ready
float64 takeover_time                # s, expected; NaN when readiness is unknown
float64 takeover_time_p95            # s, 95% bound; NaN when readiness is unknown
uint8 time_source                    # one of TIME_SOURCE_*
uint8 availability                   # one of AVAILABILITY_*, modelled on UN R157
float64 since_road                   # s since the last look at the road; NaN before the first
float64 since_left_mirror            # s, likewise
float64 since_right_mirror           # s, likewise
float64 since_rearview_mirror        # s, likewise
uint8 look_next                      # one of LOOK_NEXT_*: where to direct the driver's eyes
float64 look_next_gap                # m to the vehicle there; NaN if no vehicle is the cause
builtin_interfaces/Time valid_until  # on the clock of header.stamp
uint8 basis                          # one of BASIS_*: what ready rests on; unknown unless ready
