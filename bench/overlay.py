#!/usr/bin/python3
"""Measure facetrackoverlay: how much of a hidden person it covers, and the time that it adds.

"cover" hides the person with the most labelled faces, and reads the painted frames themselves. A
face counts as covered when 95 % of its labelled box has the cover's grey. "time" runs the usual
pipeline with and without the overlay, in turns, and compares the least times.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import gi
import numpy as np
from measure import (
    FOOTAGE,
    Row,
    by_frame,
    command,
    decode,
    main_person_of_labels,
    read_rows,
    require_footage,
    truth_of,
)
from numpy.typing import NDArray
from PIL import Image

COVER_LUMA = 57  # 0x30 in video range
COVERED_SHARE = 0.95

Luma = NDArray[np.uint8]


def edges(face: Row) -> tuple[int, int, int, int]:
    x, y, width, height = (round(float(face[key])) for key in "xywh")
    return x, y, x + width, y + height


def painted_frames(video: Path, elements: str, wanted: set[int]) -> Iterator[tuple[int, Luma]]:
    gi.require_version("Gst", "1.0")
    from gi.repository import Gst

    Gst.init(None)
    pipeline = Gst.parse_launch(
        f'filesrc location="{video}" ! decodebin ! {elements} ! video/x-raw,format=I420'
        " ! appsink name=sink sync=false max-buffers=4"
    )
    pipeline.set_state(Gst.State.PLAYING)
    frame = 0
    while sample := pipeline.get_by_name("sink").emit("try-pull-sample", 30 * Gst.SECOND):
        if frame in wanted:
            caps = sample.get_caps().get_structure(0)
            width, height = caps.get_value("width"), caps.get_value("height")
            pixels = sample.get_buffer().extract_dup(0, (width + 3) // 4 * 4 * height)
            yield frame, np.frombuffer(pixels, np.uint8).reshape(height, -1)
        frame += 1
    failure = pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR)
    pipeline.set_state(Gst.State.NULL)
    if failure or frame <= max(wanted):
        raise SystemExit(failure.parse_error()[0].message if failure else "The video ended early")


def measure_cover(video: Path, cast: Path, options: argparse.Namespace) -> None:
    truth = by_frame(read_rows(truth_of(video)))
    labels = Counter(face["person"] for faces in truth.values() for face in faces)
    del labels["?"]
    label = options.person or labels.most_common(1)[0][0]
    person = main_person_of_labels(read_rows(cast / "faces.csv"), video)[label]
    elements = (
        f"facedetect-track detect-interval={options.detect_interval} ! facetrackoverlay"
        f' cast="{cast}" hide=chosen people={person}'
    )
    covered: Counter[str] = Counter()
    for frame, luma in painted_frames(video, elements, set(truth)):
        for face in truth[frame]:
            left, top, right, bottom = edges(face)
            share = np.mean(luma[top:bottom, left:right] == COVER_LUMA)
            covered[face["person"]] += int(share >= COVERED_SHARE)
            if face["person"] == label and share < COVERED_SHARE:
                print(
                    f"  frame {frame}: {share:.0%} of {right - left}x{bottom - top} at {left},{top}"
                )
                if options.misses:
                    Image.fromarray(luma).save(options.misses / f"{video.stem}-{frame:06}.png")
    others = labels.total() - labels[label]
    print(
        f"{video.stem}: {covered[label]} of {label}'s {labels[label]} faces are covered"
        f" ({covered[label] / labels[label]:.2%}),"
        f" and {sum(covered[other] for other in labels if other != label)} of the others' {others}"
    )


def run_seconds(video: Path, overlay: str) -> tuple[float, float]:
    """Wall-clock and processor time."""
    elements = f"facedetect-track ! faceconstraints ! {overlay} faceclustersink"
    cost = decode(video, *elements.split())
    return cost.seconds, cost.cpu_seconds


def measure_time(video: Path, cast: Path, repeats: int) -> None:
    overlays = {
        "no overlay": "",
        "track numbers": "facetrackoverlay !",
        "names": f"facetrackoverlay cast={cast} !",
        "one hidden": f"facetrackoverlay cast={cast} hide=chosen people=1 !",
    }
    runs = [[run_seconds(video, overlay) for overlay in overlays.values()] for _ in range(repeats)]
    least = np.min(runs, axis=0)
    for name, (wall, processor), added in zip(overlays, least, least / least[0] - 1, strict=True):
        print(
            f"{name:14} {wall:6.2f} s ({added[0]:+.1%})  {processor:6.2f} CPU s ({added[1]:+.1%})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["cover", "time"])
    parser.add_argument("clip", help=f"a name in {FOOTAGE}, such as drama_episode_1")
    parser.add_argument("--cast", type=Path, help="the clip's cast, if there is one already")
    parser.add_argument("--person", help="the label to hide, in place of the lead")
    parser.add_argument("--misses", type=Path, help="a folder for the frames that show the face")
    parser.add_argument("--detect-interval", type=int, default=0, help="render uses 1")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    require_footage()
    video = FOOTAGE / f"{options.clip}.mp4"
    with tempfile.TemporaryDirectory() as folder:
        cast = options.cast or Path(folder) / "cast"
        if not options.cast:
            command(video, cast)
        if options.measure == "cover":
            measure_cover(video, cast, options)
        else:
            measure_time(video, cast, options.repeats)


if __name__ == "__main__":
    main()
