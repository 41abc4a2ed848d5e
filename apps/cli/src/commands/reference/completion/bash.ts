import { descend, flagValues, placeLists } from './cases';
import { type Place, PROGRAM } from './places';

/** It needs no bash-completion package. Before bash 4, file names are not completed. */
export function bashCompletion(places: Place[]): string {
  return `_${PROGRAM}() {
  local here=${PROGRAM} current="\${COMP_WORDS[COMP_CWORD]}" previous="\${COMP_WORDS[COMP_CWORD-1]}"
  local word kind= offered=() flags=()
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == -- ]] && kind=file && break
    ${descend(places)}
  done
  [[ $previous == -- && $here == '${PROGRAM} exec' ]] && kind=program
  # bash splits --flag=value into three words.
  [[ $previous == = ]] && previous="\${COMP_WORDS[COMP_CWORD-2]}"
  [[ $current == = ]] && current=
  [[ -z $kind ]] && ${flagValues(places)}
  if [[ -z $kind ]]; then
    ${placeLists(places, (word) => word)}
    [[ $current == -* ]] && kind=choice offered=("\${flags[@]}")
  fi
  COMPREPLY=()
  case $kind in
    choice) COMPREPLY=($(compgen -W "\${offered[*]}" -- "$current")) ;;
    program) COMPREPLY=($(compgen -c -- "$current")) ;;
    folder) compopt -o dirnames 2>/dev/null ;;
    file) compopt -o default 2>/dev/null ;;
  esac
  return 0
}
complete -F _${PROGRAM} ${PROGRAM}`;
}
