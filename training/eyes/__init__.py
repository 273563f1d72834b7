"""What trains the eye network. `training/eyes/__main__.py` is the command."""
