import { CountersignError } from '@countersign/core';
import {
  type Client,
  connect,
  defineCommand,
  EXIT,
  type Output,
  paint,
  remainingArguments,
  textOption,
} from '../../kit';
import { needsMoreWork } from '../../sessions/blockers';
import { capturedLines } from '../../sessions/captured';
import { diffSummary, gateSummary, headline, whatNext } from '../../sessions/evidence';
import { findSession, type Session } from '../../sessions/find';
import { followSession } from '../../sessions/follow';
import { CapturedMemoriesDocument } from '../../sessions/sessions.generated';
import {
  type Reached,
  type StartInput,
  startOptions,
  startSession,
  openWorkspace,
} from '../../sessions/start';
import { RecordExecDocument } from './exec.generated';
import { splitWords } from './split-words';

export const execCommand = defineCommand({
  name: 'exec',
  summary: "Run any command in a new session's workspace, then run the checks",
  details:
    'The command runs on your terminal, as you, and is not sandboxed. Your own checkout stays as it is. ' +
    'Exits 1 when the command or a check failed, and 0 when only your approval or a waiver is missing.',
  usage: '"PROMPT" [options] -- COMMAND...',
  examples: [
    'exec "Format the code" -- npx prettier --write .',
    'exec "Fix the login bug" --type fix -- bash',
    'exec --session 3f2a9c1e -- npx eslint --fix .',
  ],
  parameters: {
    words: remainingArguments('words', 'what the change is for, then -- and the command'),
    ...startOptions,
    sessionId: textOption('--session <id>', 'continue in this session; it needs no prompt'),
  },
  async run({ words, sessionId, ...options }, output) {
    const { prompt, command } = splitWords(words, process.argv);
    const { client, session: before } = await reachSession(output, sessionId, { prompt, ...options });
    const succeeded = await runAndCheck(client, output, before, command);

    const session = await findSession(client, before.id);
    const captured = await client.request(CapturedMemoriesDocument, { id: session.id });
    const lines = [
      ...capturedLines(captured.session).values(),
      ...diffSummary(session),
      ...gateSummary(session),
      ...(await whatNext(client, output, session)),
    ];
    return {
      value: session,
      lines,
      exitCode: succeeded && !needsMoreWork(session.blockers) ? EXIT.done : EXIT.failed,
    };
  },
});

async function reachSession(
  output: Output,
  sessionId: string | undefined,
  { prompt, ...options }: Partial<StartInput>,
): Promise<Reached> {
  if (sessionId === undefined) {
    if (prompt?.trim()) return startSession(output, { prompt, ...options });
    throw new CountersignError(
      'BAD_INPUT',
      'Say what the change is for: countersign exec "PROMPT" -- COMMAND',
    );
  }
  if ((prompt ?? options.description ?? options.changeType) !== undefined) {
    output.warn('The session keeps its own prompt, description and type.');
  }
  const client = await connect(output);
  const session = await findSession(client, sessionId);
  if ((options.targetBranch ?? session.targetBranch) === session.targetBranch) return { client, session };
  throw new CountersignError(
    'BAD_INPUT',
    `Session ${session.shortId} lands on ${session.targetBranch}. Change that with: countersign session target ${session.shortId} BRANCH`,
  );
}

async function runAndCheck(
  client: Client,
  output: Output,
  session: Session,
  command: [string, ...string[]],
): Promise<boolean> {
  output.tell(['Session ', headline(session)]);
  const workspace = await openWorkspace(client, output, session);
  output.tell(paint('dim', `Workspace: ${workspace}`));

  const { runUserCommand } = await import('./user-command');
  const { succeeded, interrupted } = await runUserCommand(output, command, workspace, (result) =>
    client.request(RecordExecDocument, { input: { sessionId: session.id, command, ...result } }),
  );
  if (interrupted && !succeeded)
    output.tell('The work so far is in a checkpoint. Its checks go on without you.');
  else await followSession(client, output, session);
  return succeeded;
}
