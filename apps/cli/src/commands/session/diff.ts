import {
  type Client,
  connect,
  defineCommand,
  flag,
  type Line,
  paint,
  type Style,
  textOption,
} from '../../kit';
import { fileLines } from '../../sessions/evidence';
import { findCheckpoint, findSession, found, sessionArgument } from '../../sessions/find';
import {
  ConvertedFilesDocument,
  type ConvertedFilesQueryVariables,
  ReadableDiffDocument,
  SessionDiffDocument,
} from './session.generated';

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
    readable: flag('--readable', 'show the files that git encrypts or converts, as plain text'),
    stat: flag('--stat', 'only list the changed files'),
  },
  async run({ id, from, to, stat, readable }, output) {
    const client = await connect(output);
    const session = await findSession(client, id);
    const range = {
      ...(from !== undefined && { from: findCheckpoint(session, from).id }),
      ...(to !== undefined && { to: findCheckpoint(session, to).id }),
    };
    if (readable) return readableDiff(client, { id: session.id, ...range });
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

async function readableDiff(
  client: Client,
  range: ConvertedFilesQueryVariables,
): Promise<{ value: unknown; lines: Line[] }> {
  const { convertedFiles } = found(range.id, await client.request(ConvertedFilesDocument, range)).diff;
  const files = [];
  for (const { path } of convertedFiles) {
    const { readable } = found(range.id, await client.request(ReadableDiffDocument, { ...range, path })).diff;
    files.push({ path, readable });
  }
  const lines = files.flatMap(({ path, readable }) => [
    `+++ ${path}`,
    ...(readable?.hunks.flatMap((hunk) => [`@@ -${hunk.oldStart} +${hunk.newStart} @@`, ...hunk.lines]) ?? [
      'It is binary.',
    ]),
    ...(readable?.truncated ? ['The rest is too large to show.'] : []),
  ]);
  return {
    value: files,
    lines: files.length === 0 ? ['Git converts none of the changed files.'] : lines.map(coloured),
  };
}

function coloured(line: string): Line {
  const style = LINE_STYLES.find(([pattern]) => pattern.test(line))?.[1];
  return style ? paint(style, line) : line;
}
