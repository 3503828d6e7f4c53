"""The scripts in pipelines/, and live runs. Senders and servers are on 127.0.0.1."""

import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime

import pytest
from support import COMMAND, ROOT, facecluster, launch, needs_models, read_cast, read_faces, run

from make_demo import COLLINS, HOPPER, Actor, Shot, make_film  # isort: skip

pytestmark = needs_models

PIPELINES = ROOT / "pipelines"
ELEMENTS = "facedetect-track ! faceconstraints ! faceclustersink"
# Live, but with every frame due at once.
REPLAY = "decodebin ! identity sync=true ts-offset=-1000000000000"
A_SHOT = Shot(12, [Actor(COLLINS, (300, 170, 130))], "steelblue")
B_SHOT = Shot(12, [Actor(HOPPER, (400, 190, 140))], "peru")
RTSP_SERVER = """
import sys, gi
gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtsp, GstRtspServer
Gst.init(None)
factory = GstRtspServer.RTSPMediaFactory(protocols=GstRtsp.RTSPLowerTrans.TCP)
factory.set_launch(f"( filesrc location={sys.argv[2]} ! tsdemux ! h264parse ! rtph264pay name=pay0 )")
server = GstRtspServer.RTSPServer(address="127.0.0.1", service=sys.argv[1])
server.get_mount_points().add_factory("/news", factory)
server.attach(None)
print("ready", flush=True)
GLib.MainLoop().run()
"""  # noqa: E501


def query(cast, sql):
    """Reads the store as any other program would. No rows if it is not there yet."""
    try:
        with closing(sqlite3.connect(f"{(cast / 'cast.db').as_uri()}?mode=ro", uri=True)) as store:
            return store.execute(sql).fetchall()
    except sqlite3.OperationalError:
        return []


def wait_for(condition, process):
    deadline = time.monotonic() + 45
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


