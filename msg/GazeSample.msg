# A block of gaze samples; the arrays have one length. A missing number is NaN.

uint8 SOURCE_UNKNOWN=0
uint8 SOURCE_CABIN=1       # in the cabin frame; no eye_opening means that no eye was seen
uint8 SOURCE_EYE_CAMERA=2  # the pupil's place in a head-worn camera's image
uint8 SOURCE_TRACKER=3     # an eye tracker's own gaze; it may not tell a blink from a loss

uint8 UNIT_UNKNOWN=0  # any one linear unit for both axes, such as pixels
uint8 UNIT_RADIAN=1

std_msgs/Header header  # the last sample's time
uint8 source            # one of SOURCE_*
uint8 unit              # one of UNIT_*
float32[] offsets       # s from the stamp, so never positive
float32[] azimuth       # in that unit, positive to the driver's left; needs open eyes
float32[] elevation     # in that unit, positive up; needs open eyes
float32[] eye_opening   # ratio: 0 shut, 1 this driver's usual opening
float32[] confidence    # 0 to 1, the tracker's own
