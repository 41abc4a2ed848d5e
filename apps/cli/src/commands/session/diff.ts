import { connect, defineCommand, flag, type Line, paint, type Style, textOption } from '../../kit';
import { fileLines } from '../../sessions/evidence';
import { findCheckpoint, findSession, found, sessionArgument } from '../../sessions/find';
import { SessionDiffDocument } from './session.generated';

const LINE_STYLES: [RegExp, Style][] = [
  [/^(diff --git|--- |\+\+\+ )/, 'bold'],
  [/^@@/, 'cyan'],
  [/^\+/, 'green'],
  [/^-/, 'red'],
];

export const diff = defineCommand({
  name: 'diff',
  summary: "Print a session's change as a patch",
  details: 'In a pipe or a file the patch is exact, byte for byte, and fit for git apply.',
  examples: [
    'session diff 3f2a9c1e',
    'session diff 3f2a9c1e --from 2 --to 4',
    'session diff 3f2a9c1e > change.patch',
  ],
  parameters: {
    id: sessionArgument,
    from: textOption('--from <checkpoint>', 'a number or id (default: the base)'),
    to: textOption('--to <checkpoint>', 'a number or id (default: the latest)'),
    stat: flag('--stat', 'only list the changed files'),
  },
  async run({ id, from, to, stat }, output) {
    const client = await connect(output);
    const session = await findSession(client, id);
    const range = {
      ...(from !== undefined && { from: findCheckpoint(session, from).id }),
      ...(to !== undefined && { to: findCheckpoint(session, to).id }),
    };
    if (stat || output.json) {
      const value = found(
        id,
        await client.request(SessionDiffDocument, { id: session.id, ...range, withPatch: !stat }),
      ).diff;
      return { value, lines: fileLines(value.files) };
    }

    const patch = await client.download(
      `/sessions/${session.id}/patch?${new URLSearchParams(range).toString()}`,
    );
    if (patch.length === 0) output.tell('No files changed.');
    else if (output.onTerminal)
      return { value: null, lines: patch.toString().replace(/\n$/, '').split(/\r?\n/).map(coloured) };
    else output.printBytes(patch);
    return { value: null, lines: [] };
  },
});

function coloured(line: string): Line {
  const style = LINE_STYLES.find(([pattern]) => pattern.test(line))?.[1];
  return style ? paint(style, line) : line;
}