@contextmanager
def running(*command, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True, **options}
    with subprocess.Popen([str(word) for word in command], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def messages(output, name):
    """The fields of each such message that gst-launch-1.0 -m printed."""
    return [
        {key: value.strip('"') for key, value in re.findall(r"(\w+)=\(\w+\)([^,;]*)", fields)}
        for fields in re.findall(rf"{name}, (.*)", output)
    ]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return make_film(tmp_path_factory.mktemp("live") / "clip.mp4", [A_SHOT, B_SHOT]).video


@pytest.fixture(scope="module")
def programme(clip):
    """A minute of MPEG-TS with sound, which a receiver can join twice a second."""
    piece, whole = clip.with_name("piece.mp4"), clip.with_name("programme.ts")
    run("ffmpeg", "-i", clip, "-g", 12, "-bf", 0, "-preset", "ultrafast", piece)
    run("ffmpeg", "-stream_loop", 60, "-i", piece, "-f", "lavfi", "-i", "sine", "-shortest",
        "-c:v", "copy", "-c:a", "mp2", whole)  # fmt: skip
    return whole


@contextmanager
def broadcast(scheme, programme):
    """Yields the URI at which the programme is on air."""
    with socket.socket(type=socket.SOCK_STREAM if scheme == "rtsp" else socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    uri = f"{scheme}://127.0.0.1:{port}"
    if scheme == "rtsp":
        with running(sys.executable, "-c", RTSP_SERVER, port, programme) as server:
            assert server.stdout.readline() == "ready\n"
            yield f"{uri}/news"
    else:
        target = f"{uri}?pkt_size=1316" + ("&mode=listener" if scheme == "srt" else "")
        with running("ffmpeg", "-v", "fatal", "-re", "-i", programme, "-c", "copy", "-f", "mpegts",
                     target):  # fmt: skip
            yield uri


def watch_until_both_are_seen(cast, *command, stop=signal.SIGINT):
    began = time.time()
    with running(*command) as receiver:
        people = "SELECT DISTINCT person FROM tracks WHERE person"
        wait_for(lambda: len(query(cast, people)) >= 2, receiver)
        receiver.send_signal(stop)
        output, _ = receiver.communicate(timeout=30)
        assert receiver.returncode == 0
    result = read_cast(cast)
    assert len(result["people"]) == 2
    assert [source["live"] for source in result["sources"]] == [True]
    first_seen = datetime.fromisoformat(result["people"][0]["appearances"][0]["wall_clock"])
    assert began - 5 < first_seen.timestamp() < time.time() + 5
    return output


def test_file_script(clip, tmp_path):
    run(PIPELINES / "file.sh", clip, tmp_path / "my film.cast")
    assert len(read_cast(tmp_path / "my film.cast")["people"]) == 2


def test_stereo_script(clip, tmp_path):
    right = make_film(tmp_path / "right.mp4", [A_SHOT, B_SHOT], disparity=16).video
    run(PIPELINES / "stereo.sh", clip, right, tmp_path / "cast")
    people = read_cast(tmp_path / "cast")["people"]
    assert [person["disparity"]["max"] for person in people] == pytest.approx([16, 16], abs=3)


def test_camera_script(programme, tmp_path):
    camera = ["filesrc", f"location={programme}", *["!", "decodebin", "!", "identity", "sync=true"]]
    watch_until_both_are_seen(tmp_path, PIPELINES / "camera.sh", tmp_path, *camera)


@pytest.mark.parametrize("scheme", ["udp", "srt", "rtsp"])
def test_network_script_announces_appearances(scheme, programme, tmp_path):
    with broadcast(scheme, programme) as uri:
        output = watch_until_both_are_seen(tmp_path, PIPELINES / f"{scheme}.sh", uri, tmp_path)
    assert {found["person"] for found in messages(output, "facecluster-appearance")} >= {"1", "2"}


def test_record_script_keeps_the_stream_and_overwrites_nothing(programme, tmp_path):
    cast, recording = tmp_path / "cast", tmp_path / "news.ts"
    with broadcast("udp", programme) as uri:
        watch_until_both_are_seen(cast, PIPELINES / "record.sh", uri, recording, cast)
    recorded = recording.read_bytes()
    assert run(PIPELINES / "record.sh", uri, recording, cast, check=False).returncode == 1
    assert recording.read_bytes() == recorded
    facecluster(recording, "-o", tmp_path / "again")
    assert len(read_cast(tmp_path / "again")["people"]) == 2


@pytest.mark.parametrize(
    ("scheme", "stop"),
    [("udp", signal.SIGTERM), ("srt", signal.SIGINT), ("rtsp", signal.SIGTERM)],
)
def test_the_command_takes_uris_and_ends_cleanly(scheme, stop, programme, tmp_path):
    with broadcast(scheme, programme) as uri:
        watch_until_both_are_seen(tmp_path, COMMAND, uri, "-o", tmp_path, stop=stop)


def test_each_track_is_announced_and_by_name_once_named(clip, demo, tmp_path):
    facecluster(clip, "-o", tmp_path)
    first = read_faces(tmp_path)[0]["person"]
    facecluster("name", tmp_path, first, "Eileen")
    output = launch(f"-m filesrc location={demo.video} ! {REPLAY} ! {ELEMENTS} location={tmp_path}")
    seen = messages(output.stdout, "facecluster-appearance")
    assert len(seen) == 6
    assert {found["new"] for found in seen} == {"false"}
    named = [float(found["start"]) for found in seen if found.get("name") == "Eileen"]
    assert named == pytest.approx([0, 3.2, 6.8], abs=0.05)


def test_ids_stay_with_their_people_through_snapshots(tmp_path):
    # The second to come has the most screen time, and so would be 1 in a cast made at the end.
    film = make_film(tmp_path / "film.mp4", [A_SHOT, B_SHOT, Shot(6), B_SHOT, B_SHOT, A_SHOT])
    cast = tmp_path / "cast"
    output = launch(
        f"-m filesrc location={film.video} ! decodebin ! identity sync=true"
        f" ! {ELEMENTS} location={cast} snapshot-interval=0.4"
    ).stdout
    assert any(found["people"] != "0" for found in messages(output, "facecluster-snapshot"))
    assert [found["person"] for found in messages(output, "facecluster-appearance")] == list("1221")
    assert [person["id"] for person in read_cast(cast)["people"]] == [2, 1]


def test_retention_erases_old_live_tracks_and_no_others(clip, demo, tmp_path):
    facecluster(clip, "-o", tmp_path)
    launch(
        f"filesrc location={demo.video} ! {REPLAY} ! {ELEMENTS} location={tmp_path} retention=2.8"
    )
    faces = read_faces(tmp_path)
    assert sum(face["source"] == "1" for face in faces) == 24
    assert min(float(face["time"]) for face in faces if face["source"] == "2") == pytest.approx(6.8)
    assert query(tmp_path, "SELECT count (*) FROM portraits") == [(4,)]


def test_a_name_outlives_the_track_that_it_was_given_on(demo, tmp_path):
    corrections = tmp_path / "names.csv"
    corrections.write_text("action,source,time,x,y,name\nname,news,0.8,310,172,Eileen\n")
    launch(
        f"filesrc location={demo.video} ! {REPLAY} ! facedetect-track"
        f" ! faceconstraints corrections={corrections}"
        f" ! faceclustersink location={tmp_path}/cast source-name=news retention=7"
    )
    named = [person for person in read_cast(tmp_path / "cast")["people"] if person["name"]]
    assert [person["appearances"][0]["start"] for person in named] == [3.2]


def test_faces_expire_while_the_signal_is_lost(programme, tmp_path):
    tracks = "SELECT count (*) FROM tracks"
    with ExitStack() as on_air:
        uri = on_air.enter_context(broadcast("udp", programme))
        with running(COMMAND, uri, "-o", tmp_path, "--retention", 1) as receiver:
            wait_for(lambda: any(tmp_path.glob("people/*")), receiver)
            on_air.close()
            wait_for(lambda: query(tmp_path, tracks) == [(0,)], receiver)
            wait_for(lambda: not any(tmp_path.glob("people/*")), receiver)
