import { CountersignError } from '@countersign/core';
import {
  argument,
  choiceOption,
  connect,
  defineCommand,
  flag,
  optionalArgument,
  paint,
  textOption,
} from '../../kit';
import { packageOutcome } from './package-lines';
import { ChunkPromptDocument, SendChunkPromptDocument } from './package.generated';

export const promptCommand = defineCommand({
  name: 'prompt',
  summary: 'Preview the prompt that a role would get now',
  details:
    'Its stamp names the state that it was built from. With a stamp that no longer holds, it is refused.',
  examples: [
    'prompt 7c1d api',
    'prompt 7c1d api --kind qa',
    'prompt 7c1d api --kind fix --send --stamp STAMP',
  ],
  parameters: {
    id: argument('id', "a work package's id"),
    chunkKey: optionalArgument('chunk', "the chunk's key"),
    kind: choiceOption('--kind <kind>', 'default: developer', ['DEVELOPER', 'FIX', 'QA']),
    stamp: textOption('--stamp <stamp>', 'from an earlier preview'),
    send: flag('--send', 'send the previewed prompt to a blocked chunk'),
  },
  async run({ id, chunkKey, kind = 'DEVELOPER', stamp, send }, output) {
    if (chunkKey === undefined)
      throw new CountersignError('BAD_INPUT', 'Name the chunk too: countersign prompt PACKAGE CHUNK');
    const client = await connect(output);
    const which = { workPackageId: id, chunkKey, kind };
    if (send) {
      if (stamp === undefined)
        throw new CountersignError('BAD_INPUT', 'Preview the prompt first, and give --send its --stamp.');
      return packageOutcome(
        (await client.request(SendChunkPromptDocument, { input: { ...which, stamp } })).result,
      );
    }
    const { chunkPrompt: prompt } = await client.request(ChunkPromptDocument, { ...which, stamp });
    output.tell(paint('dim', `For the role ${prompt.role}. Stamp: ${prompt.stamp}`));
    return { value: prompt, lines: `${prompt.instructions}\n\n${prompt.text}`.split('\n') };
  },
});
