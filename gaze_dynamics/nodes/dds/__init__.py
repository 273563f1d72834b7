"""Setting up DDS, and keeping pictures and faces on this computer."""
