"""`evaluate maneuver`: alarms in continuous driving, and the figures of Martin et al."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.dynamics.forecast.drives import Drive, WindowedDrive, run_windower
from gaze_dynamics.dynamics.forecast.features import Features
from gaze_dynamics.dynamics.forecast.model import ManeuverModel
from gaze_dynamics.dynamics.training import LANE_CHANGES
from gaze_dynamics.dynamics.windower.stage import WindowerParameters
from gaze_dynamics.io.maneuver_model import load_maneuver_model
from gaze_dynamics.jobs.evaluate.findings import MANEUVERS, PREDICTIONS, WINDOWS, Findings, Lacking
from gaze_dynamics.jobs.evaluate.maneuver import paper
from gaze_dynamics.jobs.evaluate.maneuver.alarms import (
    Driven,
    alarm_figures,
    forecast_share,
    forecast_table,
    lead_table,
)
from gaze_dynamics.jobs.evaluate.maneuver.behaviours import JUDGED_AT_S, Fitted
from gaze_dynamics.jobs.evaluate.maneuver.forecasts import given_forecasts, held_out_forecasts
from gaze_dynamics.jobs.evaluate.maneuver.windows import KEEPING_STEP_S, Sampling, Trial
from gaze_dynamics.jobs.evaluate.request import Request
from gaze_dynamics.jobs.studies.analysis import settings_of
from gaze_dynamics.jobs.studies.drives import StudyDrive, maneuver_drives, namer
from gaze_dynamics.jobs.studies.nine_zones import MIRRORED, in_nine_zones
from gaze_dynamics.jobs.train_maneuver import maneuver_labels, windower_of

SWEEP_S = (2.0, 3.0, 5.0, 7.0, 10.0)
_AROUND_S = 5
_PAPER_WINDOWER = {"window_s": 5.0, "rate_hz": 30.0}
_LEAST_FORECAST = 0.8  # of the time
_HELD_OUT = (
    "Each driver is scored by models fitted to the other drivers, whose alarm thresholds come from "
    "those drivers too. Our model is the one that `train maneuver` makes. It gets any speed and "
    "steering, but no turn signal, lane or surroundings."
)
_OURS = "The paper's model learns from estimated zones, in the window that ends 1 s before SyncF."
_PAPER = (
    "As in Martin et al. (section IV-C): nine zones, 5 s windows every 1/30 s, a driver left out. "
    "Maneuvers are learned from annotated zones in the window that ends at SyncF, and lane keeping "
    "from estimated zones in windows side by side. Testing uses estimated zones only."
)


def trials_of(request: Request, drives: Sequence[StudyDrive]) -> list[Trial]:
    """Prepare a study's drives for the paper's maneuver model."""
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
    """The trials' drives, with left and right as they were in the vehicle."""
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


def evaluate_maneuver(request: Request) -> Findings:
    """Score maneuver forecasts on a study: a given model's, or ours with each driver held out.

    The model of Martin et al. (2018) is scored beside them, or alone if `request.paper` is set.
    """
    given = None if request.model is None else load_maneuver_model(request.model_file)
    drives = maneuver_drives(request.study, warn=request.warn)
    learned = _labels(request, drives, given)
    labels, trials = tuple(map(namer(drives), learned)), trials_of(request, drives)
    sampling = _sampling(request, labels, windower_of(request.study, drives))
    method = request.as_it_is(given.card) if given else _HELD_OUT
    findings = Findings(
        {
            "method": _PAPER if request.paper else f"{method} {_OURS}",
            "drivers": sorted({drive.driver for drive in drives}),
            "labels": labels,
            "offsets_s": sampling.offsets_s.round(3).tolist(),
            "scanpaths": paper.scanpaths(as_driven(trials, drives), labels),
        }
    )
    sources = [trial.drive for trial in trials] if request.paper else drives
    windowed = [run_windower(drive, sampling.windower) for drive in sources]
    models = _paper_figures(findings, request, trials, windowed, sampling, given)
    forecasts = {}
    try:
        if given:
            forecasts = given_forecasts(windowed, given)
        elif not request.paper:
            forecasts = held_out_forecasts(windowed, learned)
    except Lacking as lack:
        if models:  # otherwise the report gives the reason in place of the figures
            request.warn(str(lack))
    for descriptor in list(models)[: None if request.paper else 1]:
        best_fits = [(models[descriptor][drive.driver].forecast(drive), 1.0) for drive in windowed]
        forecasts[f"The paper's model, {descriptor}"] = best_fits
    if not forecasts:
        findings.lacks["alarms"] = findings.lacks["descriptors"]
    else:
        runs = {
            name: [
                Driven(t.recording, t.drive.driver, f._replace(events=t.drive.events), threshold)
                for t, (f, threshold) in zip(trials, own, strict=True)
            ]
            for name, own in forecasts.items()
        }
        _add_alarms(findings, request, runs, labels)
    return findings


