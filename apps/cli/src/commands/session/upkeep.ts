import { plural } from '@countersign/core';
import { connect, defineCommand, oneLine, requireConfirmation, withSpinner, yesOption } from '../../kit';
import { diffSummary, whatNext } from '../../sessions/evidence';
import { findSession, found, sessionArgument } from '../../sessions/find';
import { DeleteSessionDocument, RepairSessionDocument, SessionToDeleteDocument } from './upkeep.generated';

export const deleteSession = defineCommand({
  name: 'delete',
  summary: "Erase an ended session's content for good, git objects included",
  details:
    'Its prompt, files, output, conversations and the memories that it gave rise to go. The journal still verifies. ' +
    'What it landed stays in your repository, and backups that were made before still hold it.',
  examples: ['session delete 3f2a9c1e', 'session delete 3f2a9c1e --yes'],
  parameters: { id: sessionArgument, yes: yesOption },
  async run({ id, yes }, output) {
    const client = await connect(output);
    const session = found(id, await client.request(SessionToDeleteDocument, { id }));
    // One that has not ended is refused by the server, with the next step.
    if (!yes && session.endedAt !== null) {
      const captured = session.memories.filter(({ kind }) => kind === 'CAPTURED').length;
      const question = `Erase session ${session.shortId}, ${oneLine(session.title)}${withMemories(captured)}?`;
      await requireConfirmation(output, `${question} This cannot be undone.`);
    }
    const { deleteSession: deletion } = await withSpinner(output, 'Erasing', () =>
      client.request(DeleteSessionDocument, { input: { sessionId: session.id } }),
    );
    const done = `Deleted session ${session.shortId}${withMemories(deletion.memories)}.`;
    return { value: deletion, lines: [done, ...deletion.remains] };
  },
});

export const repair = defineCommand({
  name: 'repair',
  summary: 'Make a damaged session whole again',
  details:
    'Its files come from the shared database, from its workspace, or else from its last whole checkpoint.',
  examples: ['session repair 3f2a9c1e'],
  parameters: { sessionId: sessionArgument },
  async run(input, output) {
    const client = await connect(output);
    const { repairSession: result } = await withSpinner(output, 'Repairing', () =>
      client.request(RepairSessionDocument, { input }),
    );
    const session = await findSession(client, result.session.id);
    return {
      value: { message: result.message, session },
      lines: [result.message, ...diffSummary(session), ...(await whatNext(client, output, session))],
    };
  },
});

function withMemories(count: number): string {
  return count === 0 ? '' : `, and ${plural(count, 'memory', 'memories')} that came from it`;
}
