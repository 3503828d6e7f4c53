#!/usr/bin/python3
"""Print each face and track of a video as it passes, and then its people.

usage: list_faces.py VIDEO
"""

import json
import sys

import gi

gi.require_versions({"Gst": "1.0", "GstFacecluster": "1.0"})
from gi.repository import Gst, GstFacecluster  # noqa: E402


def print_faces(_pad: Gst.Pad, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
    """Runs in the streaming thread."""
    buffer = info.get_buffer()
    faces = GstFacecluster.buffer_get_face_boxes_meta(buffer)
    tracks = GstFacecluster.buffer_get_face_tracks_meta(buffer)
    for box in map(faces.get_box, range(faces.n_boxes)):
        print(f"frame {tracks.frame}: track {box.track} at {box.x:.0f},{box.y:.0f}")
    for track in map(tracks.get_track, range(tracks.get_n_tracks())):
        portrait = track.get_sample(0).get_data()
        print(f"track {track.get_id()}: {track.get_n_faces()} faces, {len(portrait)} bytes of JPEG")
    return Gst.PadProbeReturn.OK


def main(video: str) -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(
        "filesrc name=file ! decodebin ! facedetect-track ! faceconstraints"
        " ! faceclustersink name=sink"
    )
    pipeline.get_by_name("file").set_property("location", video)
    pad = pipeline.get_by_name("sink").get_static_pad("sink")
    pad.add_probe(Gst.PadProbeType.BUFFER, print_faces)
    pipeline.set_state(Gst.State.PLAYING)
    try:
        bus = pipeline.get_bus()
        while (message := bus.timed_pop(Gst.CLOCK_TIME_NONE)).type != Gst.MessageType.EOS:
            if message.type == Gst.MessageType.ERROR:
                sys.exit(message.parse_error()[0].message)
            if message.has_name("facecluster-result"):
                people = json.loads(message.get_structure().get_string("cast"))["people"]
                for person in people:
                    print(f"person {person['id']}: {person['screen_time']:.1f} s on screen")
                print(len(people), "people")
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
