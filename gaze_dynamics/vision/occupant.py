"""What is known of whoever is in the driver's seat: how they look, and that they are alive."""

import numpy as np

from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.face.occupant import Patch, Scene
from gaze_dynamics.vision.face.seat import Place
from gaze_dynamics.vision.liveness import Watch, Watches

_FIRST_LOOKS, _LATER_LOOKS = SECOND // 10, SECOND // 2  # until a face has stirred, and after
_SCENE_INTERVAL = 2 * SECOND
_RESEMBLES, _IN_PLACE = 0.7, 0.2  # a likeness, and face sizes
_BLANK = 0.2  # of the face's own contrast
# How long a face may show no change at all.
_BESIDE_THE_LIVING, _FROM_THE_START, _AFTER_LIFE = 2 * SECOND, 10 * SECOND, 60 * SECOND


class Occupant:
    """Once the seat has held a living face, it admits only that face or another living one."""

    def __init__(self) -> None:
        self.has_lived = False  # any face that was followed
        self._wary = False  # a picture was followed
        self._watch: Watch | None = None
        self._others = Watches()
        self._scene: Scene | None = None
        self._scene_taken = self._scene_compared = self._frozen = 0
        self._place: Place | None = None

    def meet(self, pixels: Pixels, place: Place, stamp: int) -> None:
        """A track starts, on a face that was admitted."""
        self._watch = Watch(pixels, place, stamp)
        self._watch.stirred = self._others.release(place, stamp)
        self.has_lived |= self._watch.stirred

    def note(self, pixels: Pixels, place: Place, stamp: int) -> None:
        """The face was followed to this place."""
        watch, self._place = self._watch, place
        if watch is None:
            return
        if stamp - watch.looked >= (_LATER_LOOKS if watch.stirred else _FIRST_LOOKS):
            watch.look(pixels, place, stamp)
            self.has_lived |= watch.stirred
        if self._scene is None or stamp - self._scene_taken >= _SCENE_INTERVAL:
            before, self._scene, self._scene_taken = self._scene, Scene(pixels, place), stamp
            if before and np.array_equal(before.cells, self._scene.cells):
                self._frozen = stamp  # a frozen camera says nothing of the face

    def is_covered(self, pixels: Pixels, place: Place) -> bool:
        """Whether something blank is where the face was. Any oval can hold the landmarks."""
        face = self._watch.patch if self._watch else None
        return face is not None and Patch(pixels, place).contrast < _BLANK * face.contrast

    def seems_picture(self, stamp: int) -> bool:
        """Enough to prefer a living face."""
        watched = stamp - self._watch.begun if self._watch else 0
        return not self.has_lived and watched >= _BESIDE_THE_LIVING

    def is_motionless(self, stamp: int) -> bool:
        """Enough to prefer a better placed face, living or not."""
        return not self.has_lived and self._still_for(stamp) >= _BESIDE_THE_LIVING

    def is_picture(self, stamp: int) -> bool:
        """Enough to prefer no face at all."""
        stirred = self._watch is not None and self._watch.stirred
        still_for = min(self._still_for(stamp), stamp - self._frozen)
        return still_for > (_AFTER_LIFE if stirred else _FROM_THE_START)

    def dismiss(self) -> None:
        self._watch, self._wary = None, True

    def admits(self, pixels: Pixels, place: Place, stamp: int) -> bool:
        """Whether a face in the seat may take up a track that was lost."""
        if not (self.has_lived or self._wary):
            return True
        return self._was_only_covered(pixels, place) or self.shows_life(pixels, place, stamp)

    def shows_life(self, pixels: Pixels, place: Place, stamp: int) -> bool:
        """Look at another face than the one that is followed."""
        return self._others.look(pixels, place, stamp).alive

    def is_worth_watching(self, pixels: Pixels, place: Place, stamp: int) -> bool:
        """False for another face that has been a picture so far."""
        watch = self._others.look(pixels, place, stamp)
        return not self.has_lived or stamp - watch.still_since < _BESIDE_THE_LIVING

    def has_new_scene(self, pixels: Pixels, stamp: int) -> bool:
        """Whether the camera was moved since the face was last followed."""
        if self._scene is None or stamp - max(self._scene_compared, self._scene_taken) < SECOND:
            return False
        self._scene_compared = stamp
        return self._scene.is_other_than(Scene(pixels))

    def _was_only_covered(self, pixels: Pixels, place: Place) -> bool:
        """Whether this is the same face, just where it was lost."""
        if self._watch is None or self._place is None or not self._place.is_like(place, 0.75):
            return False
        match = self._watch.patch.find(pixels, self._place, _IN_PLACE)
        return match.likeness >= _RESEMBLES

    def _still_for(self, stamp: int) -> int:
        return stamp - self._watch.still_since if self._watch else 0
