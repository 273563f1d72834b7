uint16 UNKNOWN=0
uint16 CANCEL=1
uint16 DELEGATE=2

string sender
uint16 strategy
