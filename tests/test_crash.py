"""Nothing is lost to a kill, a full disk or a second writer, and no bad store is touched."""

import json
import os
import shutil
import signal
import sqlite3
import stat
import subprocess
from contextlib import closing, contextmanager

import pytest
from support import COMMAND, facecluster, launch, needs_models, read_cast, read_faces, run
from test_live import ELEMENTS, query, running, wait_for

pytestmark = needs_models

REPORTS = ["cast.json", "faces.csv", "cast.vtt", "cast.edl", "people/1.jpg", "people/2.jpg"]


def reports(cast):
    return {name: (cast / name).read_bytes() for name in REPORTS}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def change(cast, sql):
    with closing(sqlite3.connect(cast / "cast.db")) as store:
        store.executescript(sql)


@contextmanager
def slow_run(video, cast):
    """A run that has stored a track, and has most of the video before it."""
    before = query(cast, "SELECT id FROM tracks")
    pipeline = f"filesrc location={video} ! decodebin ! identity sleep-time=15000 ! {ELEMENTS}"
    with running("gst-launch-1.0", "--no-fault", *pipeline.split(), f"location={cast}") as writer:
        wait_for(lambda: len(query(cast, "SELECT id FROM tracks")) > len(before), writer)
        yield writer


@pytest.fixture(scope="module")
def undisturbed(demo, tmp_path_factory):
    cast = tmp_path_factory.mktemp("crash") / "cast"
    facecluster(demo.video, "-o", cast)
    return cast


@pytest.fixture
def cast(undisturbed, tmp_path):
    return shutil.copytree(undisturbed, tmp_path / "cast")


def test_the_folder_is_private(undisturbed):
    for path in [undisturbed, *undisturbed.rglob("*")]:
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path


def test_a_killed_run_keeps_its_tracks_and_a_rerun_makes_it_whole(demo, undisturbed, tmp_path):
    with slow_run(demo.video, tmp_path) as writer:
        writer.kill()
    rescued = shutil.copytree(tmp_path, tmp_path.with_name("rescued"))
    facecluster("recluster", rescued)
    assert [face["frame"] for face in read_faces(rescued)[:40]] == list(map(str, range(40)))
    assert not read_cast(rescued)["sources"][0]["complete"]

    facecluster(demo.video, "-o", tmp_path)
    assert reports(tmp_path) == reports(undisturbed)


def test_a_killed_rerun_leaves_the_earlier_result(demo, undisturbed, cast):
    with slow_run(demo.video, cast) as writer:
        writer.kill()
    assert reports(cast) == reports(undisturbed)
    facecluster("recluster", cast)
    assert reports(cast) == reports(undisturbed)


def test_a_short_rerun_does_not_replace_what_a_killed_run_stored(demo, tmp_path):
    with slow_run(demo.video, tmp_path) as writer:
        writer.kill()
    stored = query(tmp_path, "SELECT id FROM tracks")
    launch(
        f"filesrc location={demo.video} ! decodebin ! identity eos-after=10"
        f" ! {ELEMENTS} location={tmp_path}"
    )
    assert query(tmp_path, "SELECT id FROM tracks") == stored


@pytest.mark.parametrize("share", [0, 0.5], ids=["empty", "truncated"])
def test_a_rerun_on_a_file_gone_bad_leaves_the_earlier_result(share, demo, tmp_path):
    video, cast = shutil.copy(demo.video, tmp_path / "film.mp4"), tmp_path / "cast"
    facecluster(video, "-o", cast)
    before = reports(cast)
    os.truncate(video, int(share * video.stat().st_size))
    assert facecluster(video, "-o", cast, check=False).stderr
    facecluster("recluster", cast)
    assert reports(cast) == before


