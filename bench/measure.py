"""Runs the product and its peers for the benchmarks, and scores what they write."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("FACECLUSTER_BUILD", ROOT / "build"))
SHARED = ROOT.parent / "shared"
COMMAND = BUILD / "tools" / "facecluster"
CLIPS = SHARED / "data" / "clips"
VIDEOS = sorted((SHARED / "data" / "video").glob("*.mp4"))

os.environ["GST_PLUGIN_PATH"] = str(BUILD / "plugin")
if not VIDEOS:
    sys.exit(f"The benchmarks need the footage in {SHARED}")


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
    return json.loads(timed(COMMAND, *words, "--json").output)


def truth_of(video: Path) -> Path:
    return video.with_suffix(".truth.csv")


def score(faces: Path, truth: Path) -> Any:
    return json.loads(timed(SHARED / "tools" / "score", faces, truth, "--json").output)


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: Sequence[dict[str, str]]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def ffmpeg(*words: object) -> None:
    timed("ffmpeg", "-v", "error", "-y", *words)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, each row as it comes."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
