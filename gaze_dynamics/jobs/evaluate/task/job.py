"""`evaluate task`: scores task recognition from eye movements, and runs the NHTSA glance test."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from tqdm import tqdm

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.eyes.task.control_glances import find_control_glances, way_to_road
from gaze_dynamics.eyes.task.model import TaskModel
from gaze_dynamics.eyes.task.training import describe
from gaze_dynamics.io.features import GAZE_FILE
from gaze_dynamics.io.models.task import load_task_model
from gaze_dynamics.io.tables.cells import key_of
from gaze_dynamics.jobs.evaluate.findings import GLANCE_TESTS, Findings, Lacking, require_drivers
from gaze_dynamics.jobs.evaluate.request import Request, with_detector
from gaze_dynamics.jobs.evaluate.task.answers import answers
from gaze_dynamics.jobs.evaluate.task.glance_tests import graded_spans, nhtsa_by_task, span_table
from gaze_dynamics.jobs.evaluate.task.metrics import Judged, fit_without, score_tasks, task_scores
from gaze_dynamics.jobs.studies.analysis import settings_of
from gaze_dynamics.jobs.studies.gaze import WINDOW_SLACK, StudyWindow, windows_of
from gaze_dynamics.jobs.studies.labels import Labelled, labelled
from gaze_dynamics.jobs.train_task import LONG_S, task_examples, task_labels
from gaze_dynamics.pipeline.rig import load_zone_map

PAPER_WINDOW_S = 120.0
SWEEP_S = (10.0, 30.0, 60.0, 120.0)
_HELD_OUT = (
    "Each driver is scored by a model that `train task` made of the other drivers, on windows "
    "that lie within one label and do not overlap. The sweep fits a model to each length."
)
_PAPER = (
    "As in Braunagel et al. (section 4.3): spans under 120 s are left out and the others cut to "
    "their first 120 s; the mixture finds the eye events; 90 features, scaled to 0 to 1, go to an "
    "RBF SVM. It is trained without the driver, on equally many sequences of each task."
)


def evaluate_task(request: Request) -> Findings:
    """Score the recognition of secondary tasks, and apply NHTSA's glance tests to each task."""
    items = labelled(request.study, "task", request.warn)
    given = None if request.model is None else load_task_model(request.model_file)
    spans = [span for item in items for span in graded_spans(item)]
    try:
        findings = _Recognition(request, items, given).findings()
    except Lacking as lack:
        if not spans:
            raise InputError(f"{request.study.path}: {lack}") from None
        findings = Findings(lacks={"before": str(lack)})
    findings.attempt("nhtsa", nhtsa_by_task, spans)
    if spans:
        findings.tables[GLANCE_TESTS] = span_table(spans)
    findings.figures |= {
        "method": request.as_it_is(given.card) if given else _PAPER if request.paper else _HELD_OUT,
        "drivers": sorted({item.recording.driver for item in items}),
    }
    return findings


