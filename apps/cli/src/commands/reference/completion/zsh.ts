import { descend, flagValues, placeLists } from './cases';
import { type Place, PROGRAM } from './places';

/** Works when it is evaluated, and as the file `_countersign` in a folder of `fpath`. */
export function zshCompletion(places: Place[]): string {
  return `#compdef ${PROGRAM}
_${PROGRAM}() {
  local here=${PROGRAM} previous="\${words[CURRENT-1]}" word kind= dashes="\${words[(i)--]}"
  local -a offered flags
  if (( dashes < CURRENT )); then
    shift $dashes words
    (( CURRENT -= dashes ))
    _normal
    return
  fi
  for word in "\${(@)words[2,CURRENT-1]}"; do
    ${descend(places)}
  done
  compset -P '--*=' && previous="\${IPREFIX%=}"
  ${flagValues(places)}
  if [[ -z $kind ]]; then
    ${placeLists(places, (word, description) => `${word}:${description}`)}
    [[ $PREFIX == -* ]] && kind=choice offered=("\${flags[@]}")
  fi
  case $kind in
    choice) _describe ${PROGRAM} offered ;;
    folder) _files -/ ;;
    file) _files ;;
  esac
}
if [[ $funcstack[1] == _${PROGRAM} ]]; then _${PROGRAM} "$@"; else compdef _${PROGRAM} ${PROGRAM}; fi`;
}
