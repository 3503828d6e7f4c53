"""facetrackoverlay and `facecluster render`, judged by the pixels that come out."""

import csv
import hashlib
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import time

import numpy as np
import pytest
from PIL import Image
from support import COMMAND, facecluster, launch, needs_models, read_cast, read_faces, run

from make_demo import COLLINS, HOPPER, SIZE, Actor, Shot, make_film, make_still  # isort: skip

pytestmark = needs_models

GREY = 0x30
CENTRE = Actor(COLLINS, (200, 170, 120))


def play(source, elements, out, size=SIZE):
    """The frames after the elements, as RGB."""
    launch(
        f"-q filesrc location={source} ! decodebin ! {elements} ! videoconvert dither=none"
        f" ! video/x-raw,format=RGBx ! filesink location={out}/frames"
    )
    pixels = np.fromfile(out / "frames", np.uint8)
    (out / "frames").unlink()
    return pixels.reshape(-1, size[1], size[0], 4)[..., :3]


def failure_of(source, elements, out):
    """The error's text. No frame may have come out."""
    result = launch(
        f"filesrc location={source} ! decodebin ! {elements} ! filesink location={out}/frames",
        check=False,
    )
    assert result.returncode in {1, 255}
    assert not (out / "frames").exists() or (out / "frames").stat().st_size == 0
    return result.stdout + result.stderr


def boxes(film, name):
    with film.truth.open() as file:
        rows = [row for row in csv.DictReader(file) if row["person"] == name]
    return [(int(row["frame"]), [int(row[key]) for key in "xywh"]) for row in rows]


def grey_share(frame, box):
    x, y, width, height = box
    patch = frame[max(y, 0) : y + height, max(x, 0) : x + width].astype(int)
    return np.mean(np.abs(patch - GREY).max(axis=2) <= 6)


def covered_frames(frames, film, name):
    return [number for number, box in boxes(film, name) if grey_share(frames[number], box) > 0.98]


def all_frames(film, name):
    return [number for number, _ in boxes(film, name)]


def cast_of(video, *options):
    cast = video.with_suffix(".cast")
    facecluster(video, "-o", cast, *options)
    return cast


def probe(path, entries):
    output = run(
        "ffprobe", "-v", "error", "-count_frames", "-of", "json", "-show_entries", entries, path
    )
    return json.loads(output.stdout)


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Collins, then Hopper, then both, then Collins for three frames: too few to be stored. Its
    sound is a tone in the third shot alone."""
    folder = tmp_path_factory.mktemp("overlay")
    shots = [
        Shot(20, [Actor(COLLINS, (200, 170, 120), (260, 170, 130))], "steelblue"),
        Shot(20, [Actor(HOPPER, (480, 190, 120))], "peru"),
        Shot(25, [Actor(COLLINS, (140, 200, 100)), Actor(HOPPER, (500, 150, 100))], "seagreen"),
        Shot(10, [], "midnightblue"),
        Shot(3, [Actor(COLLINS, (400, 170, 140))], "rosybrown"),
        Shot(10, [], "teal"),
    ]
    made = make_film(folder / "film.mp4", shots)
    tone = "aevalsrc='sin(2765*t)*between(t,1.6,2.6)/2':d=3.52"
    run("ffmpeg", "-i", made.video, "-f", "lavfi", "-i", tone, "-c:v", "copy",
        "-metadata", "title=A secret", folder / "sound.mp4")  # fmt: skip
    (folder / "sound.mp4").replace(made.video)
    return made


@pytest.fixture(scope="module")
def cast(film):
    folder = cast_of(film.video)
    for row in read_faces(folder):
        if row["frame"] in {"5", "25"}:
            facecluster(
                "name", folder, row["person"], "Collins" if row["frame"] == "5" else "Hopper, G"
            )
    return folder


@pytest.fixture(scope="module")
def still(tmp_path_factory):
    return make_still(tmp_path_factory.mktemp("still") / "still.png", CENTRE)


def face_box(actor=CENTRE):
    return [round(value) for value in actor.box(0)]


def test_boxes_and_numbers_are_drawn_around_faces_and_nowhere_else(film, tmp_path):
    plain = play(film.video, "identity", tmp_path)
    drawn = play(film.video, "facedetect-track ! facetrackoverlay", tmp_path)
    changed = (plain != drawn).any(axis=3)
    assert len(drawn) == 88
    for number, (x, y, width, height) in boxes(film, "collins")[:20]:
        rows, columns = np.nonzero(changed[number])
        assert abs(columns.min() - x) < 20
        assert abs(columns.max() - x - width) < 20
        assert abs(rows.max() - y - height) < 20
        assert not changed[number, y + 30 : y + height - 30, x + 30 : x + width - 30].any()
    assert not changed[65:75].any()


def test_names_need_no_detector_and_follow_a_seek(film, cast, tmp_path):
    overlay = f"facetrackoverlay cast={cast}"
    named = play(film.video, overlay, tmp_path)
    assert np.array_equal(named, play(film.video, f"facedetect-track ! {overlay}", tmp_path))
    unnamed = play(film.video, f"{overlay} draw=boxes", tmp_path)
    lettered = np.flatnonzero((named != unnamed).any(axis=(1, 2, 3)))
    assert list(lettered) == list(range(65))

    script = f"""
