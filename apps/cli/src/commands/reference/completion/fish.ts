import type { FlagDescription } from '../../../kit';
import { type Place, PROGRAM, valueKindOf } from './places';

export function fishCompletion(places: Place[]): string {
  return `function __${PROGRAM}_at
    set -l here ${PROGRAM}
    for word in (commandline -opc)[2..]
        if test "$word" = --
            set here --
            break
        end
        contains -- "$here $word" ${places.map(({ path }) => quoted(path)).join(' ')}; and set here "$here $word"
    end
    test "$here" = "$argv[1]"
end
complete -c ${PROGRAM} -f
complete -c ${PROGRAM} -n '__${PROGRAM}_at --' -F
${places.flatMap(rulesOf).join('\n')}`;
}

function rulesOf({ path, words, flags, takesFiles }: Place): string[] {
  return [
    ...words.map(({ word, description }) => `-a ${quoted(word)} -d ${quoted(description)}`),
    ...(takesFiles ? ['-F'] : []),
    ...flags.map(flagRule),
  ].map((rule) => `complete -c ${PROGRAM} -n "__${PROGRAM}_at ${quoted(path)}" ${rule}`);
}

function flagRule(flag: FlagDescription): string {
  const values = {
    choice: `-x -a ${quoted(flag.choices?.join(' ') ?? '')}`,
    folder: "-x -a '(__fish_complete_directories)'",
    file: '-r -F',
    text: '-x',
  };
  return [
    `-l ${flag.long.slice(2)}`,
    ...(flag.short ? [`-s ${flag.short.slice(1)}`] : []),
    ...(flag.value === null ? [] : [values[valueKindOf(flag)]]),
    `-d ${quoted(flag.description)}`,
  ].join(' ');
}

/** Unlike other shells, fish has escapes between single quotes. */
function quoted(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`;
}
