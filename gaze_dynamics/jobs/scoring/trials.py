"""A study's drives as the paper's maneuver model takes them."""

from collections.abc import Sequence
from dataclasses import replace

from gaze_dynamics.dynamics.forecast.drives import Drive
from gaze_dynamics.jobs.evaluate.maneuver.windows import Trial
from gaze_dynamics.jobs.evaluate.nine_zones import MIRRORED, in_nine_zones
from gaze_dynamics.jobs.evaluate.request import Request
from gaze_dynamics.jobs.studies.analysis import settings_of
from gaze_dynamics.jobs.studies.drives import StudyDrive, maneuver_drives, namer


def trials_of(request: Request, drives: Sequence[StudyDrive]) -> list[Trial]:
    _warn_of_settings(request, drives)
    name, marked = namer(drives), any(drive.keeping for drive in drives)
    annotated = _annotated(request) if request.paper else None
    trials = []
    for index, drive in enumerate(drives):
        events = tuple(event._replace(label=name(event.label)) for event in drive.events)
        zones = in_nine_zones(drive.zones) if request.paper else drive.zones
        own = teacher = replace(drive, events=events, zones=zones)
        if annotated:
            teacher = replace(own, zones=in_nine_zones(annotated[index].zones))
        trials.append(Trial(drive.recording, own, teacher, drive.keeping if marked else None))
    return trials


def as_driven(trials: Sequence[Trial], drives: Sequence[StudyDrive]) -> list[Drive]:
    """With the vehicle's own left and right."""
    if namer(drives) is str:
        return [trial.drive for trial in trials]
    return [replace(trial.drive, zones=MIRRORED[trial.drive.zones]) for trial in trials]


def _annotated(request: Request) -> list[StudyDrive] | None:
    drives = maneuver_drives(request.study, annotated_zones=True, warn=request.warn)
    if any(drive.zones.any() for drive in drives):
        return drives
    request.warn(
        "this departs from the paper, which learns lane changes from annotated zones: the study "
        "has no zone labels, so they are learned from the recordings' own zones"
    )
    return None


def _warn_of_settings(request: Request, drives: Sequence[StudyDrive]) -> None:
    if len({drive.mirrored for drive in drives}) > 1:
        request.warn(
            "the cars differ in drive side: left and right are swapped in the right-hand-drive "
            "ones, so that `left` is always the driver's side"
        )
    used = {drive.recording for drive in drives}
    if any(settings_of(r).zone_model for r in request.study.recordings if r.name in used):
        request.warn(
            "the zones come from the `zone_model` in the settings; if it was trained on these "
            "drivers, their zones, and so these scores, are better than a new driver's would be"
        )
