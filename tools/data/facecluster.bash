# shellcheck shell=bash
# Completes verbs, options and their choices from the command's own --help.

_facecluster() {
  local current=$2 previous=$3 help verbs words
  [[ $current == = ]] && current=
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

  help=$("$1" --help 2>/dev/null) || return
  verbs=$(sed -En '/^Verbs/,/^$/s/^  ([a-z]+) .*/\1/p' <<<"$help")
  if ((COMP_CWORD > 1)) && grep -qxF -e "${COMP_WORDS[1]}" <<<"$verbs"; then
    help=$("$1" "${COMP_WORDS[1]}" --help)
  fi

  if [[ $current == -* ]]; then
    words=$(sed -En 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    words=$(sed -En "s/^  (-., )?$previous=.*one of ([a-z, -]+).*/\\2/p" <<<"$help" | tr -d ,)
  elif ((COMP_CWORD == 1)); then
    # The first word is a verb or an input.
    mapfile -t COMPREPLY < <(compgen -W "$verbs" -- "$current" || true; compgen -f -- "$current")
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o filenames -o default -F _facecluster facecluster