def _labels(
    request: Request, drives: Sequence[StudyDrive], given: ManeuverModel | None
) -> tuple[str, ...]:
    """The labels to score, as the drives name them, in the order of the model's scores."""
    if given is None:
        return _learnable(request, drives)
    if request.labels:
        raise InputError("--label picks what to learn; a given model is scored on all its labels")
    if given.drive_side != "left":
        raise InputError(f"{request.model}: not stored for left-hand drive, as `train` stores one")
    labels = given.labels
    present, name = {event.label for drive in drives for event in drive.events}, namer(drives)
    if not present & set(labels):
        known = ", ".join(map(name, labels[1:]))
        raise InputError(f"{request.study.path}: it has none of the model's maneuvers: {known}")
    if others := sorted(map(name, present - set(labels))):
        request.warn(
            f"the model does not know these, so alarms there are false: {', '.join(others)}"
        )
    return labels


def _learnable(request: Request, drives: Sequence[StudyDrive]) -> tuple[str, ...]:
    shown = Counter(label for label, _ in {(e.label, d.driver) for d in drives for e in d.events})
    lane_changes = LANE_CHANGES[1:] if request.paper and shown.keys() >= {*LANE_CHANGES[1:]} else ()
    labels = maneuver_labels(drives, request.labels or lane_changes, request.warn)
    lone = [label for label in labels[1:] if shown[label] < 2]
    if not lone or len(lone) == len(labels[1:]):  # if none can be scored, each figure says why
        return labels
    request.warn(f"not scored, as only one driver shows it: {', '.join(map(namer(drives), lone))}")
    return tuple(label for label in labels if label not in lone)


def _sampling(request: Request, labels: Sequence[str], windower: WindowerParameters) -> Sampling:
    steps = 30 if request.paper else 10
    offsets = np.arange(-_AROUND_S * steps, _AROUND_S * steps + 1) / steps
    if request.paper:
        return Sampling(
            labels, windower.model_copy(update=_PAPER_WINDOWER), offsets, 0, KEEPING_STEP_S
        )
    return Sampling(labels, windower, offsets, -JUDGED_AT_S, max(windower.window_s, KEEPING_STEP_S))


def _paper_figures(
    findings: Findings,
    request: Request,
    trials: Sequence[Trial],
    windowed: Sequence[WindowedDrive],
    sampling: Sampling,
    given: ManeuverModel | None,
) -> paper.Models:
    """Add the paper's figures to `findings`. Return its models, if the study can train them."""
    samples, models = list(map(sampling.sample, trials, windowed)), {}
    taught = np.concatenate([sample.taught for sample in samples])
    if request.paper and (untaught := np.isnan(taught).any(axis=1).sum()):
        request.warn(
            f"{untaught} of {len(taught)} maneuvers are not learned from: the paper's protocol "
            "takes zone labels over the 5 s before SyncF, and too little of that time has a zone"
        )
    try:
        models = dict(paper.fit_descriptors(samples, sampling.labels, request.paper))
    except Lacking as lack:
        findings.lacks |= dict.fromkeys(("descriptors", "sweep"), str(lack))
    else:
        findings.attempt("descriptors", paper.descriptor_figures, samples, models, sampling)
        lengths = _sweep_lengths(request, trials, sampling)
        findings.attempt("sweep", paper.sweep, trials, sampling, lengths, request.paper)
        findings.tables[WINDOWS] = paper.window_table(samples, models, sampling)
    if given:
        own = Fitted(sampling.labels, Features(given.fitness_features), given.behaviours)
        by_driver = {sample.driver: own for sample in samples}
        findings.attempt("fitness", paper.fitness_figures, samples, by_driver)
    elif models:
        findings.attempt("fitness", paper.fitness_figures, samples, models["accumulation"])
    else:
        findings.lacks["fitness"] = findings.lacks["descriptors"]
    return models


def _sweep_lengths(request: Request, trials: Sequence[Trial], sampling: Sampling) -> list[float]:
    wanted = sorted({*(request.windows or SWEEP_S), sampling.windower.window_s})
    lengths = [length for length in wanted if paper.can_sweep(trials, sampling, length)]
    if too_long := [length for length in wanted if length not in lengths]:
        request.warn(f"the sweep stops short of {too_long[0]:g} s: lane keeping is never that long")
    return lengths


def _add_alarms(
    findings: Findings,
    request: Request,
    runs: Mapping[str, Sequence[Driven]],
    labels: Sequence[str],
) -> None:
    first = next(iter(runs.values()))
    findings.figures["alarms"] = {name: alarm_figures(own, labels) for name, own in runs.items()}
    findings.tables[PREDICTIONS] = forecast_table(first, labels)
    findings.tables[MANEUVERS] = lead_table(runs, labels)
    if (share := forecast_share(first)) < _LEAST_FORECAST:
        request.warn(
            f"gaze was known well enough to forecast for only {share:.0%} of the time; the rest "
            "can neither recall a maneuver nor alarm falsely"
        )
