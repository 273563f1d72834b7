import re
import runpy
from pathlib import Path

import pytest

from gaze_dynamics.pipeline.config import load_config

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_reference_is_current():
    script = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))
    assert script["PAGE"].read_text() == "\n".join(script["sections"]()), (
        "run: python docs/make_reference.py"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_settings_shown_for_a_car_are_valid(tmp_path):
    example = re.search(r"```yaml\n(.*?)```", (ROOT / "docs" / "setup.md").read_text(), re.S)
    (tmp_path / "car.yaml").write_text(example[1])
    assert list(load_config(tmp_path / "car.yaml").mounts) == ["mirror", "pillar"]
