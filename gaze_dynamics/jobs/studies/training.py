"""What training any model from a study has in common."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.io.study import Study, read_study
from gaze_dynamics.io.tables.cells import key_of
from gaze_dynamics.jobs.model_out import check_model_out

MAX_LABELS = 32


class Training:
    """Checks that the model may be written, then keeps the warnings for its card."""

    def __init__(self, study: Path | str, out: Path | str, overwrite: bool, warn: Warn) -> None:
        self.study, self.out = read_study(study), Path(out)
        refuse_own_file(self.out, self.study)
        check_model_out(self.out, overwrite)
        self._warn = warn
        self._warnings: list[str] = []

    def warn(self, warning: str) -> None:
        if warning not in self._warnings:
            self._warnings.append(warning)
            self._warn(warning)

    def card(self, used: Mapping[str, str], kind: str, **facts: Any) -> dict[str, Any]:
        """The model's card. `used` maps each recording to its driver.

        The card gives only their counts and no names, because a model may be shared.
        """
        return {
            "data": "The user's own study",
            "recordings": len(used),
            "drivers": len(set(used.values())),
            **facts,
            "warnings": len(self._warnings),
            "held_out": f"Not scored here: `gaze-dynamics evaluate {kind} STUDY` does that.",
        }


def refuse_own_file(out: Path, study: Study) -> None:
    files = [study.path]
    for recording in study.recordings:
        files += [*recording.inputs, *(source.file for source in recording.annotations)]
        files += filter(None, (recording.settings, recording.calibration))
    if out.resolve() in {file.resolve() for file in files}:
        raise InputError(f"{out}: that is one of the study's own files; choose another name")


def enough_of(
    counts: Mapping[str, int], wanted: Sequence[str], least: int, unit: str, warn: Warn
) -> list[str]:
    """The labels to learn, each with a count of at least `least`.

    If `wanted` is given, all of those must have enough. Otherwise every label with enough is used.
    """
    labels = sorted(set(map(key_of, wanted)) or counts)
    rare = [label for label in labels if counts.get(label, 0) < least]
    lack = ", ".join(f"`{label}` has {counts.get(label, 0)}" for label in rare[:MAX_LABELS])
    if rare and (wanted or rare == labels):
        others = ", ".join(sorted(counts.keys() - {*rare})[:MAX_LABELS])
        hint = f"; there is enough of {others}" if others else ""
        raise InputError(f"each label needs {least} {unit}, and {lack}{hint}")
    if rare:
        warn(f"not learned, as each label needs {least} {unit}: {lack}")
    if len(labels) - len(rare) > MAX_LABELS:
        raise InputError(f"more than the {MAX_LABELS} labels allowed; choose some with --label")
    return [label for label in labels if label not in rare]
