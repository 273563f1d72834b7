# What the driver is doing besides driving. It keeps coming, as unknown, when its inputs stop.

uint8 BASIS_UNKNOWN=0
uint8 BASIS_ZONES=1
uint8 BASIS_EYE_MOVEMENTS=2
uint8 BASIS_HANDS=3

std_msgs/Header header        # stamp: the end of the window, on the capture clock
string task                   # unknown, none, visual_task, hand_at_head, or a label of the model
uint8 basis                   # one of BASIS_*
string[] labels               # the model's, whenever it could judge the eye movements
float32[] probabilities       # 0 to 1, of each label
int32 control_glances         # count of looks from the task to the road and back, in the window
float64 since_control_glance  # s since the last of them ended; NaN if there is none
