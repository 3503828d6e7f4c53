#!/usr/bin/python3
"""Scores both drama episodes alone, in one cast, and joined, and lists who is in both."""

import tempfile
from collections import defaultdict
from pathlib import Path

from measure import (
    COMMAND,
    EPISODES,
    accuracy,
    main_person_of_labels,
    read_rows,
    require_footage,
    run,
)


def describe(cast: Path, scratch: Path) -> None:
    faces = read_rows(cast / "faces.csv")
    labels: dict[str, list[list[str]]] = defaultdict(lambda: [[] for _ in EPISODES])
    for index, video in enumerate(EPISODES):
        own = [face for face in faces if face["source"] == str(index + 1)]
        print(f"{cast.name:8} {video.stem} {accuracy(own, video, scratch):.3f}")
        for label, person in main_person_of_labels(own, video).items():
            labels[person][index].append(label)
    shared = ["=".join(map("+".join, both)) for both in labels.values() if all(both)]
    print(f"{cast.name:8} {len(shared)} people in both, by their labels: {' '.join(shared)}")


def measure(scratch: Path) -> None:
    parts = [scratch / video.stem for video in EPISODES]
    for video, part in zip(EPISODES, parts, strict=True):
        run(COMMAND, video, "-o", part, "--quiet")
        print(
            f"alone    {video.stem} {accuracy(read_rows(part / 'faces.csv'), video, scratch):.3f}"
        )
    run(COMMAND, "join", *parts, "-o", scratch / "joined")
    describe(scratch / "joined", scratch)
    run(COMMAND, *EPISODES, "-o", scratch / "at-once", "--quiet")
    describe(scratch / "at-once", scratch)


if __name__ == "__main__":
    require_footage()
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder))