class _Recognition:
    def __init__(
        self, request: Request, items: Sequence[Labelled], given: TaskModel | None
    ) -> None:
        self._request, self._given = request, given
        self._window_s = given.window_s if given else PAPER_WINDOW_S if request.paper else LONG_S
        self._items = [item for item in items if (item.recording.results / GAZE_FILE).exists()]
        if without := len(items) - len(self._items):
            request.warn(f"recordings with no eye movements to name a task from: {without}")
        if request.paper:
            self._items = [
                item._replace(recording=with_detector(item.recording, "mixture"))
                for item in self._items
            ]
        self._wanted = self._scorable_labels()
        wanted = sorted(self._wanted)
        self._labels = given.labels if given else task_labels(self._items, wanted, request.warn)

    def findings(self) -> Findings:
        judged = self._judged(self._window_s)
        findings = score_tasks(judged, self._labels, self._window_s)
        findings.attempt("sweep", self._sweep, findings.figures["before"])
        return findings

    def _scorable_labels(self) -> set[str]:
        request, items = self._request, self._items
        length = nanoseconds(self._window_s) - WINDOW_SLACK
        present = {span.label for item in items for span in item.spans}
        wanted = set(map(key_of, request.labels)) or present
        shown = {
            (span.label, item.recording.driver)
            for item in items
            for span in item.spans
            if span.end - span.start >= length and span.label in wanted
        }
        drivers = Counter(label for label, _ in shown)
        need = f"a span of {self._window_s:g} s with eye movements"
        if self._given:
            usable, least = drivers.keys() & set(self._given.labels), 1
            need += f" and one of the model's labels ({', '.join(self._given.labels)})"
        else:
            if items:
                require_drivers([item.recording.driver for item in items])
            usable, least = {label for label, count in drivers.items() if count > 1}, 2
            need += " from each of two drivers"
        if len(usable) < least:
            found = f"only `{min(usable)}` has that" if usable else "none has that"
            raise Lacking(f"To be scored, a task needs {need}, and {found}.")
        if left_out := sorted(wanted - usable):
            request.warn(f"not scored, as a task needs {need}: {', '.join(left_out[:20])}")
        return usable

    def _sweep(self, headline: dict[str, Any]) -> dict[str, Any]:
        given, points, left_out = self._given, [], []
        shortest_s, longest_s = (given.shortest_window_s, given.window_s) if given else (0, 1e9)
        usual = [length for length in SWEEP_S if shortest_s <= length <= longest_s]
        lengths = sorted({*(self._request.windows or usual), self._window_s})
        for length_s in tqdm(lengths, "sweep", disable=None, leave=False, unit=" lengths"):
            try:
                if not shortest_s <= length_s <= longest_s:
                    raise Lacking(f"The model takes no window of {length_s:g} s.")
                scores = headline
                if length_s != self._window_s:
                    scores = task_scores(self._judged(length_s), self._labels, length_s)
                points.append({"window_s": length_s} | scores)
            except Lacking as lack:
                left_out.append(str(lack))
        if len(points) < 2:
            raise Lacking(" ".join(["A sweep takes two lengths of window.", *left_out]))
        return {"windows": points, "left_out": left_out}

    def _judged(self, length_s: float) -> list[Judged]:
        found = [(item, list(self._windows(item, length_s))) for item in self._items]
        windows = [window for _, own in found for window in own]
        if missing := self._wanted - {window.label for window in windows}:
            raise Lacking(f"No span of `{min(missing)}` lasts {length_s:g} s.")
        models, judged = self._models(windows, length_s), []
        for item, own in found:
            config = settings_of(item.recording)
            way = way_to_road(load_zone_map(config), config.task_classifier)
            given = answers(models, own, config.task_classifier.sure_probability)
            for window, answer in zip(own, given, strict=True):
                glances = find_control_glances(window.events, way, config.task_classifier).glances
                person, truth, label, probability, reported = answer
                place = window.recording, person, window.start_s
                judged.append(Judged(*place, truth, label, probability, len(glances), reported))
        return judged

    def _models(self, windows: Sequence[StudyWindow], length_s: float) -> dict[str, TaskModel]:
        drivers, paper = sorted({window.person for window in windows}), self._request.paper
        if self._given:
            return dict.fromkeys(drivers, self._given)
        if paper or length_s != LONG_S:
            examples = describe(windows, "paper" if paper else "patterns", length_s, length_s)
        else:
            examples = task_examples(self._items, self._labels)
        return {driver: fit_without(examples, driver, self._labels, paper) for driver in drivers}

    def _windows(self, item: Labelled, length_s: float) -> Iterator[StudyWindow]:
        if self._request.paper:
            length = nanoseconds(length_s)
            firsts = [span._replace(end=min(span.end, span.start + length)) for span in item.spans]
            item = item._replace(spans=firsts)
        return windows_of(item, length_s, dict.fromkeys(self._wanted, length_s))
