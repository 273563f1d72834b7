"""What the user asked `evaluate` for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gaze_dynamics.io.study import Study, StudyRecording
from gaze_dynamics.jobs.evaluate.findings import Protocol
from gaze_dynamics.jobs.studies.analysis import settings_of
from gaze_dynamics.report.warnings import Warnings

SHIPPED = "shipped"


@dataclass(frozen=True)
class Request:
    study: Study
    protocol: Protocol
    model: Path | str | None  # None means leave-one-driver-out training
    labels: Sequence[str]
    windows: Sequence[float]
    warn: Warnings = field(default_factory=Warnings)

    @property
    def paper(self) -> bool:
        return self.protocol == "paper"

    @property
    def model_file(self) -> Path | None:
        return None if self.model is None or self.model == SHIPPED else Path(self.model).absolute()

    def as_it_is(self, card: Mapping[str, Any]) -> str:
        """The report's description of the method, for a model that is scored without retraining."""
        name = f"The model in {self.model_file.name}" if self.model_file else "The shipped model"
        data = str(card.get("data", "not stated")).rstrip(".")
        return (
            f"{name} is scored as it is. The scores are too good if it was trained on any of these "
            f"drivers. Its training data, by its card: {data}."
        )


def with_settings(recording: StudyRecording, **blocks: Any) -> StudyRecording:
    return replace(recording, changes={**recording.changes, **blocks})


def with_detector(recording: StudyRecording, method: str) -> StudyRecording:
    """The same recording, with its eye events found by that method."""
    stated = settings_of(recording).eye_events.model_dump(exclude_unset=True)
    return with_settings(recording, eye_events=stated | {"method": method})
