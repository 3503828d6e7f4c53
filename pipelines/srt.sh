#!/bin/sh
# The cast of MPEG-TS over SRT, until Ctrl-C.
#   srt.sh srt://encoder.example:7001 news.cast
#   srt.sh 'srt://:7001?mode=listener' news.cast
: "${2:?usage: srt.sh srt://HOST:PORT CAST}"
export GST_PLUGIN_PATH="${GST_PLUGIN_PATH:-$(dirname "$0")/../build/plugin}"

exec gst-launch-1.0 -e -m srtsrc uri="$1" ! queue ! decodebin \
  ! facedetect-track ! faceconstraints ! faceclustersink location="$2"
