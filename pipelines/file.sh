#!/bin/sh
# The cast of a video file.
: "${2:?usage: file.sh VIDEO CAST}"
export GST_PLUGIN_PATH="${GST_PLUGIN_PATH:-$(dirname "$0")/../build/plugin}"

exec gst-launch-1.0 -e filesrc location="$1" ! decodebin \
  ! facedetect-track ! faceconstraints ! faceclustersink location="$2"
