# One finished glance. Glances follow one another without holes.

std_msgs/Header header  # stamp: the end of the glance, on the capture clock
uint8 zone              # one of GazeZone's zone constants; 0 (unknown) also covers gaps in the input
float64 duration        # s
