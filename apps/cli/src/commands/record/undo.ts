import { CountersignError, listOf, shortId } from '@countersign/core';
import {
  argument,
  type Client,
  connect,
  defineCommand,
  flag,
  type Line,
  paint,
  requireConfirmation,
  section,
  textOption,
  yesOption,
} from '../../kit';
import { requireReason, waiverOptions } from '../../sessions/waiver';
import { landSession } from '../land';
import {
  UndoPreviewDocument,
  type UndoPreviewQuery,
  UndoSessionDocument,
  UndoTargetDocument,
} from './record.generated';

export const undoCommand = defineCommand({
  name: 'undo',
  summary: 'Take back a landed session, package or chunk, as a new session through the same gate',
  details:
    "A chunk is undone by its session's id, and a whole package by that of the session that landed it.",
  examples: ['undo 3f2a9c1e', 'undo 7c1d --chunk api --dry-run'],
  parameters: {
    id: argument('id', "a landed session's or work package's id, or a unique prefix of it"),
    chunk: textOption('--chunk <key>', 'only this chunk of the work package'),
    dryRun: flag('--dry-run', 'only show which later work depends on it'),
    yes: yesOption,
    ...waiverOptions,
  },
  async run({ id, chunk, dryRun, yes, ...waiver }, output) {
    requireReason(waiver);
    const client = await connect(output);
    const sessionId = await sessionToUndo(client, id, chunk);
    const { undoPreview } = await client.request(UndoPreviewDocument, { sessionId });
    if (dryRun) return { value: undoPreview, lines: previewLines(undoPreview) };

    output.print(...previewLines(undoPreview), '');
    if (!yes) await requireConfirmation(output, 'Prepare the undo and run its checks?');
    const { undoSession } = await client.request(UndoSessionDocument, { input: { sessionId } });
    return landSession(client, output, undoSession.id, { yes, ...waiver });
  },
});

async function sessionToUndo(client: Client, id: string, key: string | undefined): Promise<string> {
  const { session, workPackage } = await client.request(UndoTargetDocument, { id });
  if (key === undefined && (session || !workPackage)) return id;
  const landed =
    key === undefined
      ? workPackage?.reviewSession
      : workPackage?.chunks.find((chunk) => chunk.key === key)?.session;
  if (landed) return landed.id;
  const what = key === undefined ? `The work package ${id}` : `No chunk ${key} of a work package ${id}`;
  throw new CountersignError(
    'NOT_FOUND',
    `${what} has ${key === undefined ? 'not ' : ''}landed. See: countersign package show ${id}`,
  );
}

function previewLines({ branch, paths, dependents, conflicts }: UndoPreviewQuery['undoPreview']): Line[] {
  const later = dependents.map(({ commit, paths: shared }): Line => {
    const source = commit.session ? `session ${commit.session.shortId}` : `commit ${shortId(commit.id)}`;
    return [commit.subject, paint('dim', ` (${source}): `), listOf(shared)];
  });
  return [
    `This takes back the changes to ${listOf(paths)} on ${branch}.`,
    ...(later.length > 0
      ? section('Later work that may depend on it', later)
      : ['No later work has changed these files.']),
    ...(conflicts.length > 0
      ? [`It will conflict in ${listOf(conflicts)}, for you to resolve in its workspace.`]
      : []),
  ];
}
