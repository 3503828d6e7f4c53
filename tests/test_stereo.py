"""Stereo through the command: two files, and packed frames."""

import random
import statistics

import pytest
from PIL import Image
from support import facecluster, needs_models, read_cast, read_faces, run

from make_demo import COLLINS, HOPPER, SIZE, Actor, Shot, draw_face, make_film  # isort: skip

DISPARITY = -14
pytestmark = needs_models


@pytest.fixture(scope="module")
def views(tmp_path_factory):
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


def make_split_screen(path, *portraits, face_px=90):
    """A box for each portrait or None, side by side, all with the same patterned backdrop."""
    backdrop = Image.frombytes("L", (32, 18), random.Random(1).randbytes(32 * 18)).resize(SIZE)
    screen = Image.new("RGB", (SIZE[0] * len(portraits), SIZE[1]))
    for index, portrait in enumerate(portraits):
        screen.paste(backdrop, (index * SIZE[0], 0))
        if portrait:
            actor = Actor(portrait, ((index + 0.5) * SIZE[0], 170, face_px))
            draw_face(screen, portrait, actor.box(0))
    screen.save(path)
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


@pytest.mark.parametrize("suffix", [".png", ".mp4"])
@pytest.mark.parametrize("portraits", [(COLLINS, HOPPER), (None, HOPPER), (None, None)])
def test_a_split_screen_with_one_backdrop_is_not_stereo(portraits, suffix, tmp_path):
    picture = make_split_screen(tmp_path / "screen.png", *portraits)
    source = tmp_path / f"source{suffix}"
    run("ffmpeg", "-loop", 1, "-i", picture, "-frames:v", 1 if suffix == ".png" else 20, source)
    assert "stereo" not in facecluster(source, "-o", tmp_path / "c").stderr
    assert len(read_cast(tmp_path / "c")["people"]) == sum(map(bool, portraits))


def test_a_packed_photo_is_named_as_one(tmp_path):
    photo = make_split_screen(tmp_path / "pair.png", COLLINS, COLLINS)
    assert "packed side-by-side," in facecluster(photo, "-o", tmp_path / "c").stderr
    assert len(read_faces(tmp_path / "c")) == 1


@pytest.mark.parametrize("graph", ["hstack", "vstack,scale=640:360,setsar=1"])
def test_the_first_face_of_a_packed_film_is_followed_from_its_entrance(graph, tmp_path):
    empty = make_split_screen(tmp_path / "empty.png", None)
    shown = make_split_screen(tmp_path / "shown.png", COLLINS, face_px=56)
    views = f"[0][1]overlay=enable='gte(n,17)',split,{graph}"
    run("ffmpeg", "-loop", 1, "-i", empty, "-i", shown, "-filter_complex", views,
        "-frames:v", 150, "-crf", 16, tmp_path / "packed.mp4")  # fmt: skip
    facecluster(tmp_path / "packed.mp4", "--detect-interval", 6, "-o", tmp_path / "c")
    assert [int(row["frame"]) for row in read_faces(tmp_path / "c")] == list(range(17, 150))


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