def test_during_a_run_readers_and_names_work_and_writers_are_refused(demo, cast, tmp_path):
    with slow_run(demo.video, cast) as writer:
        writer.send_signal(signal.SIGSTOP)  # so that it outlasts the others on any machine
        assert facecluster("find", cast, cast / "people/1.jpg").stdout
        for words in [(demo.video, "-o", cast, "--force"), ("forget", cast, 1)]:
            second = facecluster(*words, check=False)
            assert (second.returncode, "in use" in second.stderr) == (1, True)
        facecluster("join", cast, "-o", tmp_path / "copy")
        facecluster("name", cast, 1, "Ada")
        writer.send_signal(signal.SIGCONT)
        writer.communicate(timeout=60)
    assert read_cast(cast)["people"][0]["name"] == "Ada"
    assert len(read_cast(tmp_path / "copy")["people"]) == 2


@pytest.mark.parametrize("room_kb", [16, 200, 380])
def test_a_full_disk_is_named_and_loses_nothing(room_kb, demo, undisturbed, cast, tmp_path):
    if subprocess.run(["unshare", "-rm", "true"], check=False).returncode:
        pytest.skip("needs a mount namespace, for a small file system")
    used_kb = sum(len(data) // 1024 + 4 for data in contents(cast).values())
    (tmp_path / "disk").mkdir()
    other = shutil.copy(demo.video, tmp_path / "other.mp4")
    script = (
        f"mount -t tmpfs -o size={used_kb + room_kb}k none disk && cp -a cast disk"
        ' && { "$@" -o disk/cast; status=$?; cp -a disk/cast after; exit $status; }'
    )
    result = run(
        "unshare", "-rm", "sh", "-c", script, "sh", COMMAND, other, cwd=tmp_path, check=False
    )
    assert result.returncode == 1
    assert "full" in result.stderr or "No space left" in result.stderr
    after = tmp_path / "after"
    assert (after / "people/1.jpg").read_bytes() == reports(undisturbed)["people/1.jpg"]
    assert len(read_cast(after)["people"]) == 2

    facecluster(other, "-o", after)
    facecluster(other, "-o", cast)
    assert reports(after) == reports(cast)


def scribble(cast, offset):
    with (cast / "cast.db").open("r+b") as store:
        store.seek(offset)
        store.write(b"\xa5" * 4096)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda cast: change(cast, "PRAGMA user_version = 99"), "newer"),
        (lambda cast: change(cast, "PRAGMA application_id = 7"), "another program"),
        (lambda cast: scribble(cast, 0), "damaged"),
        (lambda cast: scribble(cast, 10 * 4096), "damaged"),
        (lambda cast: os.truncate(cast / "cast.db", 50000), "damaged"),
        (lambda cast: os.truncate(cast / "cast.db", 0), "damaged"),
    ],
    ids=["newer", "foreign", "header", "page", "truncated", "emptied"],
)
def test_a_bad_store_is_refused_untouched(spoil, complaint, demo, cast, tmp_path):
    spoil(cast)
    before = contents(cast)
    for words in [(demo.video, "-o", cast), ("recluster", cast), ("forget", cast, 1)]:
        result = facecluster(*words, check=False)
        assert (result.returncode, complaint in result.stderr) == (1, True), result.stderr
    assert facecluster("join", cast, "-o", tmp_path / "joined", check=False).returncode == 1
    assert contents(cast) == before


def test_another_models_embeddings_are_made_again_and_never_compared(undisturbed, cast):
    # Half the tracks get one and the same vector: compared, they would be a person.
    change(
        cast,
        "UPDATE embeddings SET model = 'other', vector = x'0000803f" + "00" * 1020 + "'"
        " WHERE track % 2",
    )
    found = json.loads(facecluster("find", cast, cast / "people/1.jpg", "--json").stdout)
    assert [match["id"] for match in found["matches"]] == [1]
    assert min(appearance["score"] for appearance in found["matches"][0]["appearances"]) > 0.5
    facecluster("recluster", cast)
    assert read_faces(cast) == read_faces(undisturbed)
    assert len(query(cast, "SELECT DISTINCT model FROM embeddings")) == 1
