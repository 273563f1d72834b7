"""The driver's hands and posture in a cabin camera."""
