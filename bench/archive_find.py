#!/usr/bin/python3
"""Times `facecluster find` in 100,000 tracks: the demo's, and random ones of 10,000 people.

The random tracks have no pictures, which `find` does not read. The store is in the page cache.
"""

import json
import sqlite3
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from measure import COMMAND, make_demo, run, timed

TRACKS, PEOPLE, DIMENSIONS = 100_000, 10_000, 256
COPY_TRACK = """INSERT INTO tracks SELECT ?1, run, ?1, ?1 * 100, ?1 * 100 + 39, ?1 * 4000000000,
    ?1 * 4000000000 + 1600000000, seen_at, width, height, is_stereo, ?1 * 4000000000, middle_x,
    middle_y, middle_size, NULL, NULL, quality, ?2 FROM tracks WHERE id = 1"""
COPY_EMBEDDING = "INSERT INTO embeddings SELECT ?, model, ? FROM embeddings WHERE track = 1"


def pad(cast: Path) -> None:
    vectors = np.random.default_rng(1).standard_normal((TRACKS + 1, DIMENSIONS), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    with closing(sqlite3.connect(cast / "cast.db")) as store, store:
        (last,) = store.execute("SELECT max (id) FROM tracks").fetchone()
        rows = range(last + 1, TRACKS + 1)
        store.executemany(COPY_TRACK, ((row, 3 + row % PEOPLE) for row in rows))
        store.executemany(COPY_EMBEDDING, ((row, vectors[row].tobytes()) for row in rows))


def measure(scratch: Path) -> None:
    cast = scratch / "cast"
    run(COMMAND, make_demo(scratch), "-o", cast)
    pad(cast)
    costs = [timed(COMMAND, "find", cast, cast / "people/1.jpg", "--json") for _ in range(5)]
    walls, cpus = [cost.seconds for cost in costs], [cost.cpu_seconds for cost in costs]
    found = json.loads(costs[-1].output)
    print(f"people found for person 1's portrait: {[match['id'] for match in found['matches']]}")
    print(f"median of 5: {statistics.median(walls):.2f} s, {statistics.median(cpus):.2f} CPU s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder))
