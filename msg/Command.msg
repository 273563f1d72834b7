# Something that the driver or an operator asks of the nodes. The services send it.

uint8 ACTION_UNKNOWN=0
uint8 ACTION_NEW_DRIVER=1
uint8 ACTION_LEARN_FRONT=2
uint8 ACTION_ACKNOWLEDGE=3

std_msgs/Header header  # when it was asked
uint8 action            # one of ACTION_*
