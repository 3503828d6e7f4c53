#!/bin/sh
# One cast of many videos, read by a Slurm job array: a task for each video, then a job that joins
# the parts. Waits for that job. The videos and CAST must be on a file system that all nodes share.
# Options for sbatch go in its SBATCH_* variables, and for facecluster after CAST.
set -eu
: "${2:?usage: archive-slurm.sh LIST CAST [OPTION...]   (LIST has a video on each line)}"
list=$1 cast=${2%/}
shift 2

mkdir -p "$cast.parts"
array=$(sbatch --parsable --job-name=facecluster --array="1-$(grep -c '' "$list")" \
  --output="$cast.parts/%a.log" /dev/stdin "$list" "$cast" "$@" <<'TASK'
#!/bin/sh
video=$(sed -n "${SLURM_ARRAY_TASK_ID}p" "$1") part=$2.parts/$SLURM_ARRAY_TASK_ID
shift 2
rm -f "$part.done"
facecluster --quiet --threads 1 "$@" -o "$part.cast" -- "$video" && touch "$part.done"
TASK
)

# After any outcome, so that one bad video does not hold up the archive.
sbatch --wait --job-name=facecluster-join --dependency="afterany:${array%%;*}" \
  --output="$cast.parts/join.log" /dev/stdin "$cast" <<'JOIN' || failed=1
#!/bin/sh
facecluster join "$1.parts"/*.cast -o "$1"
JOIN
cat "$cast.parts/join.log"
for task in $(seq "$(grep -c '' "$list")"); do
  [ -e "$cast.parts/$task.done" ] || { failed=1; echo "Failed: see $cast.parts/$task.log" >&2; }
done
exit "${failed:-0}"
