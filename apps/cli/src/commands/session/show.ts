import { columns, connect, defineCommand, type Line, localTime, oneLine, section, words } from '../../kit';
import { evidence, headline, whatNext } from '../../sessions/evidence';
import { findSession, type Session, sessionArgument } from '../../sessions/find';
import { stateOf } from '../../sessions/session-table';

export const show = defineCommand({
  name: 'show',
  summary: 'Show a session: its plan, checkpoints, notes, change and gate',
  examples: ['session show 3f2a9c1e', 'session show 3f2a --json'],
  parameters: { id: sessionArgument },
  async run({ id }, output) {
    const client = await connect(output);
    const session = await findSession(client, id);
    return {
      value: session,
      lines: [
        headline(session),
        ...facts(session),
        ...history(session),
        ...evidence(session),
        ...(await whatNext(client, output, session)),
      ],
    };
  },
});

function facts(session: Session): Line[] {
  const all = {
    State: stateOf(session),
    Project: `${session.project.name}, onto ${session.targetBranch}`,
    Type: session.changeType,
    Started: localTime(session.createdAt),
    Workspace: session.workspacePath,
    Tree: session.tree,
    Branch: session.branch,
    Commit: session.landedCommit,
  };
  return columns(Object.entries(all).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

function history({
  title,
  prompt,
  description,
  planSteps,
  checkpoints,
  notes,
  reviews,
  endedAt,
  narrative,
}: Session): Line[] {
  return [
    ...section('Prompt', prompt === title ? [] : prompt.split('\n')),
    ...section('Description', description?.split('\n') ?? []),
    ...section(
      'Plan',
      planSteps.map((step, index) => `${index + 1}. ${oneLine(step.title)}`),
    ),
    ...section(
      'Checkpoints',
      columns(checkpoints.map((each) => [String(each.number), localTime(each.createdAt), each.description])),
    ),
    ...section('Notes', columns(notes.map((note) => [words(note.level), note.author, note.message]))),
    ...section(
      'Reviews',
      columns(
        reviews.map((review) => [
          words(review.decision) + (review.outdated ? ' (outdated)' : ''),
          review.reviewer,
          review.reason ?? '',
        ]),
      ),
    ),
    ...section('Summary', endedAt ? narrative.split('\n') : []),
  ];
}
