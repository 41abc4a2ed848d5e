import { shellWord } from '../../../kit';
import { type Place, spellingsOf, valueKindOf } from './places';

/** Shell code for bash and zsh alike: `$here` becomes the command that the words so far name. */
export function descend(places: Place[]): string {
  const paths = places.slice(1).map(({ path }) => shellWord(path));
  return `case "$here $word" in
      ${paths.join('|')}) here="$here $word" ;;
    esac`;
}

/** When the last word is a flag that takes a value, sets `$kind`, and `$offered` to its choices. */
export function flagValues(places: Place[]): string {
  const arms = places.flatMap(({ path, flags }) =>
    flags
      .filter(({ value }) => value !== null)
      .map((flag) => {
        const patterns = spellingsOf(flag).map((spelling) => shellWord(`${path} ${spelling}`));
        const choices = flag.choices ? ` offered=(${flag.choices.map(shellWord).join(' ')})` : '';
        return `    ${patterns.join('|')}) kind=${valueKindOf(flag)}${choices} ;;`;
      }),
  );
  return ['case "$here $previous" in', ...arms, '  esac'].join('\n');
}

/** Sets `$offered` and `$flags` to the place's lists, and `$kind` to `file` where it takes one. */
export function placeLists(places: Place[], entry: (word: string, description: string) => string): string {
  const arms = places.map(({ path, words, flags, takesFiles }) => {
    const offered = words.map(({ word, description }) => shellWord(entry(word, description)));
    const named = flags.map(({ long, description }) => shellWord(entry(long, description)));
    const kind = takesFiles ? 'file' : 'choice';
    return `      ${shellWord(path)}) kind=${kind} offered=(${offered.join(' ')}) flags=(${named.join(' ')}) ;;`;
  });
  return ['case "$here" in', ...arms, '    esac'].join('\n');
}
