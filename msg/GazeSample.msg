# A block of gaze samples; the arrays have one length. A missing number is NaN.

std_msgs/Header header  # the last sample's time
float32[] offsets       # s from the stamp, so never positive
float32[] azimuth       # rad in the cabin frame, positive to the left; needs open eyes
float32[] elevation     # rad in the cabin frame, positive up; needs open eyes
float32[] eye_opening   # ratio: 0 shut, 1 this driver's usual opening
