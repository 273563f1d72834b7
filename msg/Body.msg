# The driver's hands and posture in one cabin camera. It comes a few times a second.

uint8 HAND_UNKNOWN=0     # there is no face to look around
uint8 HAND_CLEAR=1       # no hand is at the head
uint8 HAND_AT_HEAD=2     # at the ear or before the face
uint8 HAND_OVER_MOUTH=3

uint8 POSTURE_UNKNOWN=0
uint8 POSTURE_UPRIGHT=1
uint8 POSTURE_TURNED_AWAY=2
uint8 POSTURE_LEANING=3
uint8 POSTURE_SLUMPED=4
uint8 POSTURE_EMPTY_SEAT=5
uint8 POSTURE_LENS_BLOCKED=6

std_msgs/Header header    # when the image was captured
string camera             # its name in the settings
uint8 hand                # one of HAND_*
float64 hand_probability  # 0 to 1, that a hand is at the head; NaN if unknown
uint8 posture             # one of POSTURE_*
