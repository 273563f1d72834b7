# Where the driver looks. It keeps coming, as unknown, when the cameras stop.
# Left and right are the vehicle's. A missing number is NaN.

uint8 ZONE_UNKNOWN=0
uint8 ZONE_FRONT=1
uint8 ZONE_LEFT=2
uint8 ZONE_RIGHT=3
uint8 ZONE_REARVIEW=4
uint8 ZONE_SPEEDOMETER=5
uint8 ZONE_CENTER_STACK=6
uint8 ZONE_LEFT_SHOULDER=7
uint8 ZONE_RIGHT_WINDSHIELD=8
uint8 ZONE_EYES_CLOSED=9
uint8 ZONE_RIGHT_SHOULDER=10
uint8 ZONE_LEFT_WINDSHIELD=11
uint8 ZONE_LAP=12
uint8 ZONE_OTHER=13

uint8 REASON_UNKNOWN=0
uint8 REASON_OBSERVED=1
uint8 REASON_NO_INPUT=2
uint8 REASON_NO_FACE=3
uint8 REASON_LEARNING_FRONT=4
uint8 REASON_EYES_LOWERED=5  # a look down that cannot be told from a closure
uint8 REASON_FROZEN=6        # the camera repeats itself

uint8 BASIS_UNKNOWN=0
uint8 BASIS_HEAD=1
uint8 BASIS_EYES=2  # head and eyes; a zone log counts as this

uint8 FRONT_UNKNOWN=0
uint8 FRONT_PROVISIONAL=1  # only the dominant gaze direction
uint8 FRONT_CONFIRMED=2
uint8 FRONT_DISPUTED=3     # given by a mount or a file, but the driver usually looks elsewhere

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

std_msgs/Header header        # when the image was captured
uint8 zone                    # one of ZONE_*
uint8 reason                  # one of REASON_*: above all, why the zone is unknown
uint8 basis                   # one of BASIS_*
float32[14] probabilities     # 0 to 1, indexed by ZONE_*
float64 azimuth               # rad from Front, positive to the left
float64 elevation             # rad from Front, positive up
uint8 front                   # one of FRONT_*
float64 calibration_progress  # 0 to 1; 1 only once Front is confirmed
float64 eye_opening           # ratio: 0 shut, 1 this driver's usual opening
float64 mouth_opening         # ratio: the gap between the inner lips over the mouth's width
float64 since_life            # s since the last sign of life; infinite before the first; NaN counts as alive
int32 occupant                # changes when someone else takes the seat; 0 if unknown
uint8 hand                    # one of HAND_*, from the latest Body
uint8 posture                 # one of POSTURE_*, likewise
