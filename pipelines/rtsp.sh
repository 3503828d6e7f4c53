#!/bin/sh
# The cast of an RTSP stream, until it ends or Ctrl-C.
#   rtsp.sh rtsp://camera.example/stream door.cast
: "${2:?usage: rtsp.sh rtsp://HOST/PATH CAST}"
export GST_PLUGIN_PATH="${GST_PLUGIN_PATH:-$(dirname "$0")/../build/plugin}"

exec gst-launch-1.0 -e -m rtspsrc location="$1" protocols=tcp latency=200 \
  ! application/x-rtp,media=video ! decodebin \
  ! facedetect-track ! faceconstraints ! faceclustersink location="$2"
