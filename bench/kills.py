#!/usr/bin/python3
"""Kills runs on the demo clip at random moments, and checks each store and the run after it.

usage: kills.py [COUNT]       (200; every other kill is of a re-run into a finished cast)
"""

import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from measure import COMMAND, make_demo, read_rows, run

REPORTS = ("cast.json", "faces.csv", "cast.vtt", "cast.edl", "index.html", "people/1.jpg")
WHOLE_TRACKS = """SELECT count (*), total (id IN (SELECT track FROM faces)
    AND id IN (SELECT track FROM samples) AND id IN (SELECT track FROM portraits)
    AND id IN (SELECT track FROM embeddings)) FROM tracks"""


def reports(cast: Path) -> list[bytes]:
    return [(cast / name).read_bytes() for name in REPORTS]


def count_tracks(cast: Path) -> int:
    """Raises if the store is damaged or a track is not whole."""
    if not (cast / "cast.db").exists():
        return 0
    with closing(sqlite3.connect(cast / "cast.db")) as store:
        if store.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            raise ValueError("the store is damaged")
        if not store.execute("SELECT * FROM sqlite_schema").fetchall():
            return 0
        tracks, whole = store.execute(WHOLE_TRACKS).fetchone()
    if tracks != whole:
        raise ValueError("a track is not whole")
    return int(tracks)


def measure(scratch: Path, count: int) -> None:
    video, reference, cast = make_demo(scratch), scratch / "reference", scratch / "cast"
    command = [str(word) for word in (COMMAND, video, "--quiet", "--force", "-o")]

    def run_whole(location: Path) -> float:
        started = time.monotonic()
        run(*command, location)
        return time.monotonic() - started

    seconds = run_whole(reference)
    n_tracks = len({face["track"] for face in read_rows(reference / "faces.csv")})
    chance, outcomes = random.Random(1), Counter[str]()

    while outcomes.total() < count:
        is_rerun = outcomes.total() % 2 == 1
        shutil.rmtree(cast, ignore_errors=True)
        if is_rerun:
            shutil.copytree(reference, cast)
        with subprocess.Popen([*command, cast], stdout=subprocess.DEVNULL) as victim:
            time.sleep(chance.uniform(0, seconds))
            victim.kill()
        if victim.returncode == 0:
            continue
        # On a copy, so that the product finds the store as the kill left it.
        copy = Path(tempfile.mkdtemp(dir=scratch))
        if cast.exists():
            shutil.copytree(cast, copy, dirs_exist_ok=True)
        stored = count_tracks(copy)
        if is_rerun and (stored < n_tracks or reports(cast) != reports(reference)):
            sys.exit("A killed re-run lost the earlier result")
        seconds = run_whole(cast)
        if reports(cast) != reports(reference):
            sys.exit("The run after a kill differs from an undisturbed one")
        outcomes[f"{'re-run' if is_rerun else 'first run'}, {stored:2} tracks in the store"] += 1
        shutil.rmtree(copy)
        print(outcomes.total(), end="\r", file=sys.stderr)
    for outcome, times in sorted(outcomes.items()):
        print(f"{times:4}  {outcome}")
    print(f"{count} kills: no store lost or damaged, and each next run gave the undisturbed cast")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), int(sys.argv[1]) if len(sys.argv) > 1 else 200)
