import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.media import sound
from gaze_dynamics.io.media.sound import RATE_HZ, SILENCE, Speaker, tones
from gaze_dynamics.state.sounding import Signal
from support.speakers import Players


@pytest.fixture
def players(tmp_path, monkeypatch):
    return Players(tmp_path, monkeypatch)


def test_a_graver_alert_is_louder_and_higher_and_no_tone_clicks():
    sounds = [tones(Signal(level)).astype(float) for level in (1, 2, 3)]
    loudness = [samples.std() for samples in sounds]
    pitches = [np.abs(np.fft.rfft(samples, RATE_HZ)).argmax() for samples in sounds]
    assert (np.diff(loudness) > 0).all() and (np.diff(pitches) > 0).all()
    assert all(samples[0] == samples[-1] == 0 for samples in sounds)


def test_the_first_player_that_works_gets_the_tones(players):
    players.install("paplay", "exit 1")
    players.install_working("aplay")
    Speaker().play(tones(Signal.FAULT))
    np.testing.assert_array_equal(players.played(), [tones(Signal.FAULT)])


def test_without_a_player_or_a_device_the_error_says_so(players, monkeypatch):
    with pytest.raises(InputError, match="aplay is in alsa-utils"):
        Speaker().play(SILENCE)
    players.install("aplay", "echo 'no soundcards found' >&2; exit 1")
    with pytest.raises(InputError, match=r"no audio device works \(aplay: no soundcards found"):
        Speaker().play(SILENCE)
    players.install("aplay", "exec {sleep} 60")
    monkeypatch.setattr(sound, "_PATIENCE_S", 0.05)
    with pytest.raises(InputError, match="aplay: it hangs"):
        Speaker().play(SILENCE)
