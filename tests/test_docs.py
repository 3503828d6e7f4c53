"""Runs the ```sh blocks of each page, in order, in a folder with the files that they name."""

import re
import shutil

import pytest
from make_demo import COLLINS, DEMO, Actor, make_film, make_still
from support import ROOT, needs_models, run

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]


def commands(page):
    return re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def name(page):
    return page.name


@pytest.fixture(scope="module")
def material(tmp_path_factory, demo):
    folder = tmp_path_factory.mktemp("material")
    for copy in ("film.mp4", "l.mp4"):
        shutil.copy(demo.video, folder / copy)
    shutil.copy(demo.truth, folder / "film.truth.csv")
    make_film(folder / "r.mp4", DEMO, disparity=12)
    make_still(folder / "face.jpg", Actor(COLLINS, (320, 180, 150)))
    for shipped in ("examples", "pipelines"):
        (folder / shipped).symlink_to(ROOT / shipped)
    return folder


@needs_models
@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=name)
def test_the_commands_of_a_page_succeed(page, material, tmp_path):
    folder = shutil.copytree(material, tmp_path / "work", symlinks=True)
    script = "".join(commands(page))
    result = run("bash", "-euxo", "pipefail", "-c", script, cwd=folder, input="", timeout=300)
    assert not re.search(r"-(WARNING|CRITICAL) \*\*", result.stderr)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_links_of_a_page_lead_to_files(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
