#!/bin/sh
# One cast of many videos, read by GNU parallel: a part for each video, then a join.
# Run it again to go on after a failure; videos that are done are skipped.
# Options for parallel go in $PARALLEL, and for facecluster after CAST.
set -eu
: "${2:?usage: archive-parallel.sh LIST CAST [OPTION...]   (LIST has a video on each line)}"
list=$1 cast=${2%/}
shift 2

mkdir -p "$cast.parts"
failed=0
parallel --quote --arg-file "$list" \
  facecluster --quiet --threads 1 "$@" -o "$cast.parts/{#}.cast" -- {} || failed=1
facecluster join "$cast.parts"/*.cast -o "$cast"
exit "$failed"
