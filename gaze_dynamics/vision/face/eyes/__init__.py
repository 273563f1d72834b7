"""Reading the eyes of a tracked face: open or shut, and where they look."""
