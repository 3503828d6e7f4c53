"""Naming, correcting, finding and forgetting people."""

import csv
import io
import json
import shutil

import pytest
from PIL import Image
from support import facecluster, needs_models, read_cast, read_faces
from test_crash import change
from test_live import A_SHOT, B_SHOT, query

from make_demo import make_film, make_still  # isort: skip

pytestmark = needs_models

# When each of the demo's two comes on, by its script.
EILEEN, GRACE = [0, 3.2, 6.8], [1.6, 3.2, 8.4]
OTHER_SETTINGS = ("--detect-interval", 3, "--samples", 2, "--method", "spectral", "--people", 2)


def people_of(cast):
    """Each person's name, and when their tracks start."""
    starts = {}
    for face in read_faces(cast):
        starts.setdefault(face["person"], {}).setdefault(face["track"], float(face["time"]))
    people = read_cast(cast)["people"]
    found = [(one["name"], list(starts[str(one["id"])].values())) for one in people]
    return sorted(found, key=lambda person: person[1])


def face_at(cast, seconds):
    return next(face for face in read_faces(cast) if float(face["time"]) == seconds)


@pytest.fixture(scope="module")
def made(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    facecluster(demo.video, "-o", folder / "cast")
    make_still(folder / "eileen.jpg", *A_SHOT.actors)
    make_still(folder / "grace.jpg", *B_SHOT.actors)
    return folder


@pytest.fixture
def cast(made, tmp_path):
    cast = shutil.copytree(made / "cast", tmp_path / "cast")
    facecluster("name", cast, face_at(cast, 0)["person"], "Eileen")
    return cast


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["name", "{grace}", "Grace"], [("Eileen", EILEEN), ("Grace", GRACE)]),
        (["name", "Eileen", "Col. Collins"], [("Col. Collins", EILEEN), (None, GRACE)]),
        (["merge", "{grace}", "Eileen"], [("Eileen", sorted(EILEEN + GRACE))]),
        (["move", "{last}", "Eileen"], [("Eileen", [*EILEEN, 8.4]), (None, GRACE[:2])]),
        (["move", "{last}"], [("Eileen", EILEEN), (None, GRACE[:2]), (None, [8.4])]),
    ],
    ids=["name", "rename", "merge", "move", "move-to-nobody"],
)
def test_a_correction_outlives_a_run_with_other_settings(words, expected, cast, demo):
    last = face_at(cast, 8.4)
    verb, *operands = (word.format(grace=last["person"], last=last["track"]) for word in words)
    facecluster(verb, cast, *operands)
    assert people_of(cast) == expected
    facecluster(demo.video, "-o", cast, *OTHER_SETTINGS)
    assert people_of(cast) == expected


def test_split_parts_two_who_were_taken_for_one_for_good(cast, demo):
    facecluster("recluster", cast, "--people", 1, "--links", "none")
    assert len(people_of(cast)) == 1
    facecluster("split", cast, "Eileen")
    assert people_of(cast) == [("Eileen", EILEEN), (None, GRACE)]
    facecluster(demo.video, "-o", cast, "--people", 1, "--links", "none", "--detect-interval", 3)
    assert people_of(cast) == [("Eileen", EILEEN), (None, GRACE)]


def test_split_undoes_a_merge(cast):
    facecluster("merge", cast, 1, 2)
    facecluster("split", cast, "Eileen")
    assert people_of(cast) == [("Eileen", EILEEN), (None, GRACE)]


def test_find_lists_a_persons_appearances(cast, made):
    (match,) = json.loads(facecluster("find", cast, made / "eileen.jpg", "--json").stdout)[
        "matches"
    ]
    assert match["name"] == "Eileen"
    assert match["score"] > 0.5
    assert [appearance["start"] for appearance in match["appearances"]] == EILEEN


def test_find_says_when_nobody_matches_and_when_the_photo_has_no_face(cast, made, tmp_path):
    facecluster("forget", cast, "Eileen")
    assert "nobody" in facecluster("find", cast, made / "eileen.jpg").stdout.lower()
    result = facecluster("find", cast, make_still(tmp_path / "wall.jpg"), check=False)
    assert (result.returncode, "face" in result.stderr) == (1, True)


