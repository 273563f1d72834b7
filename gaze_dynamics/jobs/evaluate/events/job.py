"""`evaluate events`: scores both eye-event detectors against a study's labels."""

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.eyes.events.labelled import LabelledGaze, Labels
from gaze_dynamics.io.event_model import load_event_model
from gaze_dynamics.jobs.evaluate.events.metrics import detect, labels_of, score_events
from gaze_dynamics.jobs.evaluate.findings import Findings
from gaze_dynamics.jobs.evaluate.request import Request, with_detector, with_settings
from gaze_dynamics.jobs.studies.analysis import settings_of
from gaze_dynamics.jobs.studies.gaze import event_recordings, event_stage

_PAPER = (
    "The Bayesian mixture and the PCA test of Braunagel et al. (section 3.2) adapt to each "
    "recording as it plays, and see no label."
)


def evaluate_events(request: Request) -> Findings:
    """Score the detectors of eye events against the study's labels. Nothing is fitted."""
    labelled = [each for each in event_recordings(request.study, request.warn) if each.labels.any()]
    if not labelled:
        raise InputError(f"{request.study.path}: no label of an eye event covers a gaze sample")
    recordings = {recording.name: recording for recording in request.study.recordings}
    if request.model is not None:
        model = request.model_file
        recordings = {name: with_settings(r, event_model=model) for name, r in recordings.items()}

    def detected(each: LabelledGaze, method: str) -> Labels:
        stage = event_stage(with_detector(recordings[each.name], method))
        return labels_of(detect(stage, each.gaze), each.gaze)

    methods = ("mixture",) if request.paper else ("network", "mixture")
    findings = score_events(
        labelled, {m: [detected(each, m) for each in labelled] for m in methods}
    )
    card = load_event_model(settings_of(recordings[labelled[0].name]).event_model).card
    network = (
        "Nothing is fitted to the study. The network runs as it is, so its scores are too good if "
        f"it was trained on these people. Its training data: {card.get('data', 'not stated')}. "
    )
    findings.figures |= {
        "method": network * (not request.paper) + _PAPER,
        "drivers": sorted({each.person for each in labelled}),
    }
    return findings
