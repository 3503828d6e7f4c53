"""Clustering problems as files, for the cluster-file program."""

import tempfile
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from measure import BUILD, Cost, timed
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

Array = NDArray[Any]
EMBEDDER_THRESHOLD = 0.36


@dataclass
class Problem:
    features: str
    rows: Array  # track by track
    sizes: Array  # each track's rows
    truth: Array  # each track's person
    cannot: list[tuple[int, int]] = field(default_factory=list)
    samples_linked: bool = True


def unit(rows: Array) -> Array:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), dtype="f4")


def solve(problem: Problem, method: str, people: int = 0) -> tuple[Array, Cost]:
    """Each track's cluster. The cost's seconds are those of the clustering alone."""
    count = len(problem.sizes)
    header = [count, *problem.rows.shape, 0, len(problem.cannot), problem.samples_linked]
    tracks = np.ones(count, dtype="u4,u4,f4,f4,u4")  # as FcProblemTrack
    tracks["f0"], tracks["f1"] = np.cumsum(problem.sizes) - problem.sizes, problem.sizes
    cannot = np.array([(a, b, 1) for a, b in problem.cannot], dtype="u4,u4,f4")
    with tempfile.NamedTemporaryFile() as file:
        for part in np.array(header, "u4"), np.array(EMBEDDER_THRESHOLD, "f4"), tracks, cannot:
            file.write(part.tobytes())
        problem.rows.tofile(file)
        file.flush()
        program = BUILD / "bench" / "cluster-file"
        cost = timed(program, file.name, method, problem.features, people, 0.5)
    seconds, *labels = cost.output.split()
    cost.seconds = float(seconds)
    return np.array(labels, dtype=int), cost


def accuracy(labels: Array, truth: Array, weights: Array | int = 1) -> float:
    """Under the best one-to-one match."""
    counts = np.zeros((labels.max() + 2, truth.max() + 1))
    np.add.at(counts, (labels + 1, truth), weights)
    return float(counts[1:][linear_sum_assignment(-counts[1:])].sum() / counts.sum())
