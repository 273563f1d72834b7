# What lies around the vehicle: one message per LIDAR sweep or list of objects.
# Lanes are centred on the vehicle's path. A gap runs along the road from the nearer bumper,
# and is 0 alongside. It is infinite on an open road, and NaN where the sensor does not see.

uint8 LEFT_LANE_UNKNOWN=0
uint8 LEFT_LANE_FREE=1
uint8 LEFT_LANE_OCCUPIED=2

uint8 RIGHT_LANE_UNKNOWN=0
uint8 RIGHT_LANE_FREE=1
uint8 RIGHT_LANE_OCCUPIED=2

uint8 LEFT_BLIND_SPOT_UNKNOWN=0
uint8 LEFT_BLIND_SPOT_FREE=1
uint8 LEFT_BLIND_SPOT_OCCUPIED=2

uint8 RIGHT_BLIND_SPOT_UNKNOWN=0
uint8 RIGHT_BLIND_SPOT_FREE=1
uint8 RIGHT_BLIND_SPOT_OCCUPIED=2

uint8 SECTOR_UNKNOWN=0
uint8 SECTOR_AHEAD=1
uint8 SECTOR_AHEAD_LEFT=2
uint8 SECTOR_AHEAD_RIGHT=3
uint8 SECTOR_BLIND_SPOT_LEFT=4
uint8 SECTOR_BLIND_SPOT_RIGHT=5
uint8 SECTOR_BEHIND=6
uint8 SECTOR_BEHIND_LEFT=7
uint8 SECTOR_BEHIND_RIGHT=8

uint8 REASON_UNKNOWN=0
uint8 REASON_OBSERVED=1
uint8 REASON_NO_TRANSFORM=2  # the input's frame cannot be related to the vehicle
uint8 REASON_NO_GROUND=3     # an empty or blocked sweep, or a wrong mount

std_msgs/Header header      # the input's stamp, and the vehicle's base frame
float64 lead_gap            # m from the front bumper to the nearest obstacle in the own lane
float64 lead_closing_speed  # m/s, positive while that gap shrinks; NaN until a target is followed
uint8 left_lane             # one of LEFT_LANE_*: occupied if something would hinder a lane change
uint8 right_lane            # one of RIGHT_LANE_*
uint8 left_blind_spot       # one of LEFT_BLIND_SPOT_*: alongside, or just behind that
uint8 right_blind_spot      # one of RIGHT_BLIND_SPOT_*
float32[9] gaps             # m to the nearest obstacle, indexed by SECTOR_*
float32[9] closing_speeds   # m/s, indexed by SECTOR_*
float32[9] views            # m: the gap up to which the sensor sees, indexed by SECTOR_*
uint8 reason                # one of REASON_*: above all, why everything is unknown
string detail               # that reason in words, naming the frames; empty when observed
