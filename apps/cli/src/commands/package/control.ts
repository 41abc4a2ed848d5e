import { argument, type CommandEntry, connect, defineCommand, textOption } from '../../kit';
import { packageArgument, packageOutcome } from './package-lines';
import {
  CancelWorkPackageDocument,
  MessageWorkPackageDocument,
  PauseWorkPackageDocument,
  ResumeWorkPackageDocument,
} from './package.generated';

function control(name: string, summary: string, document: typeof PauseWorkPackageDocument): CommandEntry {
  return defineCommand({
    name,
    summary,
    examples: [`package ${name} 7c1d`],
    parameters: { id: packageArgument },
    async run({ id }, output) {
      const client = await connect(output);
      return packageOutcome((await client.request(document, { input: { workPackageId: id } })).result);
    },
  });
}

export const pause = control('pause', 'Start no more work in a package', PauseWorkPackageDocument);
export const resume = control('resume', 'Let a paused package go on', ResumeWorkPackageDocument);
export const cancel = control('cancel', 'End a package; its branch is kept', CancelWorkPackageDocument);

export const tell = defineCommand({
  name: 'tell',
  summary: 'Say something to a running package',
  details: 'A request for more becomes a backlog chunk, unless the running chunk covers it already.',
  examples: ['package tell 7c1d "Also export the totals"', 'package tell 7c1d "commit this" --chunk api'],
  parameters: {
    id: packageArgument,
    text: argument('text', 'what to say'),
    chunkKey: textOption('--chunk <key>', 'the chunk that it is about'),
  },
  async run({ id, ...message }, output) {
    const client = await connect(output);
    const { messageWorkPackage: outcome } = await client.request(MessageWorkPackageDocument, {
      input: { workPackageId: id, ...message },
    });
    return { value: outcome, lines: [outcome.message] };
  },
});
