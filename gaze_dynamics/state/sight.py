"""How well the driver is seen: no driver, degraded sensing, and enough evidence to be ready."""

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sensing import MISSING, NO_FACE, Sample


class Sight:
    """Both balances run down as well as up, so that glimpses of the eyes hide no poor view."""

    def __init__(self, parameters: StateParameters) -> None:
        self._settle = nanoseconds(parameters.settle_s)
        # The surplus pays for a brief loss, after which the driver need not settle again.
        self._most_trust = self._settle + 2 * nanoseconds(parameters.bridge_s)
        self._degraded = nanoseconds(parameters.degraded_s)
        self._no_driver = nanoseconds(parameters.no_driver_s)
        self._trust = self._poor = self._faceless = self._on_road = 0
        self.eyes_hidden = 0  # for how long, without a break
        self.seen_for = 0  # in all
        self.unopened = 0  # since they were last seen open
        self.settled = self.degraded = self.no_driver = False
        self.road_seen = False  # the driver has watched the road for as long as it takes to settle

    def advance(self, sample: Sample, elapsed: int) -> None:
        if not sample.loss:
            self.seen_for += elapsed
        if sample.road and not self.road_seen:
            self._on_road += elapsed
            self.road_seen = self._on_road >= self._settle
        self.unopened = 0 if sample.eyes and not sample.shut else self.unopened + elapsed
        if sample.eyes:
            self.eyes_hidden = 0
            if self._trust == self._most_trust and not self._poor:
                return
            self._trust = min(self._trust + elapsed, self._most_trust)
            self._poor = max(self._poor - elapsed, 0)
        elif not sample.lowered:  # which is no fault of the view
            self.eyes_hidden += elapsed
            self._trust = max(self._trust - 2 * elapsed, 0)
            if sample is not MISSING:
                self._poor = min(self._poor + elapsed, self._degraded)
        self._faceless = self._faceless + elapsed if sample is NO_FACE else 0
        self.no_driver = self._faceless >= self._no_driver
        self.settled = self._trust >= self._settle
        self.degraded = self._poor == self._degraded or (self.degraded and not self.settled)
