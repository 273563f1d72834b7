# One finished eye event, covering the samples with start <= t < stamp.
# Events follow one another without holes. A missing number is NaN.

uint8 EVENT_UNKNOWN=0
uint8 EVENT_FIXATION=1
uint8 EVENT_SACCADE=2
uint8 EVENT_PURSUIT=3
uint8 EVENT_BLINK=4
uint8 EVENT_CLOSURE=5  # seen shut for longer than a blink
uint8 EVENT_LOSS=6     # no usable signal

std_msgs/Header header         # stamp: the end of the event, on the capture clock
builtin_interfaces/Time start  # on the capture clock
uint8 event                    # one of EVENT_*
uint8 source                   # one of GazeSample's source constants
uint8 unit                     # one of GazeSample's unit constants
float64 azimuth_change         # in that unit, from the sample before the event to its last one
float64 elevation_change       # in that unit, likewise
float32[] offsets              # s from start; the samples, thinned if there are very many
float32[] azimuth              # in that unit, positive to the left
float32[] elevation            # in that unit, positive up
