#!/bin/sh
# The cast of a stereo pair in two files, with each face's disparity.
: "${3:?usage: stereo.sh LEFT RIGHT CAST}"
export GST_PLUGIN_PATH="${GST_PLUGIN_PATH:-$(dirname "$0")/../build/plugin}"

exec gst-launch-1.0 -e \
  stereofacematch name=match ! faceconstraints ! faceclustersink location="$3" \
  filesrc location="$1" ! decodebin ! facedetect-track ! match.left \
  filesrc location="$2" ! decodebin ! facedetect-track ! match.right
