"""Mock audio players, which are the only programs on the PATH."""

import shlex
import shutil
import wave

import numpy as np


class Players:
    def __init__(self, folder, monkeypatch):
        self._folder = folder / "players"
        self._folder.mkdir()
        self._tools = {name: shutil.which(name) for name in ("cp", "mv", "sleep")}
        monkeypatch.setenv("PATH", str(self._folder))

    def install(self, name, script):
        draft = self._folder / "draft"
        draft.write_text(f"#!/bin/sh\n{script.format(**self._tools)}\n")
        draft.chmod(0o755)
        draft.replace(self._folder / name)

    def install_working(self, name):
        """It keeps each sound that it is given."""
        kept = shlex.quote(str(self._folder)) + "/$$"
        self.install(name, f'{{cp}} "$1" {kept} && {{mv}} {kept} {kept}.wav')

    def played(self):
        sounds = []
        for path in sorted(self._folder.glob("*.wav"), key=lambda path: path.stat().st_mtime_ns):
            with wave.open(str(path)) as file:
                sounds.append(np.frombuffer(file.readframes(file.getnframes()), np.int16))
        return sounds
