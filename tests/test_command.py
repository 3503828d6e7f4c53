"""The command's main job, and what it does with bad input."""

import csv
import json
import os
import signal
import subprocess

import pytest
from support import (
    COMMAND,
    MODEL_FREE,
    facecluster,
    launch,
    needs_models,
    read_cast,
    read_faces,
    run,
)

LINE = "! decodebin ! facedetect-track ! faceconstraints ! faceclustersink"


def scores(cast, truth):
    return json.loads(facecluster("evaluate", cast, truth, "--json").stdout)


@pytest.fixture(scope="module")
def cast(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("command")
    facecluster(demo.video, cwd=folder)
    return folder / f"{demo.video.stem}.cast"


@needs_models
def test_the_demo_has_its_two_people_in_nearly_every_frame(cast, demo):
    result = scores(cast, demo.truth)
    assert len(read_cast(cast)["people"]) == 2
    assert result["accuracy"] > 0.93
    assert result["purity"] > 0.99
    assert (cast / "confusion.png").read_bytes().startswith(b"\x89PNG")


@needs_models
def test_a_track_has_a_box_in_every_frame_from_its_first_to_its_last(cast):
    frames = {}
    for row in read_faces(cast):
        frames.setdefault(row["track"], []).append(int(row["frame"]))
    assert len(frames) > 2
    assert all(seen == list(range(seen[0], seen[-1] + 1)) for seen in frames.values())


@needs_models
def test_the_launch_line_one_core_and_more_threads_give_the_same_cast(cast, demo, tmp_path):
    launch(f"filesrc location={demo.video} {LINE} location={tmp_path}/line")
    core = min(os.sched_getaffinity(0))
    run("taskset", "-c", core, COMMAND, demo.video, "-o", tmp_path / "one")
    facecluster(demo.video, "-o", tmp_path / "many", "--threads", 4)
    for name in "line", "one", "many":
        assert read_faces(tmp_path / name) == read_faces(cast)
        assert read_cast(tmp_path / name) == read_cast(cast)


@needs_models
@pytest.mark.parametrize("features", ["embedding", "gray", "hsv-mi"])
def test_every_method_finds_the_two_from_the_store_alone(cast, demo, tmp_path, features):
    facecluster("join", cast, "-o", tmp_path / "copy")
    for method in "auto", "csvfc", "double-spectral", "ncut", "spectral":
        for people in 0, 2:
            options = ("--method", method, "--features", features, "--people", people)
            facecluster("recluster", tmp_path / "copy", *options)
            assert read_cast(tmp_path / "copy")["settings"]["method"] == method
            assert scores(tmp_path / "copy", demo.truth)["accuracy"] > 0.9, options


@needs_models
def test_evaluate_gives_the_worked_out_scores_of_a_cast_merged_into_one(cast, tmp_path):
    faces = read_faces(cast)
    with (tmp_path / "truth.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(faces[0]))
        writer.writeheader()
        writer.writerows(faces)
    facecluster("join", cast, "-o", tmp_path / "one", "--people", 1)
    share = sum(row["person"] == "1" for row in faces) / len(faces)
    precision = share**2 + (1 - share) ** 2
    result = scores(tmp_path / "one", tmp_path / "truth.csv")
    assert result["accuracy"] == pytest.approx(share, abs=1e-3)
    assert result["nmi"] == 0
    assert result["bcubed_f"] == pytest.approx(2 * precision / (precision + 1), abs=1e-3)
    assert result["f_measure"] == pytest.approx(share * 2 * share / (1 + share), abs=1e-3)


def test_the_model_free_pipeline_says_so(demo, tmp_path):
    result = facecluster(demo.video, "-o", tmp_path / "c", *MODEL_FREE)
    assert "model-free" in result.stdout
    assert read_cast(tmp_path / "c")["settings"]["model_free"]
    assert len(read_cast(tmp_path / "c")["people"]) == 2


def test_a_video_without_faces_gives_an_empty_cast(tmp_path):
    run("ffmpeg", "-f", "lavfi", "-i", "testsrc=d=1:s=160x120", tmp_path / "bars.mp4")
    facecluster(tmp_path / "bars.mp4", "-o", tmp_path / "c", *MODEL_FREE)
    assert read_cast(tmp_path / "c")["people"] == []
    assert read_faces(tmp_path / "c") == []


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.mp4", "No such file"),
        ("empty.mp4", "empty"),
        ("sound.m4a", "no video"),
        ("noise.mp4", "cannot be decoded"),
    ],
)
def test_an_unusable_file_gets_one_message_and_no_cast(tmp_path, name, cause):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "noise.mp4").write_bytes(bytes(range(7, 256, 3)) * 200)
    run("ffmpeg", "-f", "lavfi", "-i", "sine=d=1", tmp_path / "sound.m4a")
    result = facecluster(name, "-o", "c", *MODEL_FREE, cwd=tmp_path, check=False)
    assert result.returncode == 1
    [message] = result.stderr.splitlines()
    assert name in message
    assert cause in message
    assert not (tmp_path / "c").exists()


