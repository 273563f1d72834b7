"""Our maneuver model's forecasts of a study's drives, and the mirror rule's beside them."""

from collections.abc import Sequence

from tqdm import tqdm

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.forecast.alarms import Forecast
from gaze_dynamics.dynamics.forecast.drives import WindowedDrive
from gaze_dynamics.dynamics.forecast.folds import forecast
from gaze_dynamics.dynamics.forecast.model import ManeuverModel
from gaze_dynamics.dynamics.forecast.sides import side_of
from gaze_dynamics.dynamics.training import fit_models, scorer_of, thresholds_of
from gaze_dynamics.evaluation.maneuver import BUDGETS, leave_one_out, mirror_rule
from gaze_dynamics.jobs.evaluate.findings import Lacking, require_drivers

Forecasts = dict[str, Sequence[tuple[Forecast, Floats | float]]]  # by model; with thresholds


def given_forecasts(drives: Sequence[WindowedDrive], model: ManeuverModel) -> Forecasts:
    own = [_forecast(drive, model) for drive in drives]
    return {"This model": own, **_mirror_rule(drives, model.labels)}


def held_out_forecasts(drives: Sequence[WindowedDrive], labels: Sequence[str]) -> Forecasts:
    require_drivers([drive.driver for drive in drives])
    models, folds = {}, list(leave_one_out(drives))
    for driver, others, _ in tqdm(folds, "leaving out", disable=None, leave=False, unit=" drivers"):
        try:
            models[driver] = fit_models(others, labels, "accumulation", BUDGETS)
        except InputError as error:
            raise Lacking(f"Our model cannot be trained without {driver}: {error}.") from None
    found: Forecasts = {
        f"Ours, set for {budget:g} an hour": [_forecast(d, models[d.driver][index]) for d in drives]
        for index, budget in enumerate(BUDGETS)
    }
    return found | _mirror_rule(drives, labels)


def _forecast(drive: WindowedDrive, model: ManeuverModel) -> tuple[Forecast, Floats | float]:
    return forecast(drive, scorer_of(model)), thresholds_of(model, drive)


def _mirror_rule(drives: Sequence[WindowedDrive], labels: Sequence[str]) -> Forecasts:
    """It can name only one maneuver to each side."""
    sides = [side_of(label) for label in labels[1:]]
    if not all(sides) or len(set(sides)) < len(sides):
        return {}
    return {"Any mirror glance": [(forecast(drive, mirror_rule(labels)), 1.0) for drive in drives]}
