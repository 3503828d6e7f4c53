#!/usr/bin/python3
"""Times clustering alone, on made-up casts of a feature film's size and ten times that."""

import time
from collections.abc import Iterator

import numpy as np
from measure import table
from problems import EMBEDDER_THRESHOLD, Array, Problem, accuracy, solve, unit
from sklearn.cluster import AgglomerativeClustering, SpectralClustering
from sklearn.decomposition import sparse_encode

TRACKS, PEOPLE, SAMPLES = 1726, 58, 6
METHODS = ["auto", "csvfc", "double-spectral", "ncut", "spectral"]


def cast_of(tracks: int, people: int, random: np.random.Generator) -> Array:
    """A few leads and many extras."""
    shares = 1 / np.arange(1, people + 1)
    rest = random.choice(people, tracks - people, p=shares / shares.sum())
    return np.concatenate([np.arange(people), rest])


def embeddings(tracks: int, people: int) -> Problem:
    """Scores spread as the real embedder's do: one person about 0.55, strangers 0 +- 0.1."""
    random = np.random.default_rng(1)
    truth, spectrum = cast_of(tracks, people, random), np.arange(1, 257) ** -0.35
    centres = unit(random.normal(size=(people, 256)) * spectrum)
    noise = unit(random.normal(size=(tracks, 256)) * spectrum)
    vectors = unit(centres[truth] + noise * random.uniform(0.6, 1.2, (tracks, 1)))
    return Problem("embedding", vectors, np.ones(tracks, int), truth)


def colours() -> Problem:
    """About forty colours in a face, as real samples have."""
    random = np.random.default_rng(1)
    truth = cast_of(TRACKS, PEOPLE, random)
    palette = np.array([hue * 16 + level for hue in (0, 1, 2, 15) for level in range(2, 12)], "u1")
    faces = random.choice(palette, (PEOPLE, 576))[truth.repeat(SAMPLES)]
    rows = np.where(random.random(faces.shape) < 0.4, random.choice(palette, faces.shape), faces)
    return Problem("hsv-mi", rows, np.full(TRACKS, SAMPLES), truth)


def with_scikit_learn(method: str, vectors: Array) -> Array | None:
    if method == "auto":
        limit = 1 - EMBEDDER_THRESHOLD
        model = AgglomerativeClustering(
            None, metric="cosine", linkage="average", distance_threshold=limit
        )
        return np.asarray(model.fit_predict(vectors))
    similarity: Array = vectors @ vectors.T
    graph: Array
    if method == "spectral":
        graph = np.maximum(similarity, 0) ** 4
    elif method == "csvfc":
        graph = np.zeros(similarity.shape)
        for row, near in enumerate(np.argsort(-similarity)[:, 1:33]):
            code = sparse_encode(
                vectors[[row]], vectors[near], algorithm="lasso_cd", alpha=0.3, positive=True
            )[0]
            graph[row, near] = code / max(code.max(), 1e-9)
        graph += graph.T + 1e-6
    else:
        return None
    return np.asarray(SpectralClustering(PEOPLE, affinity="precomputed").fit_predict(graph))


def rows(problem: Problem, methods: list[str], compare: bool = False) -> Iterator[list[object]]:
    for method in methods:
        labels, cost = solve(problem, method)
        started = time.monotonic()
        theirs = with_scikit_learn(method, problem.rows) if compare else None
        seconds = time.monotonic() - started
        peer = "" if theirs is None else f"{seconds:.2f} s, {seconds / cost.seconds:.1f}x ours"
        yield [
            len(labels),
            problem.features,
            method,
            f"{cost.seconds:.2f}",
            f"{cost.megabytes:.0f}",
            accuracy(labels, problem.truth),
            peer,
        ]


def all_rows() -> Iterator[list[object]]:
    yield from rows(embeddings(10 * TRACKS, PEOPLE), METHODS)
    yield from rows(embeddings(10 * TRACKS, 10 * PEOPLE), METHODS)
    yield from rows(embeddings(TRACKS, PEOPLE), METHODS, compare=True)
    yield from rows(colours(), ["double-spectral"])


if __name__ == "__main__":
    table(["Tracks", "Features", "Method", "s", "MB", "Accuracy", "scikit-learn"], all_rows())
