"""`batch`: runs `analyze` on many recordings with Dask, and summarises them."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tqdm import tqdm

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.study import MAX_RECORDINGS, STUDY_SUFFIXES, Study, read_study, study_of
from gaze_dynamics.jobs.batch.summary import FleetFolder
from gaze_dynamics.jobs.batch.worker import outcome_so_far
from gaze_dynamics.pipeline.config import load_config


def batch(
    inputs: Sequence[Path | str] | Path | str,
    out: Path | str | None = None,
    *,
    config: Path | str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> dict[str, Any]:
    """Analyze a study, or each of `inputs` as one recording. Return the contents of fleet.json.

    Recordings whose results are up to date are skipped. A recording that fails is reported in the
    summary and raises no exception. Without a `scheduler`, `workers` local processes are started,
    so a calling script needs a `__main__` guard.
    """
    if find_spec("distributed") is None:
        raise InputError("batch needs Dask: pip install 'gaze-dynamics[batch]'")
    from gaze_dynamics.jobs.batch.cluster import analyze_all

    if workers is not None and (scheduler or workers < 1):
        raise InputError("--workers is 1 or more, and is for a local cluster, not a --scheduler")
    paths = [Path(inputs)] if isinstance(inputs, Path | str) else list(map(Path, inputs))
    study = _study(paths, out, config)
    with FleetFolder(study) as folder:
        outcomes = {r.name: outcome_so_far(r, overwrite) for r in study.recordings}
        due = [r for r in study.recordings if outcomes[r.name].status == "waiting"]
        reused = sum(outcome.status in ("done", "partial") for outcome in outcomes.values())
        try:
            with closing(analyze_all(due, overwrite, workers, scheduler)) as finished:
                hidden = None if progress else True
                for outcome in tqdm(finished, total=len(due), disable=hidden, leave=False, unit=""):
                    outcomes[outcome.name] = outcome
        finally:
            fleet = folder.write(list(outcomes.values()), reused)
    return fleet


def _study(paths: Sequence[Path], out: Path | str | None, config: Path | str | None) -> Study:
    if manifests := [path for path in paths if path.suffix.lower() in STUDY_SUFFIXES]:
        if paths[1:] or config:
            raise InputError(f"{manifests[0]}: a study names its own recordings and settings")
        study = read_study(manifests[0].absolute())
        return _moved(study, Path(out).absolute()) if out else study
    if not paths or out is None:
        raise InputError("give a study, or recordings and --out")
    if len(paths) > MAX_RECORDINGS:
        raise InputError(f"{len(paths)} recordings: {MAX_RECORDINGS} is the limit")
    load_config(config)  # report bad settings once, rather than for each recording
    distinct = {path.resolve(): path for path in paths}
    distinct.pop(Path(out).resolve(), None)  # a second `batch * --out results` matches it too
    return study_of(distinct.values(), out, Path(config) if config else None)


def _moved(study: Study, results: Path) -> Study:
    recordings = tuple(replace(r, results=results / r.name) for r in study.recordings)
    return replace(study, results=results, recordings=recordings)
