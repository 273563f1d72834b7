"""The surroundings stage: gaps, closing speeds and occupancy from sweeps or tracked objects."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np

from gaze_dynamics.context.surroundings.bend import Bend, across
from gaze_dynamics.context.surroundings.frames import FrameTree, UnrelatedFrames, turned
from gaze_dynamics.context.surroundings.objects import Coverage, Outlines
from gaze_dynamics.context.surroundings.occupancy import Course, Lanes, Scene, blind_spot
from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.sectors import LEFT, RIGHT, Reading, Sectors
from gaze_dynamics.context.surroundings.sweeps import SweepReader
from gaze_dynamics.context.surroundings.tracks import ClosingSpeed, Track, Tracks
from gaze_dynamics.core.records import (
    Cloud,
    Objects,
    Sector,
    Surroundings,
    SurroundingsReason,
    Transforms,
)
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import TICK, Order, StampOrder, seconds

# An obstacle this near a sector's start extends beyond the sector, so its gap there is constant and
# gives no closing speed.
_CUT_OFF_M = 0.25


class SurroundingsStage(Stage):
    """Gives one Surroundings for each sweep or list of objects, unless its stamp is late."""

    def __init__(self, parameters: SurroundingsParameters) -> None:
        self._parameters = parameters
        self._mount = parameters.mount()
        self._frames = FrameTree(parameters.pose_timeout_s)
        self._sectors = Sectors(parameters)
        self._sweeps = SweepReader(parameters, self._sectors)
        self._coverage = Coverage(parameters, self._sectors)
        self._tracks = Tracks(parameters, self._sectors)
        self._lanes = Lanes(parameters, self._sectors)
        self._course = Course(parameters)
        self._followed: list[Track] = []
        self._order = StampOrder()
        self._calibration = "none" if self._mount is None else "settings"
        self._problem = ""
        self._closing = [
            ClosingSpeed(parameters.closing_window_s, parameters.timeout_s) for _ in Sector
        ]

    def step(self, record: Cloud | Objects | Transforms) -> Sequence[Surroundings]:
        if isinstance(record, Transforms):
            self._frames.add(record)
            return ()
        if self._order.check(record.stamp) is Order.LATE:
            return ()
        try:
            if isinstance(record, Cloud):
                return (self._from_cloud(record),)
            return (self._from_objects(record),)
        except UnrelatedFrames as error:
            unmounted = isinstance(record, Cloud) and self._mount is None
            advice = "; publish it on /tf_static or set mount_z_m" * unmounted
            return (self._unknown(record, SurroundingsReason.NO_TRANSFORM, f"{error}{advice}"),)

    def status(self) -> Mapping[str, object]:
        return {"calibration": self._calibration, "problem": self._problem or "none"}

    def problems(self) -> list[str]:
        return [f"the surroundings are unknown: {self._problem}"] if self._problem else []

    def _from_cloud(self, cloud: Cloud) -> Surroundings:
        sweep = self._sweeps.read(cloud, self._lidar_pose(cloud), self._bend().likeliest)
        if sweep is None:
            detail = "no road in the sweep: the LIDAR is blocked or its mount is wrong"
            return self._unknown(cloud, SurroundingsReason.NO_GROUND, detail)
        return self._observed(cloud.stamp, sweep, np.nan)

    def _from_objects(self, objects: Objects) -> Surroundings:
        pose = self._pose(objects)
        change = self._change(objects, pose)
        # The pose moves the world, so the vehicle's own speed and turn are its opposites.
        motion = change @ np.linalg.inv(pose)
        speed = -motion[0, 3]
        driven = Bend.driven(speed, -motion[1, 0])
        curvature = self._bend(driven).likeliest
        outlines = Outlines(objects.bodies, pose, self._parameters)
        reading = Reading(
            outlines.patches(self._sectors.borders, curvature),
            outlines.faces(self._sectors, change),
            self._coverage.views(objects.stamp, outlines.places(curvature)),
        )
        return self._observed(objects.stamp, reading, speed, driven)

    def _change(self, objects: Objects, pose: Floats) -> Floats:
        """Return the pose's change per second; NaN if the objects' frame moves with the vehicle."""
        frames = objects.frame_id, self._parameters.base_frame
        if objects.tf_stamp > TICK and self._frames.moves(*frames):
            with suppress(UnrelatedFrames):
                return (pose - self._frames.pose(*frames, objects.tf_stamp - TICK)) / seconds(TICK)
        return pose + np.nan

    def _bend(self, *others: Bend) -> Bend:
        return Bend.agreed([*(track.bend for track in self._followed), *others])

    def _lidar_pose(self, cloud: Cloud) -> Floats:
        if self._mount is None:
            return self._pose(cloud)
        if self._parameters.mount_yaw_deg:
            return self._mount
        return turned(self._mount, cloud, self._frames, self._parameters.base_frame)

    def _pose(self, record: Cloud | Objects) -> Floats:
        self._calibration = "none"
        pose = self._frames.pose(record.frame_id, self._parameters.base_frame, record.tf_stamp)
        self._calibration = "transforms"
        return pose

    def _unknown(
        self, record: Cloud | Objects, reason: SurroundingsReason, detail: str
    ) -> Surroundings:
        self._closing_speeds(record.stamp, np.full(len(Sector), np.nan))
        self._tracks, self._followed = Tracks(self._parameters, self._sectors), []
        self._problem = detail
        frame = self._parameters.base_frame
        return Surroundings(stamp=record.stamp, frame_id=frame, reason=reason, detail=detail)

    def _observed(self, stamp: int, reading: Reading, speed: float, *bends: Bend) -> Surroundings:
        self._problem = ""
        gaps, views = self._sectors.nearest(reading.patches), reading.views
        seen = views >= np.minimum(self._parameters.min_view_m, self._sectors.ends)
        gaps[np.isinf(gaps) & ~seen] = np.nan
        self._followed = self._tracks.update(stamp, reading.faces)
        speeds = self._closing_speeds(stamp, gaps)
        bend = self._bend(*bends)
        self._course.update(stamp, bend, self._followed, speed)
        scene = Scene(stamp, gaps, speeds, views, reading.dark, self._followed, bend, self._course)
        self._add_tracked_speeds(scene)
        return Surroundings(
            stamp=stamp,
            frame_id=self._parameters.base_frame,
            lead_gap=float(gaps[Sector.AHEAD]),
            lead_closing_speed=float(speeds[Sector.AHEAD]),
            left_lane=self._lanes.occupancy(LEFT, scene),
            right_lane=self._lanes.occupancy(RIGHT, scene),
            left_blind_spot=blind_spot(gaps[Sector.BLIND_SPOT_LEFT]),
            right_blind_spot=blind_spot(gaps[Sector.BLIND_SPOT_RIGHT]),
            gaps=gaps.astype(np.float32),
            closing_speeds=speeds.astype(np.float32),
            views=views.astype(np.float32),
            reason=SurroundingsReason.OBSERVED,
        )

    def _closing_speeds(self, stamp: int, gaps: Floats) -> Floats:
        followed = np.where(gaps > self._sectors.starts + _CUT_OFF_M, gaps, np.nan).tolist()
        pairs = zip(self._closing, followed, strict=True)
        return np.array([closing.update(stamp, gap) for closing, gap in pairs])

    def _add_tracked_speeds(self, scene: Scene) -> None:
        """Fill in missing closing speeds from tracks, as when an obstacle becomes the nearest."""
        for sector, (back, front, right, left) in self._sectors.areas.items():
            gap = scene.gaps[sector]
            if np.isfinite(scene.speeds[sector]) or not gap > self._sectors.starts[sector]:
                continue
            for track in scene.tracks:
                if back <= track.x <= front and abs(track.gap - gap) < _CUT_OFF_M:
                    edges = across(
                        track.x, np.array((track.right, track.left)), scene.bend.likeliest
                    )
                    if track.stamp == scene.stamp and edges[1] > right and edges[0] < left:
                        scene.speeds[sector] = np.fmax(scene.speeds[sector], track.closing)
