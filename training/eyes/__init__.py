"""What trains the eye network. `training/train_eyes.py` is the command."""
