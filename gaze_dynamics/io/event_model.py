"""Eye event models in model files."""

from pathlib import Path


def load_event_model(path: Path | None = None) -> None:
    """The mixture, so far the only method, needs no model."""
