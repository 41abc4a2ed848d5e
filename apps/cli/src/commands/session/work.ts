import { argument, choiceOption, connect, defineCommand, EXIT, flag } from '../../kit';
import { gateSummary, headline, whatNext } from '../../sessions/evidence';
import { findCheckpoint, findSession, sessionArgument } from '../../sessions/find';
import { startOptions, startSession, openWorkspace } from '../../sessions/start';
import {
  AcceptConflictsDocument,
  AddNoteDocument,
  MergeTargetDocument,
  RestoreCheckpointDocument,
  SetSessionTargetDocument,
} from './session.generated';

export const start = defineCommand({
  name: 'start',
  summary: 'Start a session and prepare its workspace, to work in with your own tools',
  examples: ['session start "Rename the config module"'],
  parameters: { prompt: argument('prompt', 'what the change is for'), ...startOptions },
  async run(input, output) {
    const { client, session } = await startSession(output, input);
    const workspace = await openWorkspace(client, output, session);
    return {
      value: session,
      lines: [
        ['Session ', headline(session)],
        `Workspace: ${workspace}`,
        `After your edits: countersign land ${session.shortId}`,
      ],
    };
  },
});

export const restore = defineCommand({
  name: 'restore',
  summary: 'Bring the workspace back to a checkpoint',
  details: 'The present work is checkpointed first, so a restore can itself be undone.',
  examples: ['session restore 3f2a9c1e 2'],
  parameters: {
    id: sessionArgument,
    reference: argument('checkpoint', 'its number or id, from session show'),
  },
  async run({ id, reference }, output) {
    const client = await connect(output);
    const session = await findSession(client, id);
    const source = findCheckpoint(session, reference);
    const { restoreCheckpoint: checkpoint } = await client.request(RestoreCheckpointDocument, {
      input: { sessionId: session.id, checkpointId: source.id },
    });
    return {
      value: checkpoint,
      lines: [`Restored checkpoint ${source.number}. The session is now at checkpoint ${checkpoint.number}.`],
    };
  },
});

export const note = defineCommand({
  name: 'note',
  summary: 'Add a note to a session',
  examples: ['session note 3f2a9c1e "Needs a migration" --level warning'],
  parameters: {
    sessionId: sessionArgument,
    message: argument('message', 'the text of the note'),
    level: choiceOption('--level <level>', 'how much it matters (default: info)', [
      'INFO',
      'WARNING',
      'ERROR',
    ]),
  },
  async run(input, output) {
    const client = await connect(output);
    const { addNote: session } = await client.request(AddNoteDocument, { input });
    return { value: session, lines: [['Noted on ', headline(session)]] };
  },
});

export const merge = defineCommand({
  name: 'merge',
  summary: 'Merge the target branch into the workspace',
  details: 'Conflicts are left as markers in the workspace, and the command exits 1.',
  examples: ['session merge 3f2a9c1e', 'session merge 3f2a9c1e --accept'],
  parameters: {
    sessionId: sessionArgument,
    accept: flag('--accept', 'accept, as they are now, the conflicted files that have no markers'),
  },
  async run({ accept, ...input }, output) {
    const client = await connect(output);
    const session = accept
      ? (await client.request(AcceptConflictsDocument, { input })).acceptConflicts
      : (await client.request(MergeTargetDocument, { input })).mergeTarget;
    const hasConflict = session.blockers.some(({ code }) => code === 'CONFLICT');
    const result = hasConflict
      ? `Resolve the conflicts in ${await openWorkspace(client, output, session)}`
      : `The workspace has all that is on ${session.targetBranch}.`;
    return {
      value: session,
      lines: [result, ...gateSummary(session), ...(await whatNext(client, output, session))],
      exitCode: hasConflict ? EXIT.failed : EXIT.done,
    };
  },
});

export const target = defineCommand({
  name: 'target',
  summary: "Land an open session's change on another branch",
  details: "That branch's rules then judge it, and it needs a new approval.",
  examples: ['session target 3f2a9c1e release/2.1'],
  parameters: { sessionId: sessionArgument, targetBranch: argument('branch', 'a branch that exists') },
  async run(input, output) {
    const client = await connect(output);
    const { setSessionTarget: session } = await client.request(SetSessionTargetDocument, { input });
    const lines = [[headline(session), ` now lands on ${session.targetBranch}.`], ...gateSummary(session)];
    return { value: session, lines: [...lines, ...(await whatNext(client, output, session))] };
  },
});
