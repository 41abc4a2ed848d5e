import { CountersignError, REQUIREMENT_STEPS } from '@countersign/core';
import {
  argument,
  choiceOption,
  connect,
  defineCommand,
  flag,
  optionalArgument,
  type Outcome,
  type Output,
  paint,
  textOption,
} from '../../kit';
import { RequirementPromptDocument, type RequirementPromptQuery } from '../requirement/requirement.generated';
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
    'prompt 5e8b --step reviewing_plan',
  ],
  parameters: {
    id: argument('id', "a work package's id, or with no chunk, a requirement's"),
    chunkKey: optionalArgument('chunk', "the chunk's key"),
    kind: choiceOption('--kind <kind>', 'for a chunk (default: developer)', ['DEVELOPER', 'FIX', 'QA']),
    step: choiceOption('--step <step>', 'for a requirement (default: reviewing)', REQUIREMENT_STEPS),
    stamp: textOption('--stamp <stamp>', 'from an earlier preview'),
    send: flag('--send', 'send the previewed prompt to a blocked chunk'),
  },
  async run({ id, chunkKey, kind, step, stamp, send }, output) {
    if (chunkKey === undefined && (kind || send))
      throw new CountersignError('BAD_INPUT', 'Name the chunk too: countersign prompt PACKAGE CHUNK');
    if (chunkKey !== undefined && step)
      throw new CountersignError('BAD_INPUT', '--step is for a requirement. For a chunk, use --kind.');
    const client = await connect(output);
    if (chunkKey === undefined) {
      const variables = { requirementId: id, step: step ?? 'REVIEWING', stamp };
      return previewOf(
        (await client.request(RequirementPromptDocument, variables)).requirementPrompt,
        output,
      );
    }
    const which = { workPackageId: id, chunkKey, kind: kind ?? 'DEVELOPER' };
    if (send) {
      if (stamp === undefined)
        throw new CountersignError('BAD_INPUT', 'Preview the prompt first, and give --send its --stamp.');
      return packageOutcome(
        (await client.request(SendChunkPromptDocument, { input: { ...which, stamp } })).result,
      );
    }
    return previewOf((await client.request(ChunkPromptDocument, { ...which, stamp })).chunkPrompt, output);
  },
});

function previewOf(prompt: RequirementPromptQuery['requirementPrompt'], output: Output): Outcome {
  output.tell(paint('dim', `For the role ${prompt.role}. Stamp: ${prompt.stamp}`));
  return { value: prompt, lines: `${prompt.instructions}\n\n${prompt.text}`.split('\n') };
}
