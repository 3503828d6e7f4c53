"""The reports, as other people's programs read them."""

import csv
import json
import re
import shutil

import pytest
from support import facecluster, launch, needs_models, read_cast, run
from test_live import ELEMENTS
from test_page import HOSTILE_NAMES

pytestmark = needs_models


def appearances(cast):
    return [
        (person["name"] or f"Person {person['id']}", appearance["start"], appearance["end"])
        for person in read_cast(cast)["people"]
        for appearance in person["appearances"]
    ]


def cues(path):
    """Text, start and end, from ffmpeg's decoder."""
    script = run("ffmpeg", "-i", path, "-f", "ass", "-").stdout
    times = run("ffprobe", "-show_packets", "-of", "json", path).stdout
    texts = [line.split(",", 9)[9] for line in script.splitlines() if line.startswith("Dialogue")]
    return sorted(
        (text, packet["pts"] / 1000, (packet["pts"] + packet["duration"]) / 1000)
        for text, packet in zip(texts, json.loads(times)["packets"], strict=True)
    )


def clips(cast, rate):
    otio = pytest.importorskip("opentimelineio")
    pytest.importorskip("otio_cmx3600_adapter")
    timeline = otio.adapters.read_from_file(str(cast / "cast.edl"), rate=rate)
    assert all(isinstance(item, otio.schema.Clip) for item in timeline.tracks[0]), "gaps"
    return list(timeline.tracks[0])


@pytest.fixture(scope="module")
def made(demo, tmp_path_factory):
    cast = tmp_path_factory.mktemp("exports") / "cast"
    facecluster(demo.video, "-o", cast)
    return cast


@pytest.fixture(scope="module", params=range(0, len(HOSTILE_NAMES), 2))
def named(request, made, tmp_path_factory):
    cast = shutil.copytree(made, tmp_path_factory.mktemp("named") / "cast")
    names = HOSTILE_NAMES[request.param : request.param + 2]
    for person, name in enumerate(names, 1):
        facecluster("name", cast, person, name)
    assert [person["name"] for person in read_cast(cast)["people"]] == names
    return cast


def test_ffmpeg_reads_each_appearance_and_name(named):
    assert cues(named / "cast.vtt") == sorted(appearances(named))


def test_opentimelineio_reads_each_appearance_and_name(named):
    read = [
        (
            *clip.metadata["cmx_3600"]["comments"],
            clip.source_range.start_time.to_seconds(),
            clip.source_range.end_time_exclusive().to_seconds(),
            clip.name,
        )
        for clip in clips(named, 25)
    ]
    assert read == [(f"COMMENT: {name}", *times, "demo.mp4") for name, *times in appearances(named)]


def test_no_cell_is_a_formula(named):
    with (named / "corrections.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert len(cells) == 3 * 11
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_numbers_are_short_and_text_that_looks_like_one_is_left(made, tmp_path):
    cast, name = shutil.copytree(made, tmp_path / "cast"), 'v1.2300000000000001 \\" 0.10'
    facecluster("name", cast, 1, name)
    numbers = []
    result = json.loads((cast / "cast.json").read_text(), parse_float=numbers.append)
    assert result["people"][0]["name"] == name
    assert "1.6" in numbers
    assert all(re.fullmatch(r"\d+\.\d{1,3}", number) for number in numbers)


@pytest.mark.parametrize("minute", [0, 9], ids=["dropping", "tenth-minute"])
def test_drop_frame_timecode_crosses_a_minute(minute, demo, tmp_path):
    otio = pytest.importorskip("opentimelineio")
    rate, first = 30000 / 1001, f"10:0{minute}:58;00"
    video, cast = tmp_path / "ntsc.mp4", tmp_path / "cast"
    run("ffmpeg", "-r", "30000/1001", "-i", demo.video, "-preset", "ultrafast", video)
    launch(
        f"filesrc location={video} ! decodebin"
        f" ! timecodestamper drop-frame=true set-internal-timecode='{first}' set=always"
        f" ! {ELEMENTS} location={cast}"
    )
    origin = otio.opentime.from_timecode(first, rate)
    assert "FCM: DROP FRAME" in (cast / "cast.edl").read_text()
    starts = [clip.source_range.start_time for clip in clips(cast, rate)]
    assert sorted(round((start - origin).value) for start in starts) == [0, 40, 80, 170, 210]
    in_json = [
        one["timecode"] for person in read_cast(cast)["people"] for one in person["appearances"]
    ]
    assert in_json == [otio.opentime.to_timecode(start, rate, True) for start in starts]


def test_each_video_of_several_has_its_own_cues(made, demo, tmp_path):
    cast = shutil.copytree(made, tmp_path / "cast")
    facecluster(shutil.copy(demo.video, tmp_path / "two\nlines.mp4"), "-o", cast)
    alone = cues(made / "cast.vtt")
    assert cues(cast / "sources/1.vtt") == cues(cast / "sources/2.vtt") == alone
    later = [(name, round(start + 10, 3), round(end + 10, 3)) for name, start, end in alone]
    assert cues(cast / "cast.vtt") == sorted(alone + later)
    assert {clip.name for clip in clips(cast, 25)} == {"demo.mp4", "two lines.mp4"}
