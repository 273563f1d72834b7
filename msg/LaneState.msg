# The vehicle within the lane that holds the middle of its front axle; one for each road image.
# Everything is unknown when no lane is seen. A missing number is NaN.

uint8 LEFT_MARKING_UNKNOWN=0
uint8 LEFT_MARKING_SOLID=1
uint8 LEFT_MARKING_DASHED=2

uint8 RIGHT_MARKING_UNKNOWN=0
uint8 RIGHT_MARKING_SOLID=1
uint8 RIGHT_MARKING_DASHED=2

uint8 DRIFT_UNKNOWN=0
uint8 DRIFT_NEITHER=1
uint8 DRIFT_LEFT=2
uint8 DRIFT_RIGHT=3

uint8 TOUCHING_UNKNOWN=0
uint8 TOUCHING_NEITHER=1
uint8 TOUCHING_LEFT=2
uint8 TOUCHING_RIGHT=3

std_msgs/Header header              # when the image was captured
float64 offset                      # m from the lane's middle, positive to the left
float64 heading                     # rad against the lane, positive to the left
float64 lateral_speed               # m/s, positive to the left
float64 width                       # m between the middles of the markings
float64 curvature                   # 1/m, positive in a left bend
uint8 left_marking                  # one of LEFT_MARKING_*
uint8 right_marking                 # one of RIGHT_MARKING_*
uint8 drift                         # one of DRIFT_*: the side that the vehicle is moving toward
float64 time_to_crossing            # s until a tyre touches that side's marking; infinite with no drift
uint8 touching                      # one of TOUCHING_*: keeps its side through a whole lane change
builtin_interfaces/Time touched_at  # when this touch began (SyncF); zero if none, or if that was not seen
