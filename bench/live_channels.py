#!/usr/bin/python3
"""Runs live 1080p25 channels at once, a process each, and counts the frames that come late.

usage: live_channels.py [CHANNELS...]       (4 6)

Each channel is another 20 s of a drama episode, as H.264 at 6 Mbit/s, decoded as the clock brings
it. A frame is late if it reaches the sink after its time plus the latency that the pipeline
reports. "At start" is the first 3 s, when the networks are loaded. "Announced" is the longest wait
from a track's last frame to its message.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from measure import EPISODES, ffmpeg

SECONDS = 20
STARTING_FRAMES = 75
PIPELINE = """filesrc name=file ! qtdemux ! identity sync=true ! queue ! decodebin
    ! facedetect-track ! faceconstraints ! faceclustersink name=sink snapshot-interval=8"""


def watch_channel(clip: str, cast: str) -> None:
    import gi

    gi.require_version("Gst", "1.0")
    from gi.repository import Gst

    Gst.init(None)
    pipeline = Gst.parse_launch(PIPELINE)
    pipeline.get_by_name("file").props.location = clip
    sink = pipeline.get_by_name("sink")
    sink.props.location = cast
    delays: list[float] = []
    waits, n_qos, latency = [0.0], 0, 0.0

    def note_frame(pad: Any, info: Any) -> Any:
        segment = pad.get_sticky_event(Gst.EventType.SEGMENT, 0).parse_segment()
        due = segment.to_running_time(Gst.Format.TIME, info.get_buffer().pts)
        now = pipeline.get_current_running_time()
        delays.append(0 if now == Gst.CLOCK_TIME_NONE else (now - due) / Gst.SECOND)
        return Gst.PadProbeReturn.OK

    sink.get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, note_frame)
    pipeline.set_state(Gst.State.PLAYING)
    while (
        message := pipeline.get_bus().timed_pop(Gst.CLOCK_TIME_NONE)
    ).type != Gst.MessageType.EOS:
        if message.type == Gst.MessageType.ERROR:
            sys.exit(message.parse_error()[0].message)
        n_qos += message.type == Gst.MessageType.QOS
        if message.has_name("facecluster-appearance"):
            now = pipeline.get_current_running_time() / Gst.SECOND
            waits.append(now - message.get_structure().get_value("end"))
            query = Gst.Query.new_latency()
            if sink.get_static_pad("sink").peer_query(query):
                latency = query.parse_latency()[1] / Gst.SECOND
    pipeline.set_state(Gst.State.NULL)
    late = [delay > latency for delay in delays]
    counts = [len(late), sum(late), sum(late[:STARTING_FRAMES])]
    cpu = time.process_time()
    print(json.dumps([*counts, latency, max(delays), max(waits), n_qos, cpu]))


def make_clip(index: int, scratch: Path) -> Path:
    clip = scratch / f"{index}.mp4"
    if not clip.exists():
        ffmpeg(
            *("-ss", index // 2 * 2 * SECONDS, "-i", EPISODES[index % 2], "-t", SECONDS),
            *["-vf", "fps=25,scale=1920:1080", "-preset", "superfast", "-b:v", "6M", "-g", "25"],
            clip,
        )
    return clip


def measure(count: int, scratch: Path) -> None:
    clips = [make_clip(index, scratch) for index in range(count)]
    channels = [
        subprocess.Popen(
            [sys.executable, __file__, "--channel", clip, scratch / f"{count}-{clip.stem}.cast"],
            stdout=subprocess.PIPE,
        )
        for clip in clips
    ]
    print(f"{count} channels")
    print("frames  late  of those at start  latency s  worst delay s  announced s  QoS  CPU s")
    for channel in channels:
        row = json.loads(channel.communicate()[0])
        print("{:6} {:5} {:18} {:10.2f} {:14.2f} {:12.2f} {:4} {:6.1f}".format(*row), flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--channel"]:
        watch_channel(*sys.argv[2:])
    else:
        with tempfile.TemporaryDirectory() as folder:
            for argument in sys.argv[1:] or ["4", "6"]:
                measure(int(argument), Path(folder))
