#!/usr/bin/python3
"""Times each interface and verb, on a short clip and on an episode."""

import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import (
    BUILD,
    COMMAND,
    EPISODES,
    FOOTAGE,
    Cost,
    command,
    decode,
    in_turns,
    launch,
    require_footage,
    table,
    timed,
)

METHODS = ("auto", "csvfc", "double-spectral", "ncut", "spectral")


def join(cast: Path, other: Path, joined: Path) -> Cost:
    shutil.rmtree(joined, ignore_errors=True)
    return timed(COMMAND, "join", cast, other, "-o", joined)


def measure(video: Path, folder: Path) -> dict[str, float]:
    cast, other, fresh = folder / "cast", folder / "other", folder / "fresh"
    command(video, cast)
    command(FOOTAGE / "scifi_bridge.mp4", other)
    portrait = shutil.copy(cast / "people" / "1.jpg", folder)
    shutil.copytree(cast, folder / "copy")  # other features change the ids
    recluster = partial(timed, COMMAND, "recluster", folder / "copy", "--features")
    runs: dict[str, Callable[[], Cost]] = {
        "decoding alone": partial(decode, video),
        "launch line": partial(launch, video, fresh),
        "command": partial(command, video, fresh),
        "C example": partial(timed, BUILD / "examples" / "list-faces", video),
        "command, `--right` the same file": partial(command, video, fresh, "--right", video),
        "`recluster`, `gray`, `csvfc`": partial(recluster, "gray", "--method", "csvfc"),
        "`recluster`, `hsv-mi`, `double-spectral`": partial(
            recluster, "hsv-mi", "--method", "double-spectral"
        ),
        **{
            f"`recluster`, `{name}`": partial(recluster, "embedding", "--method", name)
            for name in METHODS
        },
        "`name`, with all reports": partial(timed, COMMAND, "name", cast, 1, "Lead"),
        "`find`": partial(timed, COMMAND, "find", cast, portrait),
        "`join` with another cast": partial(join, cast, other, fresh),
        "`render --sheet`": partial(
            timed, COMMAND, "render", cast, "--sheet", "-f", "-o", folder / "sheet.jpg"
        ),
    }
    return {name: cost.seconds for name, cost in zip(runs, in_turns(*runs.values()), strict=True)}


if __name__ == "__main__":
    require_footage()
    with tempfile.TemporaryDirectory() as scratch:
        videos = FOOTAGE / "film_trio.mp4", EPISODES[0]
        short, long = (measure(video, Path(tempfile.mkdtemp(dir=scratch))) for video in videos)
    table(
        ["Seconds", *(video.stem for video in videos)],
        ([name, f"{short[name]:.2f}", f"{long[name]:.2f}"] for name in short),
    )
