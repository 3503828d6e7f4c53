#!/usr/bin/python3
"""Times the product beside decoding alone and the peers, in one run, and scores them.

usage: run.py [PART...]    parts: videos, sizes, lfw, plot (default: all)
"""

import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean, median

from measure import (
    CLIPS,
    FOOTAGE,
    LABEL_STEP,
    ROOT,
    SHARED,
    VIDEOS,
    Cost,
    by_frame,
    command,
    decode,
    ffmpeg,
    in_turns,
    launch,
    read_rows,
    require_footage,
    score,
    table,
    timed,
    truth_of,
)

Rows = Iterator[list[object]]
SITCOM = FOOTAGE / "sitcom_episode_1.mp4"
PEERS = ("script", "dlib")
SETTINGS = {
    "default": (),
    "samples=1": ("--samples", 1),
    "detect-interval=4": ("--detect-interval", 4),
    "min-face-size=60": ("--min-face-size", 60),
}


def peer(name: str, video: Path, faces: Path) -> Cost:
    return timed(SHARED / "tools" / "peer", name, video, faces)


def people_of_two_seconds(faces: Path, truth: Path) -> str:
    """Found and true, both counted on the labelled faces, since the truth leaves extras out."""
    rows = read_rows(faces)
    rate = int(rows[-1]["frame"]) / (float(rows[-1]["time"]) - float(rows[0]["time"]))
    found_in = by_frame(rows)
    found: Counter[str] = Counter()
    true: Counter[str] = Counter()
    for face in (face for face in read_rows(truth) if face["person"] != "?"):
        true[face["person"]] += 1
        found.update(
            row["person"]
            for row in found_in.get(int(face["frame"]), [])
            if row["person"]
            and max(abs(float(row[k]) - float(face[k])) for k in "xy") < float(face["w"]) / 2
        )
    least = 2 * rate / LABEL_STEP
    return "/".join(str(sum(n >= least for n in counts.values())) for counts in (found, true))


def videos(folder: Path) -> None:
    cast, theirs = folder / "cast", folder / "peer.csv"
    launch(VIDEOS[-1], cast)  # so that no timed run compiles the networks
    peer("script", VIDEOS[-1], theirs)
    speeds: list[list[object]] = []
    scores: list[list[object]] = []
    accuracies = []
    for video in VIDEOS:
        alone, script, by_command, ours = in_turns(
            partial(decode, video),
            partial(peer, "script", video, theirs),
            partial(command, video, cast),
            partial(launch, video, cast),
        )
        result, their_result = (score(f, truth_of(video)) for f in (cast / "faces.csv", theirs))
        speeds.append(
            [
                video.stem,
                f"{ours.seconds:.2f}",
                f"{ours.cpu_seconds:.1f}",
                f"{ours.megabytes:.0f}",
                f"{alone.seconds / ours.seconds:.0%}",
                *(f"{script.seconds / cost.seconds:.2f}x" for cost in (ours, by_command, alone)),
            ]
        )
        accuracies.append((result["accuracy"], their_result["accuracy"]))
        people = people_of_two_seconds(cast / "faces.csv", truth_of(video))
        scores.append(
            [
                video.stem,
                *accuracies[-1],
                *(result[k] for k in ("recall", "purity", "track_purity")),
                people,
            ]
        )
    table(
        [
            "Video",
            "s",
            "CPU s",
            "MB",
            "Of decoding's speed",
            "Launch line over peer",
            "Command over peer",
            "Decoding over peer",
        ],
        speeds,
    )
    scores.append(["mean", *map(mean, zip(*accuracies, strict=True)), "", "", "", ""])
    table(
        [
            "Video",
            "Accuracy",
            "Peer's",
            "Recall",
            "Purity",
            "Track purity",
            "People of 2 s, found/true",
        ],
        scores,
    )


