# How far the driver has got with a takeover. It comes with each readiness message, from the request
# until the takeover ends. A time that has not come yet is NaN.

uint8 PROGRESS_UNKNOWN=0
uint8 PROGRESS_REQUESTED=1
uint8 PROGRESS_LOOKED_AT_ROAD=2
uint8 PROGRESS_LOOKED_AT_MIRROR=3
uint8 PROGRESS_LOOKED_AT_VEHICLE=4
uint8 PROGRESS_HANDS_ON=5
uint8 PROGRESS_IN_CONTROL=6
uint8 PROGRESS_NO_RESPONSE=7  # the time is up, and the driver is not in control

uint8 VEHICLE_ZONE_UNKNOWN=0
uint8 VEHICLE_ZONE_FRONT=1
uint8 VEHICLE_ZONE_LEFT=2
uint8 VEHICLE_ZONE_RIGHT=3
uint8 VEHICLE_ZONE_REARVIEW=4
uint8 VEHICLE_ZONE_SPEEDOMETER=5
uint8 VEHICLE_ZONE_CENTER_STACK=6
uint8 VEHICLE_ZONE_LEFT_SHOULDER=7
uint8 VEHICLE_ZONE_RIGHT_WINDSHIELD=8
uint8 VEHICLE_ZONE_EYES_CLOSED=9
uint8 VEHICLE_ZONE_RIGHT_SHOULDER=10
uint8 VEHICLE_ZONE_LEFT_WINDSHIELD=11
uint8 VEHICLE_ZONE_LAP=12
uint8 VEHICLE_ZONE_OTHER=13

std_msgs/Header header             # the moment described, on the cabin camera's clock
builtin_interfaces/Time requested  # when the request was made
uint8 progress                     # one of PROGRESS_*: the furthest step so far
bool ended                         # this is the last message of the takeover
string condition                   # at the request: attentive, distracted, drowsy, asleep or unknown
float64 first_road_glance          # s from the request; 0 if the driver was watching the road
float64 first_mirror_glance        # s, likewise
float64 first_vehicle_glance       # s, likewise, for a look at vehicle_zone
uint8 vehicle_zone                 # one of VEHICLE_ZONE_*: where look_next named a vehicle, if it has
float64 hands_on                   # s from the request; 0 if the hands were on the wheel
float64 elapsed                    # s from the request until now, or until the takeover ended
float64 time_budget                # s that the driver was given; NaN if there was no limit