@needs_models
def test_a_missing_model_names_the_fix(demo, tmp_path):
    environment = {**os.environ, "FACECLUSTER_MODEL_DIR": str(tmp_path)}
    result = facecluster(demo.video, "-o", tmp_path / "c", env=environment, check=False)
    assert result.returncode == 1
    assert "facecluster models" in result.stderr
    assert not (tmp_path / "c").exists()


@pytest.mark.parametrize("location", [".", "notes.txt", "notes.txt/below"])
def test_a_foreign_or_unwritable_location_is_left_alone(demo, tmp_path, location):
    (tmp_path / "notes.txt").write_text("mine")
    result = facecluster(demo.video, "-o", location, *MODEL_FREE, cwd=tmp_path, check=False)
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.txt", "mine")]


@pytest.mark.parametrize(
    "words", [["--method", "magic"], ["--people", "-1"], ["--gap-limit", "2"], ["--colour"]]
)
def test_a_bad_option_is_wrong_usage(demo, tmp_path, words):
    result = facecluster(demo.video, *words, cwd=tmp_path, check=False)
    assert result.returncode == 2
    assert words[0] in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_a_truncated_video_gives_the_part_that_plays_and_says_so(demo, tmp_path, suffix):
    video = (tmp_path / "cut").with_suffix(suffix)
    run("ffmpeg", "-i", demo.video, "-c", "copy", "-movflags", "faststart", video)
    os.truncate(video, video.stat().st_size // 2)
    result = facecluster(video, "-o", tmp_path / "c", *MODEL_FREE)
    assert "the part that played" in result.stderr
    cast = read_cast(tmp_path / "c")
    assert cast["people"]
    assert not cast["sources"][0]["complete"]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param([], ["-f", "lavfi", "-i", "sine=d=15"], id="longer sound"),
        pytest.param(["-itsoffset", 2], ["-f", "lavfi", "-i", "sine=d=12"], id="late picture"),
        pytest.param([], ["-output_ts_offset", 3], id="late start"),
    ],
)
def test_a_container_longer_than_its_video_is_complete(demo, tmp_path, suffix, before, after):
    video = (tmp_path / "whole").with_suffix(suffix)
    run("ffmpeg", *before, "-i", demo.video, *after, "-c:v", "copy", video)
    assert facecluster(video, "-o", tmp_path / "c", "--quiet", *MODEL_FREE).stderr == ""
    assert read_cast(tmp_path / "c")["sources"][0]["complete"]


def test_ctrl_c_finishes_with_what_was_seen(demo, tmp_path):
    run("ffmpeg", "-stream_loop", 300, "-i", demo.video, "-c", "copy", tmp_path / "long.mkv")
    words = [COMMAND, tmp_path / "long.mkv", "-o", tmp_path / "c", *MODEL_FREE]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        assert "left" in process.stderr.readline()  # the first line of progress
        process.send_signal(signal.SIGINT)
        assert "Interrupted" in process.communicate(timeout=60)[1]
    assert process.returncode == 0
    cast = read_cast(tmp_path / "c")
    assert cast["people"]
    assert not cast["sources"][0]["complete"]


@needs_models
@pytest.mark.parametrize(("height", "options"), [(40, ()), (20, ("--min-face-size", 20))])
def test_small_faces_are_found_at_1080p(tmp_path, height, options):
    from make_demo import COLLINS, HOPPER
    from PIL import Image

    frame = Image.new("RGB", (1920, 1080), "gray")
    for portrait, corner in (COLLINS, (200, 100)), (HOPPER, (1400, 700)):
        picture, scale = Image.open(portrait.path), height / portrait.face[3]
        frame.paste(picture.resize([round(side * scale) for side in picture.size]), corner)
    frame.save(tmp_path / "frame.png")
    run("ffmpeg", "-loop", 1, "-i", tmp_path / "frame.png", "-frames:v", 10, tmp_path / "small.mp4")
    facecluster(tmp_path / "small.mp4", "-o", tmp_path / "c", *options)
    assert len(read_faces(tmp_path / "c")) == 20
