"""Where the driver looks."""

from dataclasses import dataclass, replace
from math import nan

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Choice, Floats, Record, Trait, floats
from gaze_dynamics.core.records.body import Hand, Posture
from gaze_dynamics.core.stamps import SECOND


class Zone(Choice):
    """Left and right are the vehicle's. Per-zone arrays are indexed by these values."""

    UNKNOWN = 0
    FRONT = 1
    LEFT = 2
    RIGHT = 3
    REARVIEW = 4
    SPEEDOMETER = 5
    CENTER_STACK = 6
    LEFT_SHOULDER = 7
    RIGHT_WINDSHIELD = 8
    EYES_CLOSED = 9
    RIGHT_SHOULDER = 10
    LEFT_WINDSHIELD = 11
    LAP = 12
    OTHER = 13

    @property
    def mirrored(self) -> "Zone":
        """The same zone in a car with the other drive side."""
        if "LEFT" in self.name:
            return Zone[self.name.replace("LEFT", "RIGHT")]
        return Zone[self.name.replace("RIGHT", "LEFT")]


ROAD_ZONES = frozenset({Zone.FRONT, Zone.LEFT_WINDSHIELD, Zone.RIGHT_WINDSHIELD})
# Row `zone` holds the one-hot probabilities of that zone. Records share these rows.
CERTAIN = np.eye(len(Zone), dtype=np.float32)
CERTAIN.flags.writeable = False


class GazeBasis(Choice):
    """Whether a zone was judged from the head alone, or from the head and the eyes."""

    UNKNOWN = 0
    HEAD = 1
    EYES = 2  # head and eyes; a zone log counts as this


class FrontStatus(Choice):
    """How far Front, the direction of a look at the road, can be trusted.

    A provisional Front is not yet known to be the road. A disputed one came from a mount or a
    file, but the driver usually looks elsewhere.
    """

    UNKNOWN = 0
    PROVISIONAL = 1
    CONFIRMED = 2
    DISPUTED = 3


class ZoneReason(Choice):
    """Why the zone has its value, and in particular why it is unknown."""

    UNKNOWN = 0
    OBSERVED = 1
    NO_INPUT = 2
    NO_FACE = 3
    LEARNING_FRONT = 4
    EYES_LOWERED = 5  # a look down or a closure: see `Face.eyes_lowered`
    FROZEN = 6  # the camera repeats itself


@dataclass(slots=True, kw_only=True, eq=False)
class GazeZone(Record):
    """Where the driver looks at one moment.

    Angles are in radians. `probabilities` has one value for each `Zone`, indexed by its number.
    """

    zone: Zone = Zone.UNKNOWN
    reason: ZoneReason = ZoneReason.UNKNOWN
    basis: GazeBasis = GazeBasis.UNKNOWN
    probabilities: Floats = floats(len(Zone))
    azimuth: float = nan  # from Front, positive to the left
    elevation: float = nan  # from Front, positive up
    front: FrontStatus = FrontStatus.UNKNOWN
    calibration_progress: float = 0.0  # 0 to 1; 1 only once Front is confirmed
    # The rest is as in `Face`. A zone without `since_life` counts as alive.
    eye_opening: float = nan
    mouth_opening: float = nan
    since_life: float = nan
    occupant: int = 0
    # These two are from the latest `Body`, and unknown without one.
    hand: Hand = Hand.UNKNOWN
    posture: Posture = Posture.UNKNOWN

    @property
    def is_timeout(self) -> bool:
        return self.reason == ZoneReason.NO_INPUT


class GazeSource(Choice):
    UNKNOWN = 0
    CABIN = 1  # in the cabin frame; no `eye_opening` means that no eye was seen
    EYE_CAMERA = 2  # the pupil's place in a head-worn camera's image
    TRACKER = 3  # an eye tracker's own gaze; it may not tell a blink from a loss


class GazeUnit(Choice):
    UNKNOWN = 0  # any one linear unit for both axes, such as pixels
    RADIAN = 1


@dataclass(slots=True, kw_only=True, eq=False)
class GazeSample(Record):
    """A block of gaze samples; the arrays have one length. `stamp` is the last one's time."""

    traits = Trait.BUSY

    source: GazeSource = GazeSource.UNKNOWN
    unit: GazeUnit = GazeUnit.UNKNOWN
    offsets: Floats = floats(-1)  # seconds from `stamp`, so never positive; float64 in long blocks
    azimuth: Floats = floats(-1)  # positive to the driver's left; NaN unless the eyes are open
    elevation: Floats = floats(-1)  # positive up
    eye_opening: Floats = floats(-1)  # 0 shut, 1 as usual
    confidence: Floats = floats(-1)  # the tracker's own, 0 to 1

    def stamps(self) -> NDArray[np.int64]:
        """Return each sample's stamp in nanoseconds."""
        offsets: NDArray[np.int64] = np.rint(self.offsets.astype(float) * SECOND).astype(np.int64)
        return self.stamp + offsets

    def pick(self, index: slice | NDArray[np.intp]) -> "GazeSample":
        """Return a block of the samples at `index`, which must select at least one."""
        offsets = np.rint(self.offsets[index].astype(float) * SECOND)
        return replace(
            self,
            stamp=self.stamp + int(offsets[-1]),
            offsets=(offsets - offsets[-1]) / SECOND,
            azimuth=self.azimuth[index],
            elevation=self.elevation[index],
            eye_opening=self.eye_opening[index],
            confidence=self.confidence[index],
        )