import sys, gi
gi.require_version("Gst", "1.0")
from gi.repository import Gst
Gst.init(None)
pipeline = Gst.parse_launch("filesrc location={film.video} ! decodebin ! {overlay}"
    " ! videoconvert dither=none ! video/x-raw,format=RGBx ! appsink name=sink")
pipeline.set_state(Gst.State.PAUSED)
with open(sys.argv[1], "wb") as file:
    for frame in (50, 7):
        pipeline.get_state(Gst.CLOCK_TIME_NONE)
        flags = Gst.SeekFlags.FLUSH | Gst.SeekFlags.ACCURATE
        pipeline.seek_simple(Gst.Format.TIME, flags, frame * 40 * Gst.MSECOND)
        buffer = pipeline.get_by_name("sink").emit("pull-preroll").get_buffer()
        file.write(buffer.extract_dup(0, buffer.get_size()))
pipeline.set_state(Gst.State.NULL)
"""
    run("/usr/bin/python3", "-c", script, tmp_path / "sought")
    sought = np.fromfile(tmp_path / "sought", np.uint8).reshape(2, SIZE[1], SIZE[0], 4)
    assert np.array_equal(sought[..., :3], named[[50, 7]])


@pytest.mark.parametrize(("hide", "attaches"), [("none", True), ("all", False)])
def test_labels_are_attached_for_a_sink_that_draws_them_but_covers_never(still, hide, attaches):
    output = launch(
        f"-v filesrc location={still} ! decodebin ! facedetect-track ! facetrackoverlay hide={hide}"
        " ! identity silent=false ! fakevideosink"
    ).stdout
    assert ("GstVideoOverlayCompositionMeta" in output) == attaches


@pytest.mark.parametrize("choice", ["hide=chosen people=Collins", "hide=others people='Hopper, G'"])
def test_a_hidden_person_is_covered_in_every_frame_even_of_a_dropped_track(
    film, cast, choice, tmp_path
):
    assert not [row for row in read_faces(cast) if int(row["frame"]) >= 75]
    frames = play(film.video, f"facedetect-track ! facetrackoverlay cast={cast} {choice}", tmp_path)
    assert covered_frames(frames, film, "collins") == all_frames(film, "collins")
    assert covered_frames(frames, film, "hopper") == []


def test_unknown_faces_are_covered(film, cast, tmp_path):
    copy = shutil.copytree(cast, tmp_path / "copy.cast")
    with sqlite3.connect(copy / "cast.db") as store:
        store.execute("UPDATE tracks SET person = 0 WHERE first_frame = 20")
    overlay = f"facetrackoverlay cast={copy} hide=chosen people=Collins"
    frames = play(film.video, f"facedetect-track ! {overlay}", tmp_path)
    assert set(range(20, 40)) <= set(covered_frames(frames, film, "hopper")) <= set(range(20, 54))


def test_a_person_whom_clustering_split_in_two_is_covered_whole(film, cast, tmp_path):
    copy = shutil.copytree(cast, tmp_path / "copy.cast")
    with sqlite3.connect(copy / "cast.db") as store:
        store.execute("UPDATE tracks SET person = 9 WHERE first_frame = 0")
    overlay = f"facetrackoverlay cast={copy} hide=chosen people=9"
    (copy / "corrections.csv").unlink()
    frames = play(film.video, f"facedetect-track ! {overlay}", tmp_path)
    assert covered_frames(frames, film, "collins") == all_frames(film, "collins")
    assert covered_frames(frames, film, "hopper") == []


@pytest.mark.parametrize(("hold", "expected"), [(0.2, range(10, 35)), (0, range(15, 30))])
def test_a_cover_comes_before_a_track_and_stays_after_it(hold, expected, tmp_path):
    small = Actor(COLLINS, (200, 170, 50))
    film = make_film(tmp_path / "film.mp4", [Shot(15), Shot(15, [small]), Shot(15)])
    frames = play(film.video, f"facedetect-track ! facetrackoverlay hide=all hold={hold}", tmp_path)
    covered = [i for i, frame in enumerate(frames) if grey_share(frame, face_box(small)) > 0.98]
    assert covered == list(expected)


@pytest.mark.parametrize(
    "pixels",
    [
        "I420",
        "NV12",
        "Y41B",
        "YUY2",
        "GRAY8",
        "GRAY16_LE",
        "BGR",
        "xRGB",
        "GBR",
        "I422_10LE",
        "P010_10LE",
        "Y210",
        "Y412_LE",
        "Y444_12LE",
        "v210",
    ],
)
def test_each_kind_of_pixel_format_is_covered_in_the_right_grey(still, pixels, tmp_path):
    convert = f"videoconvert ! video/x-raw,format={pixels}"
    frame = play(still, f"{convert} ! facedetect-track ! facetrackoverlay hide=all", tmp_path)[0]
    assert grey_share(frame, face_box()) == 1
    assert np.array_equal(frame[:, 320:], play(still, convert, tmp_path)[0][:, 320:])


def test_both_fields_are_covered(still, tmp_path):
    interlace = 'videoconvert ! capssetter caps="video/x-raw,interlace-mode=interleaved"'
    frame = play(still, f"{interlace} ! facedetect-track ! facetrackoverlay hide=all", tmp_path)[0]
    assert grey_share(frame, face_box()) == 1


def test_a_mosaic_leaves_a_few_flat_squares(still, tmp_path):
    frame = play(still, "facedetect-track ! facetrackoverlay hide=all cover=mosaic", tmp_path)[0]
    x, y, width, height = face_box()
    assert 4 <= len(np.unique(frame[y : y + height, x : x + width].reshape(-1, 3), axis=0)) <= 36


def test_another_branch_of_a_tee_keeps_its_pixels(film, tmp_path):
    hiding = (
        "tee name=t ! queue ! facedetect-track ! facetrackoverlay hide=all ! fakesink t. ! queue"
    )
    assert np.array_equal(play(film.video, hiding, tmp_path), play(film.video, "queue", tmp_path))


def test_covers_follow_frames_that_were_scaled(film, cast, tmp_path):
    scale = "videoscale add-borders=false ! video/x-raw,width=320,height=360"
    overlay = f"facetrackoverlay cast={cast} hide=chosen people=Collins"
    frames = play(film.video, f"facedetect-track ! {scale} ! {overlay}", tmp_path, (320, 360))
    frames = frames.repeat(2, axis=2)
    assert covered_frames(frames, film, "collins") == all_frames(film, "collins")
    assert covered_frames(frames, film, "hopper") == []


def label_in(frame):
    """The top left of what is drawn in the first track's yellow."""
    rows, columns = np.nonzero(np.abs(frame.astype(int) - (0xFF, 0xD2, 0x3F)).max(axis=2) < 4)
    return frame[rows.min() : rows.min() + 11, columns.min() : columns.min() + 10].astype(int)


