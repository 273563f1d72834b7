"""ICT-FaceKit's meshes, in centimetres forward, left and up. Parsed once, then cached."""

import hashlib
import io
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy.sparse import coo_matrix, csr_matrix
from scipy.sparse.csgraph import connected_components, dijkstra

from gaze_dynamics.io.files import write_atomically
from training.heads.raster import lit_share, vertex_normals

SKIN, MOUTH, TEETH, RIM = range(4)
EXPRESSIONS = (
    *("eyeBlink", "eyeLookDown", "eyeLookUp", "eyeSquint", "eyeWide", "cheekSquint"),
    *("browDown", "browInnerUp", "browOuterUp", "mouthSmile", "jawOpen"),
    *("eyeLookIn_R", "eyeLookOut_R", "eyeLookIn_L", "eyeLookOut_L"),
)
_IDENTITY_MODES = 60
# Ranges of ICT's vertices. Only the front teeth are kept, and the eyeballs are our own.
_KEPT = np.r_[0:14062, 17730:18556, 19952:20746]
_MOUTH, _TEETH_FROM = slice(11248, 13294), 14062
_EYE_SOCKETS = (13678, 13294)
# From the inner corner to the outer, the person's right eye first: the upper lid, then the lower.
_LID_LANDMARKS = (
    ((1528, 1537, 1542, 1507), (1528, 1518, 1511, 1507)),
    ((3742, 3751, 3756, 3721), (3742, 3732, 3725, 3721)),
)


@dataclass(frozen=True)
class Kit:
    neutral: np.ndarray  # vertices x 3
    triangles: np.ndarray
    material: np.ndarray  # of each vertex
    identities: np.ndarray  # modes x vertices x 3, each one standard deviation
    expressions: np.ndarray  # in the order of EXPRESSIONS
    margins: np.ndarray  # eye x (upper, lower) x vertices along the lid, from the inner corner
    lid_distance: np.ndarray  # over the skin from the nearest lid margin; negative inside the eye
    openness: np.ndarray  # the share of ambient light that reaches each vertex


def load_kit(folder: Path) -> Kit:
    """`folder` is a copy of the ICT-FaceKit repository."""
    models = folder / "FaceXModel"
    if not (neutral := models / "generic_neutral_mesh.obj").is_file():
        raise FileNotFoundError(f"{neutral} is missing: {folder} must be a copy of ICT-FaceKit")
    key = hashlib.sha256(neutral.read_bytes() + Path(__file__).read_bytes()).hexdigest()[:16]
    cached = user_cache_path("gaze_dynamics") / f"ict-facekit-{key}.npz"
    if not cached.exists():
        content = io.BytesIO()
        np.savez(content, **vars(_parse(models)))
        write_atomically(cached, content.getvalue())
    with np.load(cached) as arrays:
        return Kit(**arrays)


def _parse(models: Path) -> Kit:
    neutral = _vertices(models / "generic_neutral_mesh.obj")
    triangles = _triangles(models / "generic_neutral_mesh.obj")

    def change(name: str) -> np.ndarray:
        if not (file := models / f"{name}.obj").exists():
            return change(f"{name}_L") + change(f"{name}_R")
        return (_vertices(file) - neutral).astype(np.float32)

    material = np.full(len(neutral), SKIN)
    material[_MOUTH], material[_TEETH_FROM:] = MOUTH, TEETH
    expressions = np.array([change(name) for name in EXPRESSIONS])
    # With the lids half shut, the skin in their fold is laid out.
    half_shut = neutral + 0.5 * expressions[EXPRESSIONS.index("eyeBlink")]
    edges = _edges(neutral, triangles)
    margins = [[_path(edges, lid) for lid in eye] for eye in _LID_LANDMARKS]
    longest = max(len(lid) for eye in margins for lid in eye)
    return Kit(
        neutral=neutral,
        triangles=triangles,
        material=material,
        identities=np.array([change(f"identity{k:03}") for k in range(_IDENTITY_MODES)]),
        expressions=expressions,
        margins=np.array([[lid + lid[-1:] * (longest - len(lid)) for lid in e] for e in margins]),
        lid_distance=_lid_distance(
            _edges(half_shut, triangles), [k for eye in margins for lid in eye for k in lid]
        ),
        openness=_openness(half_shut, triangles),
    )


def _vertices(file: Path) -> np.ndarray:
    rows = [line[2:] for line in file.read_bytes().splitlines() if line.startswith(b"v ")]
    return np.ascontiguousarray(np.loadtxt(rows, usecols=(2, 0, 1))[_KEPT])


def _triangles(file: Path) -> np.ndarray:
    renumbered = {old: new for new, old in enumerate(_KEPT.tolist())}
    triangles = []
    for line in file.read_text().splitlines():
        if line.startswith("f "):
            face = [renumbered.get(int(corner.split("/")[0]) - 1) for corner in line.split()[1:]]
            if None not in face:
                triangles += [(face[0], *side) for side in pairwise(face[1:])]
    return np.array(triangles, np.int32)


def _edges(points: np.ndarray, triangles: np.ndarray) -> csr_matrix:
    sides = np.c_[triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()]
    start, end = np.unique(np.r_[sides, sides[:, ::-1]], axis=0).T
    lengths = np.linalg.norm(points[start] - points[end], axis=1)
    return coo_matrix((lengths, (start, end)), shape=(len(points),) * 2).tocsr()


def _path(edges: csr_matrix, stops: tuple[int, ...]) -> list[int]:
    path = [stops[0]]
    for stop in stops[1:]:
        toward = dijkstra(edges, indices=stop, return_predecessors=True)[1]
        while path[-1] != stop:
            path.append(int(toward[path[-1]]))
    return path


def _lid_distance(edges: csr_matrix, margin: list[int]) -> np.ndarray:
    distance = np.minimum(dijkstra(edges, indices=margin, min_only=True), 9.0)
    rest = np.setdiff1d(np.arange(len(distance)), margin)
    part = np.full(len(distance), -1)
    part[rest] = connected_components(edges[rest][:, rest])[1]
    return np.where(np.isin(part, part[list(_EYE_SOCKETS)]), -distance, distance)


def _openness(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    normals = vertex_normals(points, triangles)
    lights = np.random.default_rng(0).normal(size=(300, 3))
    lights /= np.linalg.norm(lights, axis=1, keepdims=True)
    facing = np.maximum(lights @ normals.T, 0)
    lit = np.array([lit_share(points, normals, triangles, light, 0.0) for light in lights])
    return (lit * facing).sum(axis=0) / (facing.sum(axis=0) + 1e-9)