def test_portraits_name_people_by_their_file_names(made, tmp_path):
    cast = shutil.copytree(made / "cast", tmp_path / "cast")
    (tmp_path / "photos").mkdir()
    shutil.copy(made / "eileen.jpg", tmp_path / "photos/Eileen Collins.jpg")
    Image.open(made / "grace.jpg").save(tmp_path / "photos/Grace Hopper.png")
    facecluster("name", cast, "--photos", tmp_path / "photos")
    assert people_of(cast) == [("Eileen Collins", EILEEN), ("Grace Hopper", GRACE)]
    assert len(read_cast(cast)["sources"]) == 1


def blobs_of(cast, condition):
    columns = {"samples": "jpeg", "portraits": "jpeg", "embeddings": "vector", "faces": "packed"}
    return [
        blob
        for table, column in columns.items()
        for (blob,) in query(
            cast, f"SELECT {column} FROM {table} JOIN tracks ON id = track WHERE {condition}"
        )
    ]


def test_forget_leaves_no_byte_in_any_file(tmp_path):
    film, cast = make_film(tmp_path / "film.mp4", [A_SHOT, B_SHOT] * 8), tmp_path / "cast"
    facecluster(film.video, "-o", cast)
    # Stale copies in free space, such as SQLite now and then leaves when it moves rows.
    change(
        cast,
        "PRAGMA secure_delete = OFF; CREATE TABLE stale AS SELECT * FROM samples; DROP TABLE stale",
    )
    person = face_at(cast, 0)["person"]
    facecluster("name", cast, person, "Eileen")
    others = b"".join(blobs_of(cast, f"person != {person}"))
    pieces = {
        blob[start : start + 48]
        for blob in blobs_of(cast, f"person = {person}")
        for start in range(0, len(blob) - 48, 256)
    }
    traces = [b"Eileen", *(piece for piece in pieces if piece not in others)]

    def traces_left():
        everything = b"".join(path.read_bytes() for path in cast.rglob("*") if path.is_file())
        return sum(trace in everything for trace in traces)

    assert traces_left() > 100
    facecluster("forget", cast, "Eileen")
    assert traces_left() == 0
    assert person not in {face["person"] for face in read_faces(cast)}
    assert (cast / "index.html").read_text().count('"picture":"') == 8 + 1
    assert [len(starts) for _, starts in people_of(cast)] == [8]


def respell(text, **dialect):
    output = io.StringIO()
    csv.writer(output, **dialect).writerows(csv.reader(io.StringIO(text)))
    return output.getvalue()


ROWS = 'action,source,time,x,y,name\nname,demo.mp4,2.5,320,188,"Zoë ""Z"", Jr."\n'


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + respell(ROWS, quoting=csv.QUOTE_ALL),
        respell(ROWS, delimiter=";").replace("2.5", "2,5"),
        respell(ROWS, delimiter="\t"),
        "Corrections,,,,,\n,,,,,\n" + ROWS + ",,,,,\n",
        'Name,Y,X,Time,Source,Action,Checked by\n"Zoë ""Z"", Jr.",188,320,2.50, demo.mp4 ,NAME,me',
    ],
    ids=["excel", "semicolons", "tabs", "title-and-empty-rows", "columns-rearranged"],
)
def test_corrections_are_read_as_spreadsheets_save_them(text, cast):
    (cast / "corrections.csv").write_bytes(text.encode())
    facecluster("recluster", cast)
    assert people_of(cast) == [(None, EILEEN), ('Zoë "Z", Jr.', GRACE)]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (ROWS.replace("2.5", "soon").encode(), 'row 2: time is "soon"'),
        (ROWS.replace("\nname", "\nchristen").encode(), "name, merge, split or move"),
        (ROWS.encode("cp1252"), "UTF-8"),
    ],
    ids=["number", "action", "encoding"],
)
def test_a_mistake_in_the_corrections_is_named_and_nothing_changes(data, complaint, cast):
    (cast / "corrections.csv").write_bytes(data)
    for words in [("recluster", cast), ("name", cast, 1, "Ada")]:
        result = facecluster(*words, check=False)
        assert (result.returncode, complaint in result.stderr) == (1, True), result.stderr
    assert (cast / "corrections.csv").read_bytes() == data
    assert people_of(cast) == [("Eileen", EILEEN), (None, GRACE)]


def test_a_correction_that_points_at_no_face_is_reported_and_kept(cast):
    (cast / "corrections.csv").write_text(ROWS.replace("2.5", "99"))
    assert "point at no face" in facecluster("name", cast, 1, "Ada").stderr
    assert "Jr." in (cast / "corrections.csv").read_text()
