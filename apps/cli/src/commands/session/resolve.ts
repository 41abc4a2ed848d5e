import { CountersignError } from '@countersign/core';
import { argument, choiceOption, connect, defineCommand, readUserFile, textOption } from '../../kit';
import { gateSummary, whatNext } from '../../sessions/evidence';
import { sessionArgument } from '../../sessions/find';
import { ResolveConflictDocument } from './session.generated';

export const resolve = defineCommand({
  name: 'resolve',
  summary: 'Settle one conflicted file, for a side or with your own text',
  details: 'What merged cleanly stays. The checks run once the last file is settled.',
  examples: [
    'session resolve 3f2a9c1e src/cart.ts --side target',
    'session resolve 3f2a9c1e src/cart.ts --file merged.ts',
  ],
  parameters: {
    sessionId: sessionArgument,
    path: argument('path', "the conflicted file, from the repository's root"),
    side: choiceOption('--side <side>', 'the side that wins wherever they conflict', ['SESSION', 'TARGET']),
    file: textOption('--file <file>', 'a file with the whole result, or - for standard input'),
  },
  async run({ file, ...input }, output) {
    if ((file === undefined) === (input.side === undefined))
      throw new CountersignError('BAD_INPUT', 'Give either --side or --file.');
    const content = file === undefined ? undefined : await readUserFile(file);
    const client = await connect(output);
    const { resolveConflict: session } = await client.request(ResolveConflictDocument, {
      input: { ...input, content },
    });
    return {
      value: session,
      lines: [
        `Resolved ${input.path}.`,
        ...gateSummary(session),
        ...(await whatNext(client, output, session)),
      ],
    };
  },
});
