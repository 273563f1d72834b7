"""Train the eye network. Needs PyTorch and OpenVINO, and runs on the CPU.

docs/models.md lists what DATA must hold.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import EyeState
from gaze_dynamics.io.models.face import write_eye_model
from gaze_dynamics.vision.face.parameters import EyeModel
from training.eyes.examples import Source, make_examples
from training.eyes.fitting import fit
from training.eyes.photographs import study_photographs
from training.eyes.renders import rendered_eyes, study_renders
from training.eyes.sources import Eyes, clutter, infrared_eyes, photographed_eyes

RENDERS = 14_000
CARD = {
    "data": "FairFace's training faces, labelled by the face mesh, openpilot 0.8.9's driver model "
    "and Intel's gaze-estimation-adas-0002; MRL Eye; synthetic heads rendered from ICT-FaceKit.",
    "credit": "FairFace: Karkkainen and Joo, WACV 2021, CC BY 4.0. MRL Eye: Radovan Fusek, VSB - "
    "Technical University of Ostrava; it states no terms. ICT-FaceKit: USC Institute for Creative "
    "Technologies, MIT. Teachers: comma.ai, MIT; Intel, Apache-2.0.",
    "method": "A convolutional network reads a grey view of one eye: open, closed or hidden, the "
    "gap between the lids, and the gaze with its expected error.",
    "limits": "No picture from a car was used. Figures are in docs/accuracy.md.",
}


def mixture(photographed: Eyes, rendered: Eyes, infrared: Eyes) -> list[Source]:
    open_eyes = photographed.where(photographed.state == EyeState.OPEN)
    wide = open_eyes.where((open_eyes.gap > 0.17) & (abs(open_eyes.head[:, 0]) < np.radians(45)))
    return [
        Source(open_eyes, 0.22, gaze_weight=0.6),
        Source(open_eyes.where(open_eyes.gap < 0.19), 0.04, gaze_weight=0.3),
        Source(photographed.where(photographed.state == EyeState.CLOSED), 0.06),
        Source(photographed.where(photographed.state == EyeState.UNKNOWN), 0.05),
        Source(wide, 0.15, lid=(1, 1)),
        Source(wide, 0.04, lid=(0.15, 0.6)),
        Source(rendered, 0.24, gaze_weight=1.0),
        Source(infrared, 0.2),
    ]


def kept(path: Path, study: Callable[[], dict[str, NDArray]]) -> dict[str, NDArray]:
    if not path.exists():
        np.savez(path, **study())
    return dict(np.load(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("out", type=Path, help="the model file to write")
    parser.add_argument("--cache", type=Path, default=Path("out/eyes"), help="for labelled patches")
    parser.add_argument("--examples", type=int, default=1_600_000, help="each takes 1.3 kB")
    parser.add_argument("--steps", type=int, default=100_000)
    arguments = parser.parse_args()
    data, cache = arguments.data, arguments.cache
    cache.mkdir(parents=True, exist_ok=True)

    faces = data / "fairface/fair_face/train"
    photographs = kept(
        cache / "photographs.npz", lambda: study_photographs(faces, data / "teachers")
    )
    renders = kept(cache / "renders.npz", lambda: study_renders(data / "ict_facekit", RENDERS))
    sources = mixture(
        photographed_eyes(photographs), rendered_eyes(renders), infrared_eyes(data / "mrl_eye")
    )
    net = fit(make_examples(sources, clutter(faces), arguments.examples), arguments.steps)
    command = f"training.eyes --examples {arguments.examples} --steps {arguments.steps}"
    write_eye_model(arguments.out, EyeModel(dict(net.arrays()), CARD | {"command": command}))


if __name__ == "__main__":
    main()
