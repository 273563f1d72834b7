# The planner asks the driver to take over. Repeat it while the request stands, and after it ends.

std_msgs/Header header  # when it was sent, on the cabin camera's clock; 0 means on arrival
bool active             # the first true begins a takeover, and false withdraws the request
float64 time_budget     # s that the driver is given, from the first true; 0 or NaN for no limit
