#!/usr/bin/python3
"""Scores the videos as they are and in altered copies, and sorts the lost faces by cause.

A copy shows the same people through other pixels, so the detector and the embedder err elsewhere.
A setting that suits only the originals shows up as a gap between the columns.
"""

import runpy
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from measure import (
    SHARED,
    VIDEOS,
    Row,
    command,
    ffmpeg,
    read_rows,
    require_footage,
    run,
    score,
    table,
    truth_of,
    write_rows,
)

SHRINK = 0.7
CAUSES = ("missed", "two in a track", "split", "merged", "unknown")


def shift_back(row: Row, _: float) -> Row:
    return row | {"frame": str(int(row["frame"]) + 2)}


def mirror_back(row: Row, width: float) -> Row:
    return row | {"x": str(width - float(row["x"]) - float(row["w"]))}


def grow_back(row: Row, _: float) -> Row:
    return row | {key: str(float(row[key]) / SHRINK) for key in "xywh"}


# ffmpeg's filter, and what brings a face in its output back to the original.
COPIES: dict[str, tuple[str, Callable[[Row, float], Row]]] = {
    "Labels shifted": ("trim=start_frame=2", shift_back),
    "Mirrored": ("hflip", mirror_back),
    "Smaller": (f"scale=trunc(iw*{SHRINK}/2)*2:trunc(ih*{SHRINK}/2)*2", grow_back),
}


def score_copy(video: Path, name: str, folder: Path) -> float:
    alter, restore = COPIES[name]
    copy, cast = folder / "copy.mkv", folder / "cast"
    ffmpeg("-i", video, "-an", "-vf", alter, "-vsync", 0, "-qp", 0, "-preset", "ultrafast", copy)
    command(copy, cast)
    width = run("ffprobe", "-v", "error", "-show_entries", "stream=width", "-of", "csv=p=0", copy)
    faces = [restore(row, float(width)) for row in read_rows(cast / "faces.csv")]
    truth = [
        row
        for row in read_rows(truth_of(video))
        if row["frame"] != "0" or restore is not shift_back
    ]
    files = write_rows(folder / "faces.csv", faces), write_rows(folder / "truth.csv", truth)
    return float(score(*files)["accuracy"])


def main_labels(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """For each first of a pair, the second that it most often has."""
    return {first: second for (first, second), _ in reversed(Counter(pairs).most_common())}


def lost_shares(faces: Path, truth: Path) -> list[float]:
    """Of the labelled faces, for each of CAUSES."""
    scorer = runpy.run_path(str(SHARED / "tools" / "score"))
    found, true = scorer["rows_by_frame"](faces), scorer["rows_by_frame"](truth)
    hits = [
        (face, label["person"])
        for frame, labels in true.items()
        for face, label in scorer["match"](found.get(frame, []), labels)
        if label["person"] != "?"
    ]
    n_labelled = sum(label["person"] != "?" for labels in true.values() for label in labels)
    label_of_track = main_labels([(face["track"], label) for face, label in hits])
    label_of_person = main_labels([(face["person"], label) for face, label in hits])
    person_of_label = main_labels(
        [
            (label, face["person"])
            for face, label in hits
            if face["person"] and label_of_person[face["person"]] == label
        ]
    )
    lost = Counter({"missed": n_labelled - len(hits)})
    for face, label in hits:
        if not face["person"]:
            lost["unknown"] += 1
        elif label_of_person[face["person"]] != label:
            lost["merged" if label_of_track[face["track"]] == label else "two in a track"] += 1
        elif person_of_label[label] != face["person"]:
            lost["split"] += 1
    return [lost[cause] / n_labelled for cause in CAUSES]


def main(folder: Path) -> None:
    accuracies, losses = {}, {}
    for video in VIDEOS:
        command(video, folder / "cast")
        files = folder / "cast" / "faces.csv", truth_of(video)
        losses[video.stem] = lost_shares(*files)
        accuracies[video.stem] = [score(*files)["accuracy"]]
        accuracies[video.stem] += [score_copy(video, name, folder) for name in COPIES]
    for header, rows in (["Original", *COPIES], accuracies), (list(CAUSES), losses):
        rows["mean"] = [*map(mean, zip(*rows.values(), strict=True))]
        table(["Video", *header], ([name, *row] for name, row in rows.items()))


if __name__ == "__main__":
    require_footage()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