def size_rows(folder: Path) -> Rows:
    cast, fast = folder / "cast", ("-an", "-preset", "veryfast")
    drama, blank = ("-i", VIDEOS[0]), ("-stream_loop", 11, "-i", CLIPS / "no_faces_hlg.mov")
    for name, source, options in [
        ("SD, 2 Mb/s, 60 s", drama, ("-t", 60, "-s", "720x404", "-b:v", "2M")),
        ("1080p, 8 Mb/s, 60 s", drama, ("-t", 60, "-s", "1920x1080", "-b:v", "8M")),
        (
            "4K, 10 bits, 25 Mb/s, 6 s",
            drama,
            ("-t", 6, "-s", "3840x2160", "-b:v", "25M", "-pix_fmt", "yuv420p10le"),
        ),
        ("No faces, 1080p, 8 Mb/s, 40 s", blank, ("-b:v", "8M", "-pix_fmt", "yuv420p")),
        (
            "Crowd, 540p, 20 s",
            ("-stream_loop", 3, "-i", CLIPS / "marathon_crowd.mkv"),
            ("-b:v", "6M"),
        ),
    ]:
        video = folder / "made.mp4"
        ffmpeg(*source, *options, *fast, video)
        alone, ours = in_turns(partial(decode, video), partial(launch, video, cast))
        yield [
            name,
            f"{ours.seconds:.2f}",
            f"{ours.megabytes:.0f}",
            f"{alone.seconds / ours.seconds:.0%}",
        ]

    photo = [command(CLIPS / "portraits" / "a2.jpg", cast) for _ in range(5)]
    yield ["One photo", f"{median(c.seconds for c in photo):.2f}", f"{photo[0].megabytes:.0f}", ""]
    short = next(video for video in VIDEOS if video.stem == "scifi_bridge")
    ffmpeg("-stream_loop", 9, "-i", short, "-an", "-c", "copy", folder / "long.mp4")
    for name, video in (short.stem, short), ("the same, ten times over", folder / "long.mp4"):
        ours = launch(video, cast)
        yield [name, f"{ours.seconds:.2f}", f"{ours.megabytes:.0f}", ""]


def sizes(folder: Path) -> None:
    table(["Input", "s", "MB", "Of decoding's speed"], size_rows(folder))


def lfw(folder: Path) -> None:
    photos, cast = SHARED / "data" / "sets" / "lfw", folder / "cast"
    cost = command(photos, cast)
    people = [
        path.parent.name for path in sorted(photos.glob("*/*.jpg"))
    ]  # as sources are numbered
    nearest: dict[int, tuple[float, str]] = {}
    for row in read_rows(cast / "faces.csv"):
        x, y, w, h = (float(row[key]) for key in "xywh")
        found = abs(x + w / 2 - 125) + abs(y + h / 2 - 125), row["person"]
        nearest[int(row["source"])] = min(nearest.get(int(row["source"]), found), found)
    clusters = [nearest.get(n, (0, ""))[1] or f"none {n}" for n in range(1, len(people) + 1)]
    both, by_cluster, by_person = (
        Counter(zip(clusters, people, strict=True)),
        Counter(clusters),
        Counter(people),
    )
    precision = sum(n * n / by_cluster[c] for (c, _), n in both.items()) / len(people)
    recall = sum(n * n / by_person[p] for (_, p), n in both.items()) / len(people)
    row_of_scores = [precision, recall, 2 * precision * recall / (precision + recall)]
    table(
        ["LFW photos", "s", "B-cubed precision", "recall", "F"],
        [[len(people), f"{cost.seconds:.1f}", *row_of_scores]],
    )


def plot(folder: Path) -> None:
    """Writes docs/accuracy-speed.png."""
    alone = in_turns(partial(decode, SITCOM))[0].seconds
    runs = {
        name: partial(command, SITCOM, folder / name, *options)
        for name, options in SETTINGS.items()
    }
    runs |= {f"peer {name}": partial(peer, name, SITCOM, folder / f"{name}.csv") for name in PEERS}
    faces = [folder / name / "faces.csv" for name in SETTINGS] + [
        folder / f"{name}.csv" for name in PEERS
    ]
    points = {
        name: (cost.seconds, score(path, truth_of(SITCOM))["accuracy"])
        for name, cost, path in zip(runs, in_turns(*runs.values()), faces, strict=True)
    }
    table(
        [SITCOM.stem, "s", "Over the default's time", "Accuracy"],
        (
            [name, f"{s:.2f}", f"{s / points['default'][0]:.2f}x", a]
            for name, (s, a) in points.items()
        ),
    )

    from matplotlib.figure import Figure  # late, since a child starts with this process's memory

    figure = Figure((7, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, (seconds, accuracy) in points.items():
        axes.plot(100 * alone / seconds, accuracy, "s" if "peer" in name else "o", label=name)
    axes.set(
        xlabel="speed, as % of decoding alone", ylabel="accuracy", xlim=(0, 100), title=SITCOM.stem
    )
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(ROOT / "docs" / "accuracy-speed.png", dpi=100)


PARTS: dict[str, Callable[[Path], None]] = {f.__name__: f for f in (videos, sizes, lfw, plot)}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS) or not shutil.which("ffmpeg"):
        sys.exit(f"{__doc__}It needs ffmpeg, and a build that scripts/test has made.")
    require_footage()
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](Path(scratch))
