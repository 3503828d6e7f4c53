"""Casts as each release wrote them, in stores/, which every later one must open whole.

They are of the demo film, with --samples 1 and the name Zoë given to person 1. Never remake one.
"""

import shutil

import pytest
from support import ROOT, facecluster, needs_models, read_cast, read_faces


@pytest.mark.parametrize("features", ["gray", pytest.param("embedding", marks=needs_models)])
@pytest.mark.parametrize(
    "stored", sorted((ROOT / "tests" / "stores").iterdir()), ids=lambda p: p.name
)
def test_a_released_store_keeps_its_people_names_and_faces(stored, features, tmp_path):
    cast = shutil.copytree(stored, tmp_path / "c")
    facecluster("recluster", cast, "--features", features, "--people", 2)
    people = [(p["id"], p["name"], p["screen_time"]) for p in read_cast(cast)["people"]]
    assert people == [(1, "Zoë", 6.2), (2, None, 6.2)]
    assert len(read_faces(cast)) == 310
