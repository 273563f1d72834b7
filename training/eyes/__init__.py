"""What trains the eye network. `python -m training.eyes` is the command."""
