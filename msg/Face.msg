# The driver's face in one frame: head pose and eye cues. A missing number is NaN.
# Azimuth is positive to the person's left, elevation up, and roll toward the right shoulder.
# From a face node, head and gaze angles are zero when they point at the camera. From the
# perspective selector they are in the cabin frame.

uint8 TRACKING_UNKNOWN=0  # no face in the driver's seat
uint8 TRACKING_COARSE=1   # a head pose from the detector alone, as in full profile
uint8 TRACKING_MESH=2

uint8 EYES_UNKNOWN=0
uint8 EYES_OPEN=1
uint8 EYES_CLOSED=2

uint8 GAZE_METHOD_UNKNOWN=0  # also release 0.1, whose gaze came from the lid and iris geometry
uint8 GAZE_METHOD_NETWORK=1  # the eye network, with the geometry

std_msgs/Header header      # when the image was captured
string camera               # the camera's name in the settings
bool selected               # true from the perspective selector
bool frozen                 # the camera repeats one picture, so the cues below are not current
uint8 tracking              # one of TRACKING_*
float64 quality             # 0 to 1: how far the head pose can be trusted
float32[4] box              # px: left, top, width, height
float32[] landmarks         # px: x, y, z of each of 478 points; empty without a mesh
float32[2] left_iris        # px: x, y of the person's left iris
float32[2] right_iris       # px: x, y
float32[3] position         # m: the sellion in the camera's optical frame; needs a mesh
float64 head_azimuth        # rad
float64 head_elevation      # rad
float64 head_roll           # rad
float64 sight_azimuth       # rad: face to camera, against the reversed optical axis; 0 if uncalibrated
float64 sight_elevation     # rad: likewise
float64 mouth_opening       # ratio: the gap between the inner lips over the mouth's width
uint8 eyes                  # one of EYES_*
float64 eye_visibility      # 0 to 1, judged from the pixels
float64 eye_opening         # ratio: 0 shut, 1 this driver's usual opening
float64 eye_azimuth         # rad, within the head: the horizontal gaze surrogate; needs open eyes
float64 eye_elevation       # rad, within the head; needs open eyes
float64 gaze_azimuth        # rad; needs open eyes
float64 gaze_elevation      # rad; needs open eyes
float32[72] eye_descriptor  # no unit: HoG of two eyes, 2x2 cells each, nine orientations
float64 gaze_error          # rad: the expected error of the gaze; needs open eyes
uint8 gaze_method           # one of GAZE_METHOD_*; angles from different methods cannot be compared
float32[2] open_probability    # 0 to 1: the person's right eye, then the left; needs a mesh
float32[2] closed_probability  # 0 to 1: likewise; what both leave of 1 is the probability of hidden
bool eyes_lowered           # not seen open, and the head is far down: a look down or a closure
float64 since_life          # s since a blink, or eyes or face moving within the head; infinite before the first
int32 occupant              # changes when someone else takes the seat; 0 if unknown
