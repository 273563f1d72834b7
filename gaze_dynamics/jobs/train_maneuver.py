"""`train maneuver`: trains a maneuver forecast on a study's own labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.core.timing import covered_s
from gaze_dynamics.dynamics.forecast.drives import run_windower
from gaze_dynamics.dynamics.training import FALSE_ALARMS_PER_HOUR, fit_model
from gaze_dynamics.dynamics.windower.stage import WindowerParameters
from gaze_dynamics.io.annotations.label_map import KEEP
from gaze_dynamics.io.maneuver_model import save_maneuver_model
from gaze_dynamics.io.study import Study
from gaze_dynamics.jobs.studies.analysis import log_warning, settings_of
from gaze_dynamics.jobs.studies.drives import StudyDrive, maneuver_drives, namer
from gaze_dynamics.jobs.studies.training import Training, enough_of

MIN_MANEUVERS = 5  # of each label


def train_maneuver(
    study: Path | str,
    out: Path | str,
    *,
    labels: Sequence[str] = (),
    false_per_hour: float = FALSE_ALARMS_PER_HOUR,
    overwrite: bool = False,
    warn: Warn = log_warning,
) -> dict[str, Any]:
    """Write the model to `out`, and return its card. Without `labels` it learns them all."""
    if not 0 < false_per_hour < inf:
        raise InputError(f"the false alarms an hour must be above 0, not {false_per_hour}")
    training = Training(study, out, overwrite, warn)
    drives = maneuver_drives(training.study, warn=training.warn)
    learned = maneuver_labels(drives, labels, training.warn)
    windower = windower_of(training.study, drives)
    windowed = [run_windower(drive, windower) for drive in drives]
    model = fit_model(windowed, learned, false_per_hour=false_per_hour)
    counts = Counter(event.label for drive in drives for event in drive.events)
    own = namer(drives)
    card = training.card(
        {drive.recording: drive.driver for drive in drives},
        "maneuver",
        name="Maneuvers from glances",
        method=f"As the shipped model's, set for {false_per_hour:g} false alarms an hour",
        examples={own(label): counts[label] for label in learned[1:]},
        hours=round(sum(covered_s(drive.stamps / SECOND) for drive in drives) / 3600, 2),
        windower=windower.model_dump(),
        limits="Holds for the zones and the kind of driving that it was trained on.",
    )
    save_maneuver_model(training.out, replace(model, card=card))
    return card


def maneuver_labels(
    drives: Sequence[StudyDrive], wanted: Sequence[str] = (), warn: Warn = log_warning
) -> tuple[str, ...]:
    """The labels to learn, as the drives name them: ordinary driving first, then the maneuvers."""
    own = namer(drives)
    counts = Counter(own(event.label) for drive in drives for event in drive.events)
    if not counts:
        raise InputError(f"the study has only `{KEEP}` labels; it needs maneuvers to learn from")
    wanted = [label for label in wanted if label != KEEP]
    return KEEP, *sorted(map(own, enough_of(counts, wanted, MIN_MANEUVERS, "maneuvers", warn)))


def windower_of(study: Study, drives: Sequence[StudyDrive]) -> WindowerParameters:
    """The windower settings of these drives. Raises `InputError` if they differ."""
    used = {drive.recording for drive in drives}
    first, *others = (recording for recording in study.recordings if recording.name in used)
    windower: WindowerParameters = settings_of(first).windower
    for other in others:
        if settings_of(other).windower.model_dump() != windower.model_dump():
            raise InputError(f"{other.name}: its `windower` settings differ from {first.name}'s")
    return windower
