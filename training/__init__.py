"""What makes each shipped model. Run each from the repository's root with `python -m`."""
