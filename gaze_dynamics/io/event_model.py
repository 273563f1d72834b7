"""Eye event models in model files."""

from pathlib import Path

from gaze_dynamics.eyes.events.frames import FEATURES
from gaze_dynamics.eyes.events.model import EventModel, Layers
from gaze_dynamics.eyes.events.network import OUTPUTS
from gaze_dynamics.io.models.file import ModelFile, checking, read_model, write_model
from gaze_dynamics.io.resources import shipped

KIND = "events"
SHIPPED = "resource/models/events.safetensors"


def load_event_model(path: Path | None = None) -> EventModel:
    """The model in `path`, or the shipped one."""
    path = path or shipped(SHIPPED)
    stored = read_model(path, KIND)
    with checking(path):
        if (stored.features, stored.labels) != (FEATURES, OUTPUTS):
            raise ValueError("its features or outputs are not those of this release")
        layers = Layers(*(stored.arrays[name] for name in Layers._fields))
        return EventModel(stored.features, stored.labels, layers, stored.card)


def save_event_model(path: Path, model: EventModel) -> None:
    arrays = model.layers._asdict()
    write_model(path, ModelFile(KIND, model.features, model.outputs, model.card, arrays))
