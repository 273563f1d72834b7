"""Running networks in LiteRT, the TensorFlow Lite runtime."""
