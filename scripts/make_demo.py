#!/usr/bin/python3
"""Make a short film of two portraits, and the truth about its faces.

usage: make_demo.py VIDEO.mp4       (the truth goes to VIDEO.truth.csv)

Both portraits are in the public domain: Eileen Collins by NASA (scikit-image's "astronaut") and
Grace Hopper by the US Navy (from Matplotlib). Tests import this module to stage their own scenes.
"""

import csv
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageOps

SIZE = (640, 360)
FRAME_RATE = 25

Box = tuple[float, float, float, float]  # x, y, width, height
Pose = tuple[float, float, float]  # the face's centre x and y, and its height, in pixels


@dataclass(frozen=True)
class Portrait:
    name: str
    path: str
    face: Box


# imageio has the same picture as scikit-image, in a package a twentieth of the size.
COLLINS = Portrait(
    "collins",
    "/usr/lib/python3/dist-packages/imageio/resources/images/astronaut.png",
    (178, 62, 92, 116),
)
HOPPER = Portrait(
    "hopper", "/usr/share/matplotlib/mpl-data/sample_data/grace_hopper.jpg", (174, 120, 178, 215)
)


@dataclass(frozen=True)
class Actor:
    """Moves evenly from start to end during a shot. Later actors stand in front."""

    portrait: Portrait
    start: Pose
    end: Pose | None = None

    def box(self, progress: float) -> Box:
        end = self.end or self.start
        x, y, height = (a + (b - a) * progress for a, b in zip(self.start, end, strict=True))
        width = height * self.portrait.face[2] / self.portrait.face[3]
        return (x - width / 2, y - height / 2, width, height)


@dataclass(frozen=True)
class Shot:
    frames: int
    actors: Sequence[Actor] = ()
    colour: str = "slategray"


@dataclass(frozen=True)
class Film:
    video: Path
    truth: Path


DEMO = (
    Shot(40, [Actor(COLLINS, (300, 170, 110), (320, 175, 150))], "steelblue"),
    Shot(40, [Actor(HOPPER, (230, 190, 130), (400, 185, 130))], "peru"),
    Shot(
        75,
        [
            Actor(HOPPER, (510, 95, 84), (130, 95, 84)),
            Actor(COLLINS, (130, 225, 96), (510, 225, 96)),
        ],
        "darkseagreen",
    ),
    Shot(15, [], "midnightblue"),
    Shot(40, [Actor(COLLINS, (420, 170, 140), (300, 180, 120))], "rosybrown"),
    Shot(40, [Actor(HOPPER, (320, 185, 160), (310, 180, 120))], "darkslategray"),
)


@cache
def _cutout(portrait: Portrait) -> tuple[Image.Image, tuple[int, int]]:
    """The head in a soft oval, and the place of its corner in the portrait."""
    x, y, width, height = portrait.face
    left, top = round(x - 0.4 * width), round(y - 0.5 * height)
    with Image.open(portrait.path) as photo:
        head = photo.convert("RGB").crop(
            (left, top, round(x + 1.4 * width), round(y + 1.4 * height))
        )
    edge = width / 12
    mask = Image.new("L", head.size)
    ImageDraw.Draw(mask).ellipse((edge, edge, head.width - edge, head.height - edge), fill=255)
    head.putalpha(mask.filter(ImageFilter.GaussianBlur(edge / 2)))
    return head, (left, top)


def draw_face(frame: Image.Image, portrait: Portrait, box: Box) -> None:
    head, (left, top) = _cutout(portrait)
    scale = box[3] / portrait.face[3]
    size = (round(head.width * scale), round(head.height * scale))
    head = head.resize(size, Image.Resampling.BILINEAR)
    x = box[0] - (portrait.face[0] - left) * scale
    y = box[1] - (portrait.face[1] - top) * scale
    frame.paste(head, (round(x), round(y)), head)


def frames(
    shots: Sequence[Shot], size: tuple[int, int] = SIZE, disparity: int = 0
) -> Iterator[tuple[Image.Image, list[tuple[Box, str]]]]:
    """Each frame with its faces. A disparity, in pixels, gives the right view of a stereo pair."""
    for shot in shots:
        shade = Image.linear_gradient("L").resize(size)
        backdrop = ImageOps.colorize(shade, shot.colour, "black", whitepoint=255, blackpoint=96)
        for index in range(shot.frames):
            frame, faces = backdrop.copy(), []
            for actor in shot.actors:
                x, y, width, height = actor.box(index / max(shot.frames - 1, 1))
                box = (x - disparity, y, width, height)
                draw_face(frame, actor.portrait, box)
                faces.append((box, actor.portrait.name))
            yield frame, faces


def make_still(path: Path, *actors: Actor, size: tuple[int, int] = SIZE) -> Path:
    """A photo, in the format that the name's suffix says."""
    frame, _ = next(frames([Shot(1, actors)], size))
    frame.save(path, quality=92)
    return path


def make_film(
    path: Path, shots: Sequence[Shot] = DEMO, size: tuple[int, int] = SIZE, disparity: int = 0
) -> Film:
    """H.264 in MP4, with a row of truth for every face in every frame."""
    film = Film(path, path.with_suffix(".truth.csv"))
    pipeline = (
        f"fdsrc blocksize=1048576 ! rawvideoparse format=rgbx width={size[0]} height={size[1]}"
        f" framerate={FRAME_RATE}/1 ! videoconvert ! video/x-raw,format=I420"
        " ! x264enc speed-preset=veryfast pass=qual quantizer=20 bitrate=20000 threads=1"
        " ! mp4mux faststart=true ! filesink"
    )
    command = ["gst-launch-1.0", "--no-fault", "-q", *pipeline.split(), f"location={path}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder, film.truth.open("w") as file:
        assert encoder.stdin
        truth = csv.writer(file, lineterminator="\n")
        truth.writerow(["frame", "x", "y", "w", "h", "person"])
        for index, (frame, faces) in enumerate(frames(shots, size, disparity)):
            encoder.stdin.write(frame.tobytes("raw", "RGBX"))
            truth.writerows([index, *(round(n) for n in box), name] for box, name in faces)
    if encoder.returncode:
        raise subprocess.CalledProcessError(encoder.returncode, command)
    return film


if __name__ == "__main__":
    match sys.argv:
        case [_, video] if not video.startswith("-"):
            make_film(Path(video))
        case _:
            sys.exit(__doc__)
