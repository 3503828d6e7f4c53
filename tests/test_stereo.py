"""Stereo through the command: two files, and packed frames."""

import statistics

import pytest
from support import facecluster, needs_models, read_cast, read_faces, run

DISPARITY = -14
pytestmark = needs_models


@pytest.fixture(scope="module")
def views(tmp_path_factory):

    from make_demo import COLLINS, HOPPER, Actor, Shot, make_film

    folder = tmp_path_factory.mktemp("stereo")
    shots = [
        Shot(40, [Actor(COLLINS, (200, 170, 110), (230, 180, 110)), Actor(HOPPER, (450, 175, 120))])
    ]
    for name, disparity in ("l", 0), ("r", DISPARITY):
        make_film(folder / f"{name}.mp4", shots, disparity=disparity)
    return folder / "l.mp4", folder / "r.mp4"


def pack(views, graph, path):
    run("ffmpeg", "-i", views[0], "-i", views[1], "-filter_complex", graph, "-crf", 16, path)
    return path


def check_paired(cast, disparity):
    faces = read_faces(cast)
    people = read_cast(cast)["people"]
    assert len(people) == len({row["track"] for row in faces}) == 2
    assert [row["view"] for row in faces] == ["left", "right"] * 80
    assert statistics.median(float(row["disparity"]) for row in faces) == pytest.approx(
        disparity, abs=2
    )
    assert all(abs(person["disparity"]["min"] - disparity) < 5 for person in people)


def test_two_files_give_a_row_for_each_view_with_the_disparity(views, tmp_path):
    facecluster(views[0], "--right", views[1], "-o", tmp_path / "c")
    check_paired(tmp_path / "c", DISPARITY)


@pytest.mark.parametrize(
    ("layout", "graph", "disparity"),
    [
        ("side-by-side", "hstack", DISPARITY),
        ("top-bottom", "vstack", DISPARITY),
        ("side-by-side-half", "hstack,scale=640:360,setsar=1", DISPARITY / 2),
        ("top-bottom-half", "vstack,scale=640:360,setsar=1", DISPARITY),
    ],
)
def test_packed_frames_are_paired_and_undeclared_ones_make_no_twins(
    views, tmp_path, layout, graph, disparity
):
    video = pack(views, graph, tmp_path / "packed.mp4")
    facecluster(video, "--stereo-layout", layout, "-o", tmp_path / "declared")
    check_paired(tmp_path / "declared", disparity)

    result = facecluster(video, "-o", tmp_path / "undeclared")
    assert f"packed {layout}," in result.stderr
    assert len(read_cast(tmp_path / "undeclared")["people"]) == 2
    assert len(read_faces(tmp_path / "undeclared")) == 80


def test_the_layout_comes_from_the_caps(views, tmp_path):
    plain = pack(views, "hstack", tmp_path / "plain.mkv")
    flagged = tmp_path / "flagged.mkv"
    run("ffmpeg", "-i", plain, "-c", "copy", "-metadata:s:v", "stereo_mode=left_right", flagged)
    facecluster(flagged, "-o", tmp_path / "c")
    check_paired(tmp_path / "c", DISPARITY)


def test_one_view_bridges_the_others_gap(views, tmp_path):
    hide = "drawbox=120:70:200:220:black:fill:enable='between(n,8,32)'"
    run("ffmpeg", "-i", views[0], "-vf", hide, "-crf", 16, tmp_path / "hidden.mp4")
    facecluster(tmp_path / "hidden.mp4", "--right", views[1], "-o", tmp_path / "c")
    check_paired(tmp_path / "c", DISPARITY)


def test_a_face_that_only_one_view_ever_saw_is_rejected(views, tmp_path):
    hide = "drawbox=370:70:200:220:slategray:fill"
    run("ffmpeg", "-i", views[1], "-vf", hide, "-crf", 16, tmp_path / "hidden.mp4")
    facecluster(views[0], "--right", tmp_path / "hidden.mp4", "-o", tmp_path / "c")
    assert len(read_cast(tmp_path / "c")["people"]) == 1


def test_unrelated_videos_are_an_error_and_leave_no_cast(views, tmp_path):
    run("ffmpeg", "-f", "lavfi", "-i", "testsrc=d=2:s=640x360", tmp_path / "bars.mp4")
    result = facecluster(
        views[0], "--right", tmp_path / "bars.mp4", "-o", tmp_path / "c", check=False
    )
    assert result.returncode == 1
    assert "same scene" in result.stderr
    assert not (tmp_path / "c").exists()
