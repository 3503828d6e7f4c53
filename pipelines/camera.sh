#!/bin/sh
# The cast of a camera, until Ctrl-C. Prints each appearance as it ends.
#   camera.sh desk.cast
#   camera.sh studio.cast decklinkvideosrc mode=1080i50
cast=${1:?usage: camera.sh CAST [SOURCE-ELEMENT [PROPERTY=VALUE...]]}
shift
[ $# -gt 0 ] || set -- v4l2src
export GST_PLUGIN_PATH="${GST_PLUGIN_PATH:-$(dirname "$0")/../build/plugin}"

exec gst-launch-1.0 -e -m "$@" ! decodebin \
  ! facedetect-track ! faceconstraints ! faceclustersink location="$cast"
