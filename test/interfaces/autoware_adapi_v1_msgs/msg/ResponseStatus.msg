uint16 SERVICE_UNREADY=50001

bool success
uint16 code
string message
