builtin_interfaces/Time stamp
MrmRequest[] requests
