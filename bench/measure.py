"""Runs the product and its peers for the benchmarks, and scores what they write."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("FACECLUSTER_BUILD", ROOT / "build")).resolve()
SHARED = ROOT.parent / "shared"
COMMAND = BUILD / "tools" / "facecluster"
CLIPS = SHARED / "data" / "clips"
FOOTAGE = SHARED / "data" / "video"
VIDEOS = sorted(FOOTAGE.glob("*.mp4"))
EPISODES = [FOOTAGE / f"drama_episode_{number}.mp4" for number in (1, 2)]

os.environ["GST_PLUGIN_PATH"] = str(BUILD / "plugin")

REPEATS = 3
LABEL_STEP = 5  # frames from one labelled frame to the next

Row = dict[str, str]


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def timed(*command: object) -> Cost:
    """The peak memory is never below this process's own, so keep that small."""
    started = time.monotonic()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Cost(time.monotonic() - started, cpu_seconds, usage.ru_maxrss / 1024, output)


def in_turns(*runs: Callable[[], Cost]) -> list[Cost]:
    """Each run's median. They take turns, so that a slow minute of the machine's strikes all."""
    rounds = [[run() for run in runs] for _ in range(REPEATS)]
    by_time = attrgetter("seconds")
    return [sorted(costs, key=by_time)[REPEATS // 2] for costs in zip(*rounds, strict=True)]


def run(*command: object) -> str:
    """The command's standard output. Its failure ends the measurement."""
    return timed(*command).output


def require_footage() -> None:
    if not VIDEOS:
        sys.exit(f"This benchmark needs the footage in {SHARED}")


def make_demo(folder: Path) -> Path:
    run(sys.executable, ROOT / "scripts" / "make_demo.py", folder / "demo.mp4")
    return folder / "demo.mp4"


def decode(video: Path, *tail: str) -> Cost:
    """Decodes the video alone, into the elements in tail."""
    source = ("filesrc", f"location={video}", "!", "decodebin", "!")
    return timed("gst-launch-1.0", "-q", *source, *(tail or ("video/x-raw", "!", "fakesink")))


def launch(video: Path, cast: Path) -> Cost:
    shutil.rmtree(cast, ignore_errors=True)
    elements = ["facedetect-track", "!", "faceconstraints", "!", "faceclustersink"]
    return decode(video, *elements, f"location={cast}")


def command(source: Path, cast: Path, *options: object) -> Cost:
    shutil.rmtree(cast, ignore_errors=True)
    return timed(COMMAND, source, "-o", cast, "--quiet", *options)


def verb(*words: object) -> Any:
    return json.loads(run(COMMAND, *words, "--json"))


def truth_of(video: Path) -> Path:
    return video.with_suffix(".truth.csv")


def score(faces: Path, truth: Path) -> Any:
    return json.loads(run(SHARED / "tools" / "score", faces, truth, "--json"))


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: Sequence[Row]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_cast(folder: Path) -> Any:
    return json.loads((folder / "cast.json").read_text())


def accuracy(faces: Sequence[Row], video: Path, scratch: Path) -> float:
    """Of rows of faces.csv, against the video's truth file."""
    return float(score(write_rows(scratch / "scored.csv", faces), truth_of(video))["accuracy"])


def by_frame(rows: Iterable[Row]) -> dict[int, list[Row]]:
    frames = defaultdict(list)
    for row in rows:
        frames[int(row["frame"])].append(row)
    return dict(frames)


def contains_centre(box: Row, face: Row) -> bool:
    return all(
        0 <= float(face[start]) + float(face[size]) / 2 - float(box[start]) <= float(box[size])
        for start, size in (("x", "w"), ("y", "h"))
    )


def main_person_of_labels(faces: Iterable[Row], video: Path) -> dict[str, str]:
    """For each person of the truth, the cast's person that has most of their faces."""
    found = by_frame(faces)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for label in read_rows(truth_of(video)):
        for face in found.get(int(label["frame"]), []):
            if label["person"] != "?" and face["person"] and contains_centre(label, face):
                votes[label["person"]][face["person"]] += 1
    return {label: counts.most_common(1)[0][0] for label, counts in votes.items()}


def ffmpeg(*words: object) -> None:
    timed("ffmpeg", "-v", "error", "-y", *words)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, each row as it comes."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
