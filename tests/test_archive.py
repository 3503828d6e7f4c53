"""Many sources in one cast: at once, by join, and spread over GNU parallel."""

import shutil

import pytest
from PIL import Image
from support import ROOT, facecluster, needs_models, read_cast, read_faces, run
from test_live import A_SHOT, B_SHOT, query

from make_demo import COLLINS, Actor, make_film, make_still  # isort: skip

pytestmark = needs_models

ORIENTATION_TAG = 0x112
# What a camera stores for each EXIF orientation, given the upright picture.
STORED = {
    1: None,
    2: Image.FLIP_LEFT_RIGHT,
    3: Image.ROTATE_180,
    4: Image.FLIP_TOP_BOTTOM,
    5: Image.TRANSPOSE,
    6: Image.ROTATE_90,
    7: Image.TRANSVERSE,
    8: Image.ROTATE_270,
}


def who_is_where(cast):
    """For each person, the names of the sources that they are in."""
    result = read_cast(cast)
    names = {source["id"]: source["name"] for source in result["sources"]}
    return sorted(
        sorted({names[appearance["source"]] for appearance in person["appearances"]})
        for person in result["people"]
    )


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    for name, shots in {"a": [A_SHOT], "b": [B_SHOT], "both": [A_SHOT, B_SHOT]}.items():
        make_film(folder / f"{name}.mp4", shots).truth.unlink()
    return folder


@pytest.fixture
def archive(films, tmp_path):
    return shutil.copytree(films, tmp_path / "archive")


EVERYONE = [["a.mp4", "both.mp4"], ["b.mp4", "both.mp4"]]


def test_a_folder_of_videos_and_photos_is_one_cast_whatever_the_jobs(archive, tmp_path):
    (archive / "stills").mkdir()
    make_still(archive / "stills/a.png", *A_SHOT.actors)
    (archive / "notes.txt").write_text("Not a video.")
    for jobs in (1, 4):
        facecluster(archive, "-o", tmp_path / f"{jobs}.cast", "--jobs", jobs)
    assert who_is_where(tmp_path / "1.cast") == [["a.mp4", "a.png", "both.mp4"], EVERYONE[1]]
    assert read_cast(tmp_path / "1.cast") == read_cast(tmp_path / "4.cast")


def test_only_what_has_changed_is_read_again(archive, tmp_path):
    cast = tmp_path / "cast"

    def read_again(*options):
        ((last,),) = query(cast, "SELECT max (id) FROM runs")
        facecluster(archive, "-o", cast, *options)
        sql = f"SELECT name FROM runs JOIN sources ON source = sources.id WHERE runs.id > {last}"
        return sorted(name for (name,) in query(cast, sql))

    facecluster(archive, "-o", cast)
    assert read_again() == []
    shutil.copy(archive / "b.mp4", archive / "a.mp4")
    assert read_again() == ["a.mp4"]
    assert who_is_where(cast) == [["a.mp4", "b.mp4", "both.mp4"], ["both.mp4"]]
    assert len(read_again("--force")) == 3
    assert len(read_again("--force", "--samples", 2)) == len(read_again("--samples", 3)) == 3


def test_a_bad_file_is_listed_and_the_others_are_read(archive, tmp_path):
    (archive / "ab.mp4").write_bytes(b"This is no video. " * 100)
    result = facecluster(archive, "-o", tmp_path / "cast", check=False)
    assert result.returncode == 1
    assert "ab.mp4" in result.stderr
    assert who_is_where(tmp_path / "cast") == EVERYONE
    assert len(read_cast(tmp_path / "cast")["sources"]) == 3


def test_one_name_in_two_folders_is_two_sources_and_one_file_by_two_ways_is_one(films, tmp_path):
    for folder, film in [("monday", "a.mp4"), ("tuesday", "b.mp4")]:
        (tmp_path / folder).mkdir()
        shutil.copy(films / film, tmp_path / folder / "news.mp4")
    (tmp_path / "latest").symlink_to("tuesday")
    facecluster("monday/news.mp4", "tuesday", "latest/news.mp4", "-o", "cast", cwd=tmp_path)
    assert who_is_where(tmp_path / "cast") == [["news.mp4"], ["tuesday/news.mp4"]]
    assert len(read_cast(tmp_path / "cast")["sources"]) == 2


def test_every_exif_orientation_gives_the_same_upright_face(tmp_path):
    upright = Image.open(make_still(tmp_path / "upright.png", Actor(COLLINS, (160, 130, 120))))
    (tmp_path / "photos").mkdir()
    for orientation, turn in STORED.items():
        exif = Image.Exif()
        exif[ORIENTATION_TAG] = orientation
        stored = upright if turn is None else upright.transpose(turn)
        stored.save(tmp_path / f"photos/{orientation}.jpg", exif=exif, quality=92)
    facecluster(tmp_path / "photos", "-o", tmp_path / "cast")
    assert who_is_where(tmp_path / "cast") == [[f"{orientation}.jpg" for orientation in STORED]]
    assert len(read_faces(tmp_path / "cast")) == len(STORED)


def test_join_needs_no_videos_and_keeps_names(archive, tmp_path):
    parts = [tmp_path / f"{name}.cast" for name in ("a", "b", "both")]
    for part in parts:
        facecluster(archive / f"{part.stem}.mp4", "-o", part)
    facecluster(archive, "-o", tmp_path / "at-once")
    faces = [{**face, "person": ""} for face in read_faces(tmp_path / "at-once")]
    shutil.rmtree(archive)
    facecluster("name", parts[1], 1, "Grace")
    for _ in range(2):
        facecluster("join", *parts, "-o", tmp_path / "joined")
        assert who_is_where(tmp_path / "joined") == EVERYONE
        assert [{**face, "person": ""} for face in read_faces(tmp_path / "joined")] == faces
    (grace,) = [person for person in read_cast(tmp_path / "joined")["people"] if person["name"]]
    assert [appearance["source"] for appearance in grace["appearances"]] == [2, 3]


def test_join_tells_apart_two_machines_files_at_one_path(films, tmp_path):
    for name in "ab":
        facecluster(shutil.copy(films / f"{name}.mp4", tmp_path / "in.mp4"), "-o", tmp_path / name)
        facecluster("name", tmp_path / name, 1, name.upper())
    facecluster("join", tmp_path / "a", tmp_path / "b", "-o", tmp_path / "joined")
    people = read_cast(tmp_path / "joined")["people"]
    assert {one["name"]: one["appearances"][0]["source"] for one in people} == {"A": 1, "B": 2}


@pytest.mark.skipif(not shutil.which("parallel"), reason="needs GNU parallel")
def test_parallel_script_goes_on_past_a_missing_video(archive, tmp_path):
    archive = archive.rename(tmp_path / "it's $HOME; an archive")
    videos = [archive / "missing.mp4", *sorted(archive.iterdir())]
    (tmp_path / "list").write_text("".join(f"{video}\n" for video in videos))
    script = ROOT / "pipelines/archive-parallel.sh"
    result = run(script, "list", "my cast", cwd=tmp_path, check=False)
    assert (result.returncode, "missing.mp4" in result.stderr) == (1, True)
    assert who_is_where(tmp_path / "my cast") == EVERYONE
