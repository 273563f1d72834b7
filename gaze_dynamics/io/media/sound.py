"""Makes the alerts' tones, and plays them with the system's own player.

The player is another process, so a sound driver that crashes or hangs cannot harm the monitor.
"""

import shutil
import subprocess
import wave
from collections.abc import Sequence
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.state.sounding import Signal

Samples = NDArray[np.int16]

RATE_HZ = 48_000
PLAYERS = "pw-play", "paplay", "aplay", "afplay"  # of PipeWire, PulseAudio, ALSA and macOS
SILENCE: Samples = np.zeros(RATE_HZ // 20, np.int16)
_FADE_S = 0.008  # a tone that starts or stops at once clicks
_PATIENCE_S = 2.0  # beyond the sound's own length


class _Pattern(NamedTuple):
    pitches_hz: Sequence[float]
    beep_s: float
    rest_s: float
    loudness: float  # of full scale


# A graver alert is higher, louder and faster. Only the fault falls in pitch.
_PATTERNS = {
    Signal.FAULT: _Pattern((660, 520, 390), 0.18, 0.02, 0.5),
    Signal.NOTICE: _Pattern((660, 880), 0.18, 0.04, 0.35),
    Signal.WARNING: _Pattern((1200,) * 3, 0.11, 0.06, 0.65),
    Signal.EMERGENCY: _Pattern((1600, 2000) * 3, 0.07, 0.03, 0.95),
}


def tones(signal: Signal) -> Samples:
    pitches_hz, beep_s, rest_s, loudness = _PATTERNS[signal]
    t = np.arange(round((beep_s + rest_s) * RATE_HZ)) / RATE_HZ
    envelope = np.clip(np.minimum(t, beep_s - t) / _FADE_S, 0, 1)
    beeps = envelope * np.sin(2 * np.pi * np.outer(pitches_hz, t))
    samples: Samples = (loudness * np.iinfo(np.int16).max * beeps.ravel()).astype(np.int16)
    return samples


class Speaker:
    """Plays through the first of the installed players that works."""

    def __init__(self) -> None:
        self.player = ""  # the one that worked last

    def play(self, samples: Samples) -> None:
        """Return when the sound has ended, or raise an `InputError` that says why there is none."""
        installed = sorted(filter(shutil.which, PLAYERS), key=lambda name: name != self.player)
        if not installed:
            raise InputError(
                f"no sound: none of {', '.join(PLAYERS)} is installed; aplay is in alsa-utils"
            )
        failures = []
        with NamedTemporaryFile(prefix="gaze_dynamics_", suffix=".wav") as file:
            with wave.open(file, "wb") as sound:
                sound.setparams((1, samples.itemsize, RATE_HZ, len(samples), "NONE", ""))
                sound.writeframes(samples.tobytes())
            file.flush()
            for player in installed:
                failure = _run(player, file.name, len(samples) / RATE_HZ + _PATIENCE_S)
                if not failure:
                    self.player = player
                    return
                failures.append(f"{player}: {failure}")
        raise InputError(f"no sound: no audio device works ({'; '.join(failures)})")


def _run(player: str, path: str, timeout_s: float) -> str:
    """Return what went wrong, or nothing."""
    try:
        done = subprocess.run(
            [player, path],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout_s,
            start_new_session=True,  # or Ctrl-C would reach it, and look like a broken device
        )
    except subprocess.TimeoutExpired:
        return "it hangs"
    except OSError as error:
        return str(error)
    last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return (last_line or f"it ended with status {done.returncode}") if done.returncode else ""
