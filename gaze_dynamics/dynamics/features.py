"""A model's named inputs, picked from GazeDynamics.

A name is a quantity and the zones pooled in it: `duration:left+left_shoulder`. Stored models hold
these names, so a name never changes its meaning; new quantities get new names.
"""

from collections.abc import Sequence

import numpy as np

from gaze_dynamics.core.records import GazeDynamics, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.dynamics import TIME_CONSTANTS

RECENT = tuple(f"recent_{constant:g}s" for constant in TIME_CONSTANTS)
LONG_AGO_S = 30.0  # `since_seen` stops here, and starts here for a zone never seen
# In the order of `flatten`, each with the way that zones are pooled in it.
_QUANTITIES: dict[str, np.ufunc] = {
    "accumulation": np.add,
    "frequency": np.add,
    "duration": np.maximum,
    **dict.fromkeys(RECENT, np.add),
    "since_seen": np.minimum,
}
_ZONES = {zone.label: zone for zone in Zone}


def feature_name(quantity: str, zones: Sequence[Zone]) -> str:
    return f"{quantity}:{'+'.join(zone.label for zone in zones)}"


def flatten(dynamics: GazeDynamics) -> Floats:
    """Every quantity for every zone, in one vector."""
    return np.concatenate(
        (
            dynamics.accumulation,
            dynamics.frequency,
            dynamics.duration,
            dynamics.recent.ravel(),
            np.fmin(dynamics.since_seen, LONG_AGO_S),
        )
    )


def eyes_ahead() -> Floats:
    """What `flatten` gives for a driver who has long looked nowhere but at the road."""
    front = np.eye(len(Zone))[Zone.FRONT]
    dynamics = GazeDynamics(
        stamp=0,
        accumulation=front,
        frequency=0 * front,
        duration=LONG_AGO_S * front,
        recent=np.tile(front, (len(RECENT), 1)),
        since_seen=LONG_AGO_S * (1 - front),
    )
    return flatten(dynamics)


def known_share(dynamics: GazeDynamics) -> float:
    """How much of the window shows where the driver looked."""
    shares = dynamics.accumulation.tolist()
    return float(dynamics.coverage * (1 - shares[Zone.UNKNOWN] - shares[Zone.EYES_CLOSED]))


class Features:
    """Computes named features from flattened dynamics; `mirrored` swaps left and right zones."""

    def __init__(self, names: Sequence[str], mirrored: bool = False) -> None:
        parsed = [_parse(name, mirrored) for name in names]
        self._ways = ways = list(dict.fromkeys(way for way, _ in parsed))
        self._sources = np.array([source for _, sources in parsed for source in sources])
        self._starts = np.cumsum([0] + [len(sources) for _, sources in parsed[:-1]])
        self._wanted = np.array(
            [ways.index(way) * len(names) + column for column, (way, _) in enumerate(parsed)]
        )

    def __call__(self, flat: Floats) -> Floats:
        """For one vector from `flatten`, or a matrix of them."""
        values = flat.take(self._sources, axis=-1)
        # Pooling everything in each way and then choosing is quicker than sorting it out first.
        pooled = [way.reduceat(values, self._starts, axis=-1) for way in self._ways]
        return np.concatenate(pooled, axis=-1).take(self._wanted, axis=-1)


def _parse(name: str, mirrored: bool) -> tuple[np.ufunc, list[int]]:
    quantity, _, pool = name.partition(":")
    labels = pool.split("+")
    if quantity not in _QUANTITIES or not set(labels) <= set(_ZONES):
        raise ValueError(f"this release does not know the feature {name!r}")
    row = list(_QUANTITIES).index(quantity) * len(Zone)
    zones = [_ZONES[label].mirrored if mirrored else _ZONES[label] for label in labels]
    return _QUANTITIES[quantity], [row + zone for zone in zones]