@pytest.mark.parametrize(("turn", "tag"), [("90l", "rotate-90"), ("90r", "rotate-270")])
def test_labels_stand_upright_in_a_rotated_picture(still, turn, tag, tmp_path):
    overlay = "facedetect-track ! facetrackoverlay"
    upright = play(still, overlay, tmp_path)[0]
    turned = (
        f"videoconvert ! videoflip video-direction={turn} ! taginject tags=image-orientation={tag}"
    )
    frame = play(still, f"{turned} ! {overlay}", tmp_path, SIZE[::-1])[0]
    frame = np.rot90(frame, -1 if turn == "90l" else 1)
    assert np.abs(label_in(frame) - label_in(upright)).max() < 10


def test_both_views_of_a_packed_frame_are_covered(tmp_path):
    right = Actor(COLLINS, (640 + 200 - 30, 170, 120))
    photo = make_still(tmp_path / "packed.png", CENTRE, right, size=(1280, 360))
    detector = "facedetect-track stereo-layout=side-by-side"
    frame = play(photo, f"{detector} ! facetrackoverlay hide=all", tmp_path, (1280, 360))[0]
    assert grey_share(frame, face_box()) == grey_share(frame, face_box(right)) == 1


@pytest.mark.parametrize(
    ("elements", "cause"),
    [
        ("facetrackoverlay hide=all", "no face metas"),
        ("facetrackoverlay cast={cast} hide=chosen people=1", "no face metas"),
        ("facedetect-track ! facetrackoverlay cast={cast} hide=chosen people=1,Nobody", '"Nobody"'),
        ("facedetect-track ! facetrackoverlay cast={cast} hide=chosen", "needs a cast, and people"),
        ("facedetect-track ! facetrackoverlay cast={cast} people=1", "set hide"),
        ("facedetect-track ! facetrackoverlay cast={cast}/absent hide=all", "absent"),
        ("facetrackoverlay cast={cast} source-name=other.mp4", "no source called"),
        ("facedetect-track ! videoflip video-direction=horiz ! facetrackoverlay hide=all", "moved"),
        ("facedetect-track ! videocrop left=100 ! facetrackoverlay hide=all", "moved"),
        (
            "facedetect-track ! videoscale"
            " ! video/x-raw,width=400,height=400,pixel-aspect-ratio=1/1"
            " ! facetrackoverlay hide=all",
            "moved",
        ),
        ("videoconvert ! video/x-raw,format=RGB16 ! facetrackoverlay hide=all", "could not link"),
    ],
)
def test_what_cannot_be_done_safely_is_an_error(film, cast, elements, cause, tmp_path):
    assert cause in failure_of(film.video, elements.format(cast=cast), tmp_path)


