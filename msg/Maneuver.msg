# What the driver's glances say is about to happen. Left and right are the vehicle's.

std_msgs/Header header   # stamp: capture time of the newest sample used
string[] labels          # the model's behaviours; keep, left, right for the shipped one
float32[] probabilities  # 0 to 1, one per label, summing to 1; NaN with too little known gaze
float32[] fitness        # 0 to 1, one per label: exp(-d^2 / 2) of the Mahalanobis distance, or NaN
string alarm             # the label whose probability is at or above the threshold, or empty
