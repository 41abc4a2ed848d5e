import { choiceOption, connect, defineCommand, type Line, paint, textOption, words } from '../../kit';
import { headline } from '../../sessions/evidence';
import { type Session, sessionArgument } from '../../sessions/find';
import { ExportBranchDocument, FinalizeSessionDocument } from './session.generated';

export const finalize = defineCommand({
  name: 'finalize',
  summary: 'End a session without landing it',
  details: 'A completed session needs passing checks, and its work rests on a branch.',
  examples: [
    'session finalize 3f2a9c1e',
    'session finalize 3f2a9c1e --status failed --summary "The API has no such call"',
  ],
  parameters: {
    sessionId: sessionArgument,
    status: choiceOption('--status <status>', 'how it ended (default: completed)', [
      'COMPLETED',
      'FAILED',
      'CANCELLED',
    ]),
    summary: textOption('--summary <text>', 'your own words, or a JSON object, for the record'),
  },
  async run({ sessionId, status = 'COMPLETED', summary }, output) {
    const client = await connect(output);
    const input = { sessionId, status, summary: summary && parseSummary(summary) };
    const { finalizeSession: session } = await client.request(FinalizeSessionDocument, { input });
    return {
      value: session,
      lines: [
        [headline(session), ` is ${words(session.status)}.`],
        session.narrative,
        ...branchLines(session),
      ],
    };
  },
});

export const exportBranch = defineCommand({
  name: 'export',
  summary: 'Put the work on a branch of your repository, whatever the gate says',
  details: 'For a patch, use session diff.',
  examples: ['session export 3f2a9c1e'],
  parameters: { sessionId: sessionArgument },
  async run(input, output) {
    const client = await connect(output);
    const { exportBranch: session } = await client.request(ExportBranchDocument, { input });
    return { value: session, lines: branchLines(session) };
  },
});

function branchLines({ branch }: Session): Line[] {
  return branch ? [['The work is on the branch ', paint('cyan', branch)]] : [];
}

function parseSummary(text: string): unknown {
  try {
    return text.trimStart().startsWith('{') ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
