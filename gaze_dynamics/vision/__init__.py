"""From cabin images to the driver's head pose and eye cues."""
