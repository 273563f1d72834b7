"""A module for each stage, which declares its settings, topics, loader, tables and docs page."""

from pkgutil import iter_modules

from gaze_dynamics.core import records
from gaze_dynamics.pipeline.declaration import Declaration
from gaze_dynamics.pipeline.stages import (
    body,
    driver_state,
    eye_events,
    face,
    lane,
    maneuver_predictor,
    perspective_selector,
    pupil,
    surroundings,
    task_classifier,
    vehicle,
    windower,
    zone_classifier,
)

# Each comes after the stages that feed it.
_MODULES = (
    vehicle,
    surroundings,
    lane,
    face,
    body,
    perspective_selector,
    zone_classifier,
    windower,
    maneuver_predictor,
    pupil,
    eye_events,
    task_classifier,
    driver_state,
)
STAGES: dict[str, Declaration] = {module.STAGE.name: module.STAGE for module in _MODULES}
TABLES = {table.record: table for stage in STAGES.values() for table in stage.tables}
ARCHIVES = [archive for stage in STAGES.values() for archive in stage.archives]

if _unlisted := STAGES.keys() ^ {module.name for module in iter_modules(__path__)}:
    raise ImportError(
        f"{', '.join(sorted(_unlisted))}: list each stage in {__file__}, and name it as its module"
    )
for _record in TABLES:
    if not hasattr(records, _record.__name__):  # bags and messages find a record by its name there
        raise ImportError(f"{_record.__name__}: export it from {records.__file__}")
