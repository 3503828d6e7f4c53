#!/bin/sh
# The cast of MPEG-TS over UDP, unicast or multicast, until Ctrl-C.
#   udp.sh udp://239.0.0.1:5000 news.cast
: "${2:?usage: udp.sh udp://ADDRESS:PORT CAST}"
export GST_PLUGIN_PATH="${GST_PLUGIN_PATH:-$(dirname "$0")/../build/plugin}"

# The large socket buffer takes a key frame's burst; net.core.rmem_max caps it.
exec gst-launch-1.0 -e -m udpsrc uri="$1" buffer-size=8388608 ! queue ! decodebin \
  ! facedetect-track ! faceconstraints ! faceclustersink location="$2"
