# Completes Sateen's commands and options in bash, and in zsh after bashcompinit. Their names come from each command's help.
_sateen() {
  local word=${COMP_WORDS[COMP_CWORD]} asked=("${COMP_WORDS[0]}") choices=
  if [[ ${asked[0]} != *-cc ]] && ((COMP_CWORD > 1)); then asked+=("${COMP_WORDS[1]}"); fi
  if [[ $word == -* ]]; then
    [[ ${asked[1]} == run ]] && asked=("${asked[0]}-cc")
    choices=$("${asked[@]}" --help 2>/dev/null | grep -E '^ +-' | grep -oE '[ ,]--?[A-Za-z][-A-Za-z0-9_]*' | tr -d ,)
  elif [[ ${asked[0]} != *-cc ]] && ((COMP_CWORD == 1)); then
    choices=$("${asked[@]}" --help | grep -oE '^  [a-z]+  ')
  elif [[ ${asked[1]} == cache ]]; then
    choices="show size path trim clear"
  fi
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _sateen sateen sateen-cc
