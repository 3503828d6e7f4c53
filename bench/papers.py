#!/usr/bin/python3
"""Runs the two papers' experiments, and prints the tables of docs/papers.md."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np
from measure import SHARED, VIDEOS, command, read_rows, require_footage, table, truth_of, verb
from PIL import Image
from problems import Array, Problem, accuracy, solve, unit
from stereo import make_pair

SETS = SHARED / "data" / "sets"
LINKS = ["none", "cannot", "must", "all"]
SAMPLES = [1, 2, 3, 5, 6, 10, 19]
LONG_VIDEOS = [video for video in VIDEOS if "episode" in video.name]
OVERSPLIT = 2  # clusters for each true person, for the double spectral paper's F-measure


def gray(faces: list[Image.Image]) -> Array:
    rows = np.array(
        [list(face.resize((40, 50), Image.Resampling.BOX).getdata()) for face in faces], "f4"
    )
    return unit(rows - rows.mean(axis=1, keepdims=True))


def orl(samples: int) -> Problem:
    """Each person's photos in tracks. Each is 'on screen' with about two of other people's."""
    people = sorted((SETS / "orl").iterdir())
    per_person = 10 // samples
    photos = [path for one in people for path in sorted(one.iterdir())[: per_person * samples]]
    truth = np.arange(len(people)).repeat(per_person)
    others = np.random.default_rng(1).permutation(len(truth))
    cannot = [(a, int(b)) for a, b in enumerate(others) if truth[a] != truth[b]]
    rows = gray([Image.open(path) for path in photos])
    return Problem("gray", rows, np.full(len(truth), samples), truth, cannot)


def notting_hill(samples: int) -> Problem:
    labels = read_rows(SETS / "notting-hill" / "labels.csv")
    strip = Image.open(SETS / "notting-hill" / "faces.png")
    tracks = np.array([int(row["track"]) for row in labels])
    chosen = []
    for track in np.unique(tracks):
        faces = np.flatnonzero(tracks == track)
        chosen.append(np.unique(faces[np.linspace(0, len(faces) - 1, samples).astype(int)]))
    rows = gray([strip.crop((0, 60 * i, 60, 60 * i + 60)) for i in np.concatenate(chosen)])
    truth = np.array([int(labels[faces[0]]["person"]) for faces in chosen])
    return Problem("gray", rows, np.array([len(faces) for faces in chosen]), truth)


def csvfc(problem: Problem, links: str = "all") -> float:
    chosen = replace(
        problem,
        cannot=problem.cannot if links in ("all", "cannot") else [],
        samples_linked=links in ("all", "must"),
    )
    return accuracy(solve(chosen, "csvfc", len(set(problem.truth)))[0], problem.truth)


def recluster(cast: Path, truth: Path, measure: str, factor: int, *options: object) -> float:
    people = len({row["person"] for row in read_rows(truth)} - {"?"})
    verb("recluster", cast, "--people", factor * people, *options)
    return float(verb("evaluate", cast, truth)[measure])


def video_csvfc(cast: Path, video: Path, features: str, links: str) -> float:
    options = ("--method", "csvfc", "--features", features, "--links", links)
    return recluster(cast, truth_of(video), "accuracy", 1, *options)


def cuts(name: str, casts: list[tuple[Path, Path]]) -> list[object]:
    row: list[object] = [name]
    for method, gap in (
        ("spectral", 0),
        ("ncut", 0),
        ("double-spectral", 0),
        ("double-spectral", 0.5),
    ):
        options = ("--features", "hsv-mi", "--links", "all", "--method", method, "--gap-limit", gap)
        row.append(mean(recluster(*cast, "f_measure", OVERSPLIT, *options) for cast in casts))
    return row


def by_links(casts: dict[Path, Path]) -> Iterator[list[object]]:
    for name, problem in ("ORL, tracks of 2", orl(2)), ("Notting-Hill", notting_hill(6)):
        yield [name, "gray", *(csvfc(problem, links) for links in LINKS)]
    for features in "gray", "embedding":
        for video, cast in casts.items():
            yield [video.stem, features, *(video_csvfc(cast, video, features, x) for x in LINKS)]


def by_samples(casts: dict[int, dict[Path, Path]]) -> Iterator[list[object]]:
    yield ["ORL", *(csvfc(orl(n)) if n <= 5 else "" for n in SAMPLES)]
    yield ["Notting-Hill", *(csvfc(notting_hill(n)) for n in SAMPLES)]
    means = {
        samples: mean(video_csvfc(cast, video, "gray", "all") for video, cast in each.items())
        for samples, each in casts.items()
    }
    yield ["Episodes, mean", *(means.get(n, "") for n in SAMPLES)]


def unknown_count(casts: dict[Path, Path]) -> Iterator[list[object]]:
    for features in "embedding", "gray", "hsv-mi":
        for video, cast in casts.items():
            row: list[object] = [video.stem, features]
            for method in "auto", "csvfc", "double-spectral", "ncut", "spectral":
                options = ("--features", features, "--method", method, "--links", "all")
                row.append(recluster(cast, truth_of(video), "accuracy", 0, *options))
            yield row


def main(folder: Path) -> None:
    def casts_with(samples: int) -> dict[Path, Path]:
        casts = {video: folder / f"{video.stem}-{samples}.cast" for video in LONG_VIDEOS}
        for video, cast in casts.items():
            command(video, cast, "--samples", samples)
        return casts

    six, one = casts_with(6), casts_with(1)
    table(
        ["Video", "Features", "auto", "csvfc", "double-spectral", "ncut", "spectral"],
        unknown_count(six),
    )
    table(["CS-VFC on", "Features", *LINKS], by_links(six))
    table(["CS-VFC, gray, by samples a track", *map(str, SAMPLES)], by_samples({1: one, 6: six}))

    rows = [
        cuts(f"Episodes, mono, {name}", [(cast, truth_of(video)) for video, cast in casts.items()])
        for name, casts in (("1 sample", one), ("6 samples", six))
    ]
    pair = make_pair(LONG_VIDEOS[-1], folder)
    for samples in 1, 6:
        for name, options in ("mono", ()), ("stereo", ("--right", pair.right)):
            command(pair.left, folder / "pair.cast", "--samples", samples, *options)
            rows.append(cuts(f"Made pair, {name}, {samples}", [(folder / "pair.cast", pair.truth)]))
    table(["F-measure, hsv-mi", "spectral", "ncut", "double spectral", "with the gap"], rows)


if __name__ == "__main__":
    require_footage()
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
