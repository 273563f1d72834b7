"""The commands and programs that the manual shows."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"

OFFLINE = r"gaze-dynamics (analyze|batch|mine|train|evaluate|calibrate .*--labels)"
LIVE = r"gaze-dynamics (run|doctor|calibrate (?!.*--labels))|ros2 (launch|run)"
SCRIPTS = r"python3? (-m (benchmarks|training)\.|(docs|examples)/)"
# These install software, fetch it, or belong to ROS's own tools.
NOT_RUN = (
    r"(\w+=\S+ )?(sudo|make|pip|source|export|rosdep|colcon|rviz2|ros2 (service|topic|bag))\b"
    r"|\S+ -m venv|gaze-dynamics download"
)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)


def tutorial():
    """The script that prepares the tutorial's files, and the later blocks, which start nodes."""
    found = blocks(TUTORIAL, "sh")
    first = next(number for number, block in enumerate(found) if re.match(LIVE, block))
    return "".join(found[:first]), found[first:]


def commands(pattern=""):
    """Each different command that matches, as its words, for `parametrize`."""
    lines = (
        shlex.split(line, comments=True)
        for page in PAGES
        for block in (tutorial()[1] if page == TUTORIAL else blocks(page, "sh"))
        for line in block.replace("\\\n", " ").splitlines()
    )
    found = {" ".join(words): words for words in lines if words}
    return [
        pytest.param(words, id=line) for line, words in found.items() if re.match(pattern, line)
    ]


def programs(with_nodes):
    return [
        pytest.param(code, id=page.name)
        for page in PAGES
        for code in blocks(page, "python")
        if ("gaze_dynamics.nodes" in code) == with_nodes
    ]
