"""What the vehicle does, and what lies around it."""
