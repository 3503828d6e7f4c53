#!/usr/bin/python3
"""Scores what a live run announces, track by track, against its own cast at the end.

The episodes run as fast as they can, with a snapshot for each minute of programme.
"""

import re
import tempfile
from collections import defaultdict
from pathlib import Path

from measure import EPISODES, accuracy, read_rows, require_footage, run

ELEMENTS = "! decodebin ! facedetect-track ! faceconstraints ! faceclustersink snapshot-interval=60"
APPEARANCE = re.compile(
    r"facecluster-appearance, person=\(uint\)(\d+),.* track=\(guint64\)(\d+),"
    r" start=\(double\)([^,]+), end=\(double\)([^,;]+)"
)


def measure(video: Path, scratch: Path) -> None:
    cast = scratch / video.stem
    output = run(
        "gst-launch-1.0",
        "--no-fault",
        "-m",
        "filesrc",
        f"location={video}",
        *ELEMENTS.split(),
        f"location={cast}",
    )
    pieces = defaultdict(list)
    for person, track, start, _ in APPEARANCE.findall(output):
        pieces[track].append((float(start), "" if person == "0" else person))

    faces = read_rows(cast / "faces.csv")
    at_end = accuracy(faces, video, scratch)
    # A piece that clustering took from its track has a number that was never announced. It counts
    # as unknown, against the live result.
    for face in faces:
        begun = [who for start, who in pieces[face["track"]] if start < float(face["time"]) + 0.001]
        face["person"] = begun[-1] if begun else ""
    print(f"{video.stem}: live {accuracy(faces, video, scratch):.3f}, at the end {at_end:.3f}")


if __name__ == "__main__":
    require_footage()
    with tempfile.TemporaryDirectory() as folder:
        for episode in EPISODES:
            measure(episode, Path(folder))
