"""Video clips of the seconds around each alert."""
