# The pupil in one eye-camera image. (0, 0) is the middle of the top left pixel.
# A missing number is NaN.

uint8 EYE_UNKNOWN=0
uint8 EYE_OPEN=1
uint8 EYE_CLOSED=2

std_msgs/Header header  # when the image was captured
bool found              # false for a shut eye
float64 x               # px, to the right
float64 y               # px, down
float64 major_axis      # px, full length
float64 minor_axis      # px, full length
float64 angle           # rad of the major axis, from the x axis toward the y axis
float64 confidence      # 0 to 1
uint8 eye               # one of EYE_*; a black or blinded picture is unknown, not closed
