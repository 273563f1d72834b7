# What the driver is about to do, from their glances and, where present, the vehicle's context.
# Left and right are the vehicle's.

uint8 UNCHECKED_SIDE_UNKNOWN=0  # the surroundings, or the side in question, are not seen
uint8 UNCHECKED_SIDE_NEITHER=1
uint8 UNCHECKED_SIDE_LEFT=2
uint8 UNCHECKED_SIDE_RIGHT=3

std_msgs/Header header        # stamp: capture time of the newest gaze sample used
string[] labels               # the model's behaviours; keep, left, right for the shipped one
float32[] probabilities       # 0 to 1, one per label, summing to 1; NaN when nothing can be said
float32[] fitness             # 0 to 1, one per label: exp(-d^2 / 2) of the Mahalanobis distance, or NaN
string alarm                  # the label whose probability is at or above the threshold, or empty
float32[] gaze_probabilities  # 0 to 1, from gaze alone; NaN with too little known gaze
string gaze_alarm             # the alarm from gaze alone
string[] cues                 # the context used: speed, azimuth, steering; signal_, drift_, solid_ or occupied_ with a side
uint8 unchecked_side          # one of UNCHECKED_SIDE_*: a lane change toward an occupied side not looked at lately
