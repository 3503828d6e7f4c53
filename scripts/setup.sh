# shellcheck shell=bash
# What the scripts share: packages, OpenVINO, the build and the models. Every step is quick when it
# has nothing to do, and writes to standard error only, so that a command's own output stays clean.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=$root/build
facecluster=$build/tools/facecluster
python=/usr/bin/python3 # the one that sees Debian's modules
openvino_version=2026.4.1
meson_options=()

# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

say() {
  printf '%s\n' "$*" >&2
}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  say "$output"
  return 1
}

# attempt NAME COMMAND...: a download that failed is left alone for a day, so that a machine
# without a network does not wait for it on every run.
attempt() {
  local mark=$build/failed/$1
  shift
  [[ -e $mark && $(find "$mark" -mmin -1440) ]] && return 1
  "$@" && return
  mkdir -p "$build/failed"
  touch "$mark"
  return 1
}

install_packages() {
  command -v dpkg-query >/dev/null || return 0 # elsewhere, meson names what is missing
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f '${db:Status-Status}:${Package} ' "$@" 2>/dev/null) || true
  for package; do
    [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
  quietly "${apt[@]}" update || true # one broken source need not stop the others
  quietly "${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
  rm -f "$build/configured" # meson may now find more
}

# install_wheels NAME REQUIREMENT...: into build/deps/NAME, which holds nothing else.
install_wheels() {
  local folder=$build/deps/$1
  shift
  [[ -f $folder/installed && $(<"$folder/installed") == "$*" ]] && return
  say "Fetching $*"
  rm -rf "$folder"
  quietly "$python" -m pip install --retries 1 --target "$folder" "$@" &&
    printf %s "$*" >"$folder/installed"
}

# Installing the wheel would also bring a telemetry package; we need its C library alone.
unpack_openvino() {
  local scratch=$build/deps/download
  say "Fetching OpenVINO $openvino_version"
  rm -rf "$scratch" "$build/deps/openvino"
  quietly "$python" -m pip download --no-deps --only-binary :all: --retries 1 --dest "$scratch" \
    "openvino==$openvino_version" &&
    "$python" -m zipfile --extract "$scratch"/*.whl "$scratch" &&
    mkdir "$scratch/kept" &&
    mv "$scratch"/openvino/{include,libs} "$scratch/kept" &&
    find "$scratch"/*.dist-info -name LICENSE -exec cp {} "$scratch/kept/libs" \; &&
    mv "$scratch/kept" "$build/deps/openvino" &&
    rm -rf "$scratch"
}

configure() {
  local wheel=$build/deps/openvino
  if pkg-config --exists openvino || ! { [[ -d $wheel ]] || attempt openvino unpack_openvino; }; then
    wheel=
  fi

  local wanted=$root$'\n'$wheel configured="" again=()
  [[ -f $build/configured && -f $build/build.ninja ]] && configured=$(<"$build/configured")
  [[ $configured == "$wanted" ]] && return
  # Meson's state holds absolute paths, so it is of no use in a checkout that was moved.
  [[ $configured && $configured != "$root"$'\n'* ]] && rm -rf "$build/meson-private"
  [[ -f $build/meson-private/coredata.dat ]] && again=(--reconfigure)
  say "Configuring $build"
  quietly meson setup "${again[@]}" "$build" "$root" "-Dopenvino_dir=$wheel" "${meson_options[@]}"
  printf %s "$wanted" >"$build/configured"
}

compile() {
  [[ $(ninja -C "$build" -n 2>&1) == *"no work to do"* ]] && return
  say "Building"
  if [[ -t 2 ]]; then
    ninja -C "$build" -k 0 >&2
  else
    quietly ninja -C "$build" -k 0
  fi
}

# Sets has_models. From here on the build's verified copies are the ones in use.
provide_models() {
  local folder=${FACECLUSTER_MODEL_DIR:-}
  local fetch=("$facecluster" models --to "$build/models")
  [[ -z $folder && -d $root/../shared/models ]] && folder=$root/../shared/models
  unset FACECLUSTER_MODEL_DIR

  has_models=false
  grep -q 'FC_HAVE_OPENVINO 1' "$build/config.h" || return 0
  if [[ $folder ]]; then
    quietly "${fetch[@]}" --from "$folder" || true
  elif ! "${fetch[@]}" --check &>/dev/null; then
    attempt models quietly "${fetch[@]}" || true
  fi
  # shellcheck disable=SC2034
  if "$facecluster" models --check &>/dev/null; then has_models=true; fi
}

# set_up PACKAGE...: builds everything, with these packages beside the build's own.
set_up() {
  local lock
  mkdir -p "$build"
  exec {lock}>"$build/setup.lock"
  flock "$lock" # runs may start side by side
  install_packages "${runtime_packages[@]}" "${build_packages[@]}" "$@"
  configure
  compile
  provide_models
  exec {lock}>&-
}
