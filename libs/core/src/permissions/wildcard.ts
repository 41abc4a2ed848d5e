/** `*` stands for any text. No regular expression is built, so no pattern can be slow. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, position);
    if (found === -1) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

/** `git push` and `git push *` both match `git push` and `git push origin`, and not `git pushy`. */
export function beginsCommand(pattern: string, command: string): boolean {
  const words = pattern.replace(/\s+/g, ' ').replace(/ \*$/, '');
  return matchesWildcard(`${words} *`, `${command} `);
}
