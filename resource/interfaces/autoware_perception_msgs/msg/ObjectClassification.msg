uint8 label
float32 probability
