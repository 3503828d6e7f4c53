#!/usr/bin/python3
"""Makes hard stereo pairs from the labelled videos, and measures stereofacematch on them and on
the real pairs. usage: stereo.py [FOLDER], which keeps the made pairs for the next run."""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from measure import (
    CLIPS,
    LABEL_STEP,
    VIDEOS,
    command,
    read_rows,
    require_footage,
    score,
    table,
    timed,
    truth_of,
    write_rows,
)
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]
WIDTH = 640
VERTICAL_OFFSET_PX = 5
RIGHT_COLOURS = "colorchannelmixer=rr=1.1:gg=0.95:bb=0.85"
DISTURBANCE_FRAMES = 22  # longer than one view's tracker can bridge
OCCLUSION_EVERY, FALSE_FACE_EVERY = 130, 300  # frames, on average, in each view
STRANGER = "/usr/share/matplotlib/mpl-data/sample_data/grace_hopper.jpg"
CHOSEN = ["sitcom_episode_1", "mixed_reel_1", "scifi_bridge"]


@dataclass
class Pair:
    left: Path
    right: Path
    truth: Path  # the left view's, with each face's disparity


def boxes_by_frame(video: Path, scale: float) -> dict[int, dict[str, Array]]:
    """Each labelled person's box in every frame near a label."""
    labelled: dict[int, dict[str, Array]] = defaultdict(dict)
    for number, row in enumerate(read_rows(truth_of(video))):
        person = f"?{number}" if row["person"] == "?" else row["person"]
        labelled[int(row["frame"])][person] = scale * np.array([float(row[key]) for key in "xywh"])
    boxes: dict[int, dict[str, Array]] = defaultdict(dict)
    for frame, people in labelled.items():
        for person, box in people.items():
            for step in range(-(LABEL_STEP // 2), LABEL_STEP // 2 + 1):
                boxes[frame + step][person] = box
    return boxes


def paste(view: Array, patch: Array, x: int, y: int) -> None:
    target = view[max(y, 0) : max(y + len(patch), 0), max(x, 0) : max(x + patch.shape[1], 0)]
    target[:] = patch[max(-y, 0) :, max(-x, 0) :][: len(target), : target.shape[1]]


def surround(box: Array, margin: float) -> tuple[int, int, int, int]:
    x, y, w, h = box
    left, top = max(int(x - margin * w), 0), max(int(y - margin * h), 0)
    return left, top, int(x + (1 + margin) * w), int(y + (1 + margin) * h)


def right_view(left: Array, boxes: dict[str, Array], depth: int) -> tuple[Array, dict[str, int]]:
    """Larger faces are nearer, and each person stands a little apart in depth."""
    right = np.zeros_like(left)
    paste(right, left, -depth, -VERTICAL_OFFSET_PX)
    disparities = {}
    for person, box in sorted(boxes.items(), key=lambda item: float(item[1][3])):
        nearer = 0 if person[0] == "?" else int(box[3] / 25) + ord(person[-1]) % 4
        disparities[person] = depth + nearer
        x0, y0, x1, y1 = surround(box, 0.25)
        paste(right, left[y0:y1, x0:x1], x0 - disparities[person], y0 - VERTICAL_OFFSET_PX)
    return right, disparities


class Disturber:
    """Now and then hides one face, or adds a false one, in one view."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.stranger = np.array(Image.open(STRANGER).crop((130, 60, 400, 370)).resize((60, 70)))
        self.hidden, self.hidden_until, self.false_until, self.false_x = "", 0, 0, 0

    def apply(self, view: Array, frame: int, boxes: dict[str, Array], busy: int) -> None:
        people = [person for person in boxes if person[0] != "?"]
        is_free = frame > max(self.hidden_until, busy) + LABEL_STEP
        if is_free and people and self.random.random() < 1 / OCCLUSION_EVERY:
            self.hidden, self.hidden_until = self.random.choice(people), frame + DISTURBANCE_FRAMES
        if frame < self.hidden_until and self.hidden in boxes:
            x0, y0, x1, y1 = surround(boxes[self.hidden], 0.1)
            view[y0:y1, x0:x1] = (70, 60, 50)
        if frame > self.false_until and self.random.random() < 1 / FALSE_FACE_EVERY:
            self.false_until = frame + DISTURBANCE_FRAMES
            self.false_x = int(self.random.integers(100, WIDTH - 160))
        if frame < self.false_until:
            paste(view, self.stranger, self.false_x, len(view) - 85)


def encoder(path: Path, shape: str, rate: str, *options: str) -> "subprocess.Popen[bytes]":
    raw = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", shape, "-r", rate, "-i", "-"]
    h264 = ["-pix_fmt", "yuv420p", "-preset", "veryfast", str(path)]
    return subprocess.Popen(
        ["ffmpeg", "-v", "error", "-y", *raw, *options, *h264], stdin=subprocess.PIPE
    )


def make_pair(video: Path, folder: Path) -> Pair:
    pair = Pair(*(folder / f"{video.stem}.{end}" for end in ("l.mp4", "r.mp4", "truth.csv")))
    if pair.truth.exists():
        return pair
    probe = timed("ffprobe", "-v", "error", "-show_streams", "-of", "json", video)
    stream = json.loads(probe.output)["streams"][0]
    scale = WIDTH / stream["width"]
    height, boxes = round(stream["height"] * scale), boxes_by_frame(video, scale)
    shape, rate = f"{WIDTH}x{height}", stream["r_frame_rate"]
    raw = ["-vsync", "0", "-s", shape, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    random, disturbers = np.random.default_rng(1), (Disturber(2), Disturber(3))
    rows, before, depth, frame = [], np.zeros(1), 0, 0
    with (
        subprocess.Popen(
            ["ffmpeg", "-v", "error", "-i", video, *raw], stdout=subprocess.PIPE
        ) as source,
        encoder(pair.left, shape, rate, "-crf", "21") as left_out,
        encoder(pair.right, shape, rate, "-crf", "26", "-vf", RIGHT_COLOURS) as right_out,
    ):
        assert source.stdout and left_out.stdin and right_out.stdin
        while data := source.stdout.read(WIDTH * height * 3):
            left = np.frombuffer(data, "u1").reshape(height, WIDTH, 3).copy()
            small = left[::16, ::16].astype(int)
            if np.abs(small - before).mean() > 22:  # a cut
                depth = int(random.integers(-22, 14))
            before = small
            right, disparities = right_view(left, boxes[frame], depth)
            moved = {
                k: v - (disparities[k], VERTICAL_OFFSET_PX, 0, 0) for k, v in boxes[frame].items()
            }
            disturbers[0].apply(left, frame, boxes[frame], disturbers[1].hidden_until)
            disturbers[1].apply(right, frame, moved, disturbers[0].hidden_until)
            left_out.stdin.write(left.tobytes())
            right_out.stdin.write(right.tobytes())
            for person, box in boxes[frame].items() if frame % LABEL_STEP == 0 else ():
                cells = [frame, *box.round(1), person.rstrip("0123456789"), disparities[person]]
                names = ["frame", *"xywh", "person", "disparity"]
                rows.append(dict(zip(names, map(str, cells), strict=True)))
            frame += 1
    write_rows(pair.truth, rows)
    return pair


def is_on(row: dict[str, str], x: float, y: float, size: float) -> bool:
    centre = float(row["x"]) + float(row["w"]) / 2, float(row["y"]) + float(row["h"]) / 2
    return max(abs(centre[0] - x), abs(centre[1] - y)) < 0.35 * size


def share_paired(faces: Path, truth: Path) -> float:
    """Of the labelled faces that were found on the left and are in sight on the right, those whose
    track has the same face on the right."""
    found: dict[tuple[str, str], dict[str, dict[str, str]]] = defaultdict(dict)
    for row in read_rows(faces):
        found[row["frame"], row["view"]][row["track"]] = row
    verdicts = []
    for face in read_rows(truth):
        x, y, w, h, disparity = (float(face[key]) for key in [*"xywh", "disparity"])
        x, y = x + w / 2, y + h / 2
        tracks = [t for t, row in found[face["frame"], "left"].items() if is_on(row, x, y, h)]
        if tracks and face["person"] != "?" and w / 2 < x - disparity < WIDTH - w / 2:
            partner = found[face["frame"], "right"].get(tracks[0])
            verdicts.append(
                bool(partner and is_on(partner, x - disparity, y - VERTICAL_OFFSET_PX, h))
            )
    return float(np.mean(verdicts))


def made_pairs(folder: Path) -> Iterator[list[object]]:
    for video in (video for video in VIDEOS if video.stem in CHOSEN):
        pair = make_pair(video, folder)
        mono, stereo = folder / "mono.cast", folder / "stereo.cast"
        costs = command(pair.left, mono), command(pair.left, stereo, "--right", pair.right)
        faces = mono / "faces.csv", stereo / "faces.csv"
        tracks = [len({row["track"] for row in read_rows(path)}) for path in faces]
        yield [
            video.stem,
            share_paired(faces[1], pair.truth),
            f"{tracks[0]} to {tracks[1]} ({100 * (tracks[1] / tracks[0] - 1):+.0f} %)",
            *(score(path, pair.truth)["accuracy"] for path in faces),
            f"{costs[1].seconds / costs[0].seconds:.2f}x",
        ]


def real_pairs(folder: Path) -> Iterator[list[object]]:
    cast = folder / "real.cast"
    for name, *options in [
        ("stereo_sbs_candles.mp4", "--stereo-layout", "side-by-side"),
        ("stereo_room_left.mp4", "--right", str(CLIPS / "stereo_room_right.mp4")),
        ("stereo_sbs_garden.jpg", "--stereo-layout", "side-by-side"),
    ]:
        mono = command(CLIPS / name, cast, *(options if "--right" not in options else ()))
        cost = command(CLIPS / name, cast, *options)
        disparities = [
            float(r["disparity"]) for r in read_rows(cast / "faces.csv") if r["disparity"]
        ]
        low, high = np.percentile(disparities, (0, 100) if name.endswith("jpg") else (5, 95))
        people = len(json.loads((cast / "cast.json").read_text())["people"])
        ratio = f"{cost.seconds / mono.seconds:.2f}x" if "--right" in options else ""
        yield [name, people, f"{low:.1f} to {high:.1f}", ratio]


if __name__ == "__main__":
    require_footage()
    with tempfile.TemporaryDirectory() as scratch:
        place = Path(sys.argv[1] if sys.argv[1:] else scratch)
        table(["Real pair", "People", "Disparity, px", "Time over mono"], real_pairs(place))
        header = ["Made pair", "Paired rightly", "Tracks, mono to stereo"]
        table([*header, "Accuracy, mono", "Accuracy, stereo", "Time over mono"], made_pairs(place))
