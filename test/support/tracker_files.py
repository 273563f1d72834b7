"""Reading a gaze file whole, for the importers' tests."""

import gzip

import numpy as np

from gaze_dynamics.io.trackers.open import format_of, is_gaze_file, read_gaze


class Read:
    """Every field of the file's blocks end to end; angles in radians are given in degrees."""

    def __init__(self, path, columns=None):
        assert is_gaze_file(path, columns)
        self.warnings = []
        self.blocks = list(read_gaze(path, columns, self.warnings.append))
        self.format = format_of(path, columns)
        self.unit = self.blocks[0].unit.label
        self.stamps = np.concatenate([block.stamps() for block in self.blocks]).tolist()
        azimuth, elevation, self.opening, self.confidence = (
            np.concatenate([getattr(block, name) for block in self.blocks])
            for name in ("azimuth", "elevation", "eye_opening", "confidence")
        )
        scale = np.degrees(1) if self.unit == "radian" else 1
        self.gaze = scale * np.column_stack((azimuth, elevation))
        self.seen = np.isfinite(azimuth)

    def has_gaze(self, *points):
        """Each point is (left, up), or None for a sample without gaze."""
        expected = [point or (np.nan, np.nan) for point in points]
        np.testing.assert_allclose(self.gaze, expected, atol=1e-6)
        return True

    def warned(self, ending):
        return any(warning.endswith(ending) for warning in self.warnings)


def write(path, content):
    content = content if isinstance(content, bytes) else content.encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path
