"""The panels of report.html, a file for each."""

from pkgutil import iter_modules

from gaze_dynamics.report.panel import Panel
from gaze_dynamics.report.panels.cameras import CamerasPanel
from gaze_dynamics.report.panels.eye_events import EyeEventsPanel
from gaze_dynamics.report.panels.forecast import ForecastPanel
from gaze_dynamics.report.panels.glances import GlancesPanel
from gaze_dynamics.report.panels.pupil import PupilPanel
from gaze_dynamics.report.panels.state import StatePanel
from gaze_dynamics.report.panels.takeovers import TakeoversPanel
from gaze_dynamics.report.panels.task import TaskPanel
from gaze_dynamics.report.panels.zones import ZonesPanel

# In the order of the page.
PANELS: tuple[type[Panel], ...] = (
    StatePanel,
    TakeoversPanel,
    ZonesPanel,
    ForecastPanel,
    GlancesPanel,
    TaskPanel,
    EyeEventsPanel,
    PupilPanel,
    CamerasPanel,
)

_MODULES = {module.name for module in iter_modules(__path__, f"{__name__}.")}
if _unlisted := _MODULES - {panel.__module__ for panel in PANELS}:
    raise ImportError(f"{', '.join(sorted(_unlisted))}: list its panel in {__file__}")
