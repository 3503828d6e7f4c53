"""Runs the built product, and reads what it writes."""

import csv
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("FACECLUSTER_BUILD", ROOT / "build")).resolve()
SHARED = ROOT.parent / "shared"
COMMAND = BUILD / "tools" / "facecluster"
MODELS = BUILD / "models"

MODEL_FREE = ("--detector", "haar", "--features", "gray")
HAS_MODELS = (MODELS / "face-reidentification-retail-0095.bin").exists() and (
    "FC_HAVE_OPENVINO 1" in (BUILD / "config.h").read_text()
)

needs_shared = pytest.mark.skipif(
    not (SHARED / "data").is_dir(), reason="needs the footage in ../shared/data"
)
needs_models = pytest.mark.skipif(not HAS_MODELS, reason="needs OpenVINO and the models")

# Every process that a test starts finds this build, and only this one.
sys.path.insert(0, str(ROOT / "scripts"))
os.environ["PATH"] = f"{COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
os.environ["GST_PLUGIN_PATH"] = str(BUILD / "plugin")
os.environ["GST_REGISTRY"] = str(BUILD / "registry.bin")
os.environ.pop("FACECLUSTER_MODEL_DIR", None)


def run(*command, check=True, timeout=60, **options):
    """Like subprocess.run, with the output as text, and shown if the command fails."""
    words = [str(word) for word in command]
    result = subprocess.run(
        words,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
        check=False,
        **options,
    )
    if check and result.returncode:
        pytest.fail(
            f"{shlex.join(words)} ended with {result.returncode}\n{result.stdout}{result.stderr}"
        )
    return result


def facecluster(*args, **options):
    return run(COMMAND, *args, **options)


def launch(description, **options):
    """Runs gst-launch-1.0. The description is split as a shell would, and may begin with -m."""
    return run("gst-launch-1.0", "--no-fault", *shlex.split(description), **options)


def read_cast(folder):
    return json.loads((Path(folder) / "cast.json").read_text(encoding="utf-8"))


def read_faces(folder):
    with (Path(folder) / "faces.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
