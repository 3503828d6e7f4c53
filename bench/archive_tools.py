"""What the live and archive measurements share: the build, the footage, and the scorer."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("FACECLUSTER_BUILD", ROOT / "build")).resolve()
SHARED = ROOT.parent / "shared"
COMMAND = BUILD / "tools" / "facecluster"
EPISODES = [SHARED / "data" / "video" / f"drama_episode_{number}.mp4" for number in (1, 2)]

os.environ["GST_PLUGIN_PATH"] = str(BUILD / "plugin")
os.environ["GST_REGISTRY"] = str(BUILD / "registry.bin")

Row = dict[str, str]


def run(*command: object) -> str:
    """The command's standard output. Its failure ends the measurement."""
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(f"{command[0]} ended with {result.returncode}\n{result.stderr}")
    return result.stdout


def make_demo(folder: Path) -> Path:
    run(sys.executable, ROOT / "scripts" / "make_demo.py", folder / "demo.mp4")
    return folder / "demo.mp4"


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def read_cast(folder: Path) -> Any:
    return json.loads((folder / "cast.json").read_text())


def accuracy(faces: list[Row], video: Path, scratch: Path) -> float:
    """Of rows of faces.csv, against the video's truth file."""
    path = scratch / "scored.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(faces[0]))
        writer.writeheader()
        writer.writerows(faces)
    scores = run(SHARED / "tools" / "score", path, video.with_suffix(".truth.csv"), "--json")
    return float(json.loads(scores)["accuracy"])
