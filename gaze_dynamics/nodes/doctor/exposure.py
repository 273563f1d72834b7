"""Checks that pictures and faces stay on this computer, and still reach its own processes."""

from collections.abc import Iterator

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Face
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.jobs.doctor.findings import Finding, fault, ok, skipped, warning
from gaze_dynamics.nodes.dds import privacy
from gaze_dynamics.nodes.dds.settings import LOCAL_PROFILE, SHARE_VARIABLE, shares_pictures
from gaze_dynamics.nodes.runtime.session import one_process, ros_session
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.sensors import ROAD

_SUBJECT = "privacy"


def check_exposure(config: Config, patience_s: float) -> Iterator[Finding]:
    """Check what a monitor would expose if it were started with this shell's environment."""
    yield _check_ours(patience_s)
    if theirs := [name for name, v in config.videos.items() if not v.source and name != ROAD]:
        yield skipped(
            _SUBJECT,
            f"the pictures of {', '.join(theirs)} come from another driver, which may send them to "
            f"any computer; on Fast DDS, the profile {shipped(LOCAL_PROFILE)} stops that",
        )


def _check_ours(patience_s: float) -> Finding:
    if shares_pictures():
        text = f"{SHARE_VARIABLE}=1, so a computer that joins the domain can watch the cabin"
        return warning(_SUBJECT, text, "unset it, unless only trusted computers reach this one")
    if reason := privacy.obstacle():
        text = f"{reason}, so `run` does not publish them, and the launch files do not start"
        return warning(_SUBJECT, text, f"use rmw_fastrtps_cpp, or {privacy.SHARE_ADVICE}")
    with ros_session(one_process(""), {}) as session:
        node = session.create_node("doctor_privacy")
        try:
            twin = session.privacy.publishing_node(node, Face)
        except InputError as error:
            return fault(_SUBJECT, str(error), "install the package again")
        session.spin_until(lambda: session.stopping or privacy.is_found(node, twin), patience_s)
        if session.stopping:
            raise KeyboardInterrupt
        if not privacy.is_found(node, twin):
            return fault(_SUBJECT, privacy.NOT_FOUND, privacy.NOT_FOUND_ADVICE)
    return ok(_SUBJECT, "the pictures and faces that we publish stay on this computer")