def test_a_cast_of_another_video_is_an_error(cast, demo, tmp_path):
    overlay = f"facedetect-track ! facetrackoverlay cast={cast} hide=chosen people=1"
    assert "was not made from demo.mp4" in failure_of(demo.video, overlay, tmp_path)
    result = launch(
        f"filesrc location={demo.video} ! decodebin ! {overlay} source-name=film.mp4 ! fakesink",
        check=False,
    )
    assert "another video" in result.stderr


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_render_hides_and_keeps_the_sound_but_not_the_tags(film, cast, suffix, tmp_path):
    output = tmp_path / f"out.{suffix}"
    result = facecluster("render", cast, "-o", output, "--hide", "Collins", "--json")
    assert json.loads(result.stdout)["frames"] == 88
    frames = play(output, "identity", tmp_path)
    assert covered_frames(frames, film, "collins") == all_frames(film, "collins")
    assert covered_frames(frames, film, "hopper") == []
    assert tone_seconds(output) == pytest.approx((1.6, 2.6), abs=0.06)
    assert b"A secret" in film.video.read_bytes()
    assert b"A secret" not in output.read_bytes()
    assert list(tmp_path.iterdir()) == [output]


def tone_seconds(video):
    """When the tone starts and stops."""
    command = ["ffmpeg", "-v", "error", "-i", video, "-f", "f32le", "-ac", "1", "-ar", "8000", "-"]
    sound = np.frombuffer(subprocess.check_output(command, timeout=60), np.float32)
    loud = np.flatnonzero(np.abs(sound) > 0.2) / 8000
    return loud[0], loud[-1]


def test_render_covers_a_face_in_a_shot_of_one_frame(tmp_path):
    shots = [Shot(8, [], "teal"), Shot(1, [CENTRE], "peru"), Shot(8, [], "midnightblue")]
    film = make_film(tmp_path / "film.mp4", shots)
    facecluster("render", cast_of(film.video), "--hide-all", "-o", tmp_path / "out.mp4")
    assert covered_frames(play(tmp_path / "out.mp4", "identity", tmp_path), film, "collins") == [8]


