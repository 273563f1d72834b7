# How the driver is. It comes at 10 Hz and at once on a change, also when the cameras stop.
# Past valid_until it means unknown, whatever it says. A missing number is NaN.

uint8 ATTENTION_UNKNOWN=0
uint8 ATTENTION_ATTENTIVE=1
uint8 ATTENTION_DISTRACTED=2
uint8 ATTENTION_UNRESPONSIVE=3

uint8 DROWSINESS_UNKNOWN=0
uint8 DROWSINESS_AWAKE=1
uint8 DROWSINESS_DROWSY=2
uint8 DROWSINESS_MICROSLEEP=3
uint8 DROWSINESS_ASLEEP=4

std_msgs/Header header    # the moment described, on the cabin camera's clock
uint8 attention           # one of ATTENTION_*
uint8 drowsiness          # one of DROWSINESS_*
uint8 alert               # 0 none, 1 distracted or drowsy, 2 microsleep, sleep or lowered eyes, 3 unresponsive
string[] reasons          # snake_case words, the gravest first
string[] missing_inputs   # each input that is absent or stale
float64 attention_buffer  # s left in the AttenD buffer
float64 off_road_time     # s in the present look away
float64 time_sharing      # s off the road lately, with no proper look back
float64 eyes_closed_time  # s in the present closure
float64 perclos           # 0 to 1: share of recent time with shut eyes, blinks aside
float64 blink_duration    # s, the recent mean
int32 yawns               # count of recent yawns
float64 drowsiness_level  # 0 to 1, from the movement of the lids
builtin_interfaces/Time valid_until  # on the clock of header.stamp
