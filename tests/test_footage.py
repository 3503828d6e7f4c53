"""Real files, with the counts and disparities that their README gives."""

import json
import statistics

import pytest
from support import SHARED, facecluster, needs_models, needs_shared, read_cast, read_faces, run

CLIPS = SHARED / "data" / "clips"
pytestmark = [needs_shared, needs_models]


@pytest.mark.parametrize(
    ("name", "people"),
    [
        ("panel_interlaced.ts", 4),
        ("phone_rotated.mp4", 1),
        ("late_face_vfr.mov", 1),
        ("hdr10_prores.mxf", 1),
        ("no_faces_hlg.mov", 0),
        ("closeup.mp4", 1),
        ("carphone_qcif.mp4", 1),
        ("foreman_cif.264", 1),
        ("group.webm", 5),
        ("group.avi", 5),
        ("skull_shirt.mkv", 1),
        ("portraits", 2),
    ],
)
def test_a_clip_has_its_people(tmp_path, name, people):
    result = facecluster(CLIPS / name, "-o", tmp_path / "c", "--quiet")
    assert len(read_cast(tmp_path / "c")["people"]) == people
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("name", "options", "people", "disparities"),
    [
        ("stereo_sbs_candles.mp4", ["--stereo-layout", "side-by-side"], 1, (39, 62)),
        ("stereo_room_left.mp4", ["--right", CLIPS / "stereo_room_right.mp4"], 1, (-20, -12)),
        ("stereo_sbs_garden.jpg", ["--stereo-layout", "side-by-side"], 5, (32, 52)),
    ],
)
def test_a_real_pair_has_its_people_and_disparity(tmp_path, name, options, people, disparities):
    facecluster(CLIPS / name, *options, "-o", tmp_path / "c")
    assert len(read_cast(tmp_path / "c")["people"]) == people
    measured = [float(row["disparity"]) for row in read_faces(tmp_path / "c") if row["disparity"]]
    steps = statistics.quantiles(measured, n=20, method="inclusive")
    least, greatest = disparities
    assert least - 3 <= steps[0] < (least + greatest) / 2 < steps[-1] <= greatest + 3


@pytest.mark.parametrize(("name", "floor"), [("film_trio", 0.94), ("stage_audience", 0.9)])
def test_evaluate_agrees_with_the_outside_scorer(tmp_path, name, floor):
    video = SHARED / "data" / "video" / f"{name}.mp4"
    truth = video.with_suffix(".truth.csv")
    facecluster(video, "-o", tmp_path / "c")
    ours = json.loads(facecluster("evaluate", tmp_path / "c", truth, "--json").stdout)
    theirs = json.loads(
        run(SHARED / "tools" / "score", tmp_path / "c/faces.csv", truth, "--json").stdout
    )
    assert theirs["accuracy"] > floor
    for measure in "accuracy", "recall", "purity", "nmi", "bcubed_f":
        assert ours[measure] == pytest.approx(theirs[measure], abs=1e-3)