def test_a_reel_has_the_appearances_with_their_sound(film, cast, tmp_path):
    facecluster("render", cast, "--reel", "Collins", "-o", tmp_path / "reel.mp4")
    reel = play(tmp_path / "reel.mp4", "identity", tmp_path).astype(int)
    wanted = play(film.video, "identity", tmp_path)[[*range(20), *range(40, 65)]]
    assert reel.shape == wanted.shape
    assert np.abs(reel - wanted).mean(axis=(1, 2, 3)).max() < 3
    assert tone_seconds(tmp_path / "reel.mp4") == pytest.approx((0.8, 1.8), abs=0.06)


def test_a_photo_is_rendered_upright(tmp_path):
    with Image.open(make_still(tmp_path / "upright.png", CENTRE)) as upright:
        exif = Image.Exif()
        exif[0x0112] = 6
        upright.rotate(90, expand=True).save(tmp_path / "photo.jpg", exif=exif, quality=95)
    facecluster("render", cast_of(tmp_path / "photo.jpg"), "--hide-all", "-o", tmp_path / "out.png")
    with Image.open(tmp_path / "out.png") as result:
        assert result.size == SIZE
        assert grey_share(np.array(result.convert("RGB")), face_box()) == 1


def test_a_sheet_shows_the_chosen_people(cast, tmp_path):
    def skin_pixels(path):
        with Image.open(path) as sheet:
            portraits = np.array(sheet.convert("RGB"))[40:170]
        return np.sum(portraits[..., 0].astype(int) - portraits[..., 2] > 40)

    result = facecluster("render", cast, "--sheet", "-o", tmp_path / "all.png", "--json")
    assert json.loads(result.stdout)["people"] == len(read_cast(cast)["people"]) == 2
    facecluster("render", cast, "--sheet", "--show", "Hopper, G", "-o", tmp_path / "one.jpg")
    assert 5000 < skin_pixels(tmp_path / "one.jpg") < skin_pixels(tmp_path / "all.png") - 5000


def test_render_never_overwrites_the_source_nor_unasked_anything_else(film, cast, tmp_path):
    before = hashlib.sha256(film.video.read_bytes()).digest()
    (tmp_path / "link.mp4").symlink_to(film.video)
    for path in (film.video, tmp_path / "link.mp4"):
        result = facecluster("render", cast, "-o", path, "--force", check=False)
        assert (result.returncode, "never overwritten" in result.stderr) == (1, True)
    assert hashlib.sha256(film.video.read_bytes()).digest() == before

    output = tmp_path / "old.mp4"
    output.write_text("old")
    assert "--force" in facecluster("render", cast, "-o", output, check=False).stderr
    assert output.read_text() == "old"
    facecluster("render", cast, "-o", output, "--force", "--no-sound")
    assert probe(output, "stream=nb_read_frames")["streams"] == [{"nb_read_frames": "88"}]


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("-o out.gif", 2, ".mp4"),
        ("-o out.mp4 --hide 1 --show 2", 2, "only one"),
        ("-o out.png --sheet --hide 1", 2, "hides nobody"),
        ("-o out.mp4 --hide Nobody", 1, '"Nobody"'),
        ("-o out.mp4 --reel 77", 1, '"77"'),
        ("-o out.png", 1, "It is a video"),
        ("-o absent/out.mp4", 1, "absent/out.mp4"),
        ("-o out.mp4 {other}", 1, "was not made from"),
        ("-o out.mp4 {other} --source-name film.mp4", 1, "another video"),
    ],
)
def test_a_render_that_fails_says_why_and_leaves_nothing(
    cast, demo, words, status, cause, tmp_path
):
    words = words.format(other=demo.video).split()
    result = facecluster("render", cast, *words, check=False, cwd=tmp_path)
    assert result.returncode == status
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


def test_an_interrupted_render_leaves_nothing(cast, tmp_path):
    # Nothing comes through the pipe, so the render cannot finish first.
    reader, writer = os.pipe()
    words = ["fd://0", "--source-name", "film.mp4", "-o", tmp_path / "out.mp4"]
    with subprocess.Popen([COMMAND, "render", cast, *words], stdin=reader) as process:
        while process.poll() is None and not list(tmp_path.iterdir()):
            time.sleep(0.01)
        assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 1
    os.close(reader)
    os.close(writer)
    assert not list(tmp_path.iterdir())
