#!/bin/sh
# Records MPEG-TS from UDP or SRT byte for byte, and makes its cast meanwhile, until Ctrl-C.
#   record.sh udp://239.0.0.1:5000 news.ts news.cast
: "${3:?usage: record.sh URI RECORDING.ts CAST}"
[ ! -e "$2" ] || { echo "record.sh: $2 exists, and is not overwritten" >&2; exit 1; }
export GST_PLUGIN_PATH="${GST_PLUGIN_PATH:-$(dirname "$0")/../build/plugin}"

# Without async=false the recording waits for the first picture, and starves the decoder of it.
exec gst-launch-1.0 -e -m "$1" ! tee name=feed \
  feed. ! queue ! filesink location="$2" async=false \
  feed. ! queue max-size-buffers=0 ! decodebin ! facedetect-track ! faceconstraints \
  ! faceclustersink location="$3" source-name="$(basename "$2")"
