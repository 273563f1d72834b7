"""How often each cabin camera saw the driver and their eyes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from gaze_dynamics.core.records import (
    EyeState,
    Face,
    Tracking,
)
from gaze_dynamics.core.records.base import Choice
from gaze_dynamics.report.panel import Figure, Panel, shares_of
from gaze_dynamics.report.templates import percent

_TEMPLATE = """
{% if summary.cameras %}
<section>
  <h2>Cameras</h2>
  <table>
    <tr><th class="wide">Camera</th>{% for heading in ("Frames", "Driver found", "Eyes open", "Eyes closed", "Eyes unknown") %}<th class="number">{{ heading }}</th>{% endfor %}</tr>
    {% for name, camera in summary.cameras.items() %}
    <tr>
      <td class="wide">{{ name }}</td>
      <td class="number">{{ camera.frames }}</td>
      <td class="number">{{ camera.found_share|percent }}</td>
      {% for state in ("open", "closed", "unknown") %}<td class="number">{{ camera.eye_shares[state]|percent }}</td>{% endfor %}
    </tr>
    {% endfor %}
  </table>
</section>
{% endif %}
"""


class CamerasPanel(Panel):
    template = _TEMPLATE

    def start(self) -> None:
        self.takes = {Face: self._add}
        self._eyes: dict[str, Counter[Choice]] = defaultdict(Counter)
        self._found: Counter[str] = Counter()

    def _add(self, face: Face) -> None:
        self._eyes[face.camera][face.eyes] += 1
        self._found[face.camera] += face.tracking != Tracking.UNKNOWN

    def summary(self) -> dict[str, Any]:
        return {
            "cameras": {
                camera: {
                    "frames": eyes.total(),
                    "found_share": round(self._found[camera] / eyes.total(), 4),
                    "eye_shares": shares_of(eyes, EyeState),
                }
                for camera, eyes in self._eyes.items()
            },
        }

    def figures(self, summary: Mapping[str, Any]) -> Iterator[Figure]:
        for name, camera in summary["cameras"].items():
            by = f" by {name}" if len(self._eyes) > 1 else ""
            yield f"Driver found{by}", percent(camera["found_share"])
