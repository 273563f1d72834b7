import re
import runpy

import pytest

from gaze_dynamics.pipeline.config import load_config
from support.manual import PAGES, ROOT, blocks


def test_the_generated_pages_are_current():
    for page, sections in runpy.run_path(str(ROOT / "docs/make_reference.py"))["PAGES"].items():
        assert page.read_text() == "\n".join(sections()), "run: python docs/make_reference.py"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_leads_to_every_page():
    listed = set(re.findall(r"docs/(\w+\.md)", PAGES[0].read_text()))
    assert listed == {page.name for page in PAGES[1:]}


def test_the_settings_shown_for_a_car_are_valid(tmp_path):
    (tmp_path / "car.yaml").write_text(blocks(ROOT / "docs/cameras.md", "yaml")[0])
    assert list(load_config(tmp_path / "car.yaml").mounts) == ["mirror", "pillar"]
