"""Records, geometry and parameters that every stage shares."""
