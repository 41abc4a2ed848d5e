import { shortId } from '@countersign/core';
import {
  argument,
  columns,
  connect,
  defineCommand,
  type Line,
  linkTo,
  oneLine,
  paint,
  repoOption,
  words,
} from '../../kit';
import { sessionPath } from '../../sessions/find';
import { WhyDocument, type WhyQuery } from './record.generated';
import type { TracedLine } from './trace';

type Row = [label: string, value: string];

export const whyCommand = defineCommand({
  name: 'why',
  summary: 'Tell where a line came from',
  details: "Follows renames, and finds the session by the commit's trailer, which a rebase keeps.",
  examples: ['why src/cart.ts:42'],
  parameters: { location: argument('file:line', 'a line of a file in your working copy'), repo: repoOption },
  async run({ location, repo }, output) {
    const traced = await (await import('./trace')).traceLine(location, repo);
    const id = traced.commit?.sessionId;
    const client = id ? await connect(output) : null;
    const session = id && client ? (await client.request(WhyDocument, { id })).session : null;
    const rows: Row[] = [
      ...commitRows(traced),
      ...(session ? sessionRows(session, traced) : []),
      ...(session && client
        ? [['Page', await linkTo(client, output, sessionPath(session))] satisfies Row]
        : []),
    ];
    const heading: Line = [paint('bold', `${traced.path}:${traced.line}`), '  ', traced.text.trim()];
    return {
      value: { ...traced, session },
      lines: [
        heading,
        ...columns(rows.map(([label, value]) => [paint('dim', label), value])),
        ...(session ? [] : [elsewhere(traced)]),
      ],
    };
  },
});

function commitRows({ commit, path, originalPath }: TracedLine): Row[] {
  if (!commit) return [];
  const then: Row[] = originalPath === path ? [] : [['Then in', originalPath]];
  return [['Commit', `${shortId(commit.id)} ${commit.subject} (${commit.author})`], ...then];
}

function sessionRows(session: NonNullable<WhyQuery['session']>, { commit }: TracedLine): Row[] {
  const { origins, agents, checks, verdicts, waivers, approver } = session.provenance;
  const { landedCommit, pullRequest } = session;
  const isLanded = commit && [landedCommit, pullRequest?.headCommit].includes(commit.id);
  const rewritten = isLanded ? '' : '; this is not the commit that it landed as';
  return [
    ['Session', `${session.shortId} (${words(session.status)}${rewritten})`],
    ['Prompt', oneLine(session.prompt)],
    ...origins.map(({ kind, title }): Row => [kind.charAt(0) + words(kind).slice(1), oneLine(title)]),
    ...agents.map(({ role, agent, model }): Row => [
      'Agent',
      `${agent}${model ? ` (${model})` : ''} as ${role}`,
    ]),
    ['Checks', checks.map(({ name, status }) => `${name} ${words(status)}`).join(', ') || 'none'],
    ...verdicts.map(({ role, verdict }): Row => ['Verdict', `${words(verdict)}, by ${role}`]),
    ...waivers.map(({ code, reason }): Row => ['Waived', `${words(code)}: ${oneLine(reason)}`]),
    ['Approver', approver ?? 'no one'],
    ...(pullRequest ? [['Pull request', pullRequest.unchecked ?? pullRequest.url] satisfies Row] : []),
  ];
}

function elsewhere({ commit }: TracedLine): string {
  if (!commit) return 'This line is not committed yet, so it did not come through Countersign.';
  if (commit.sessionId === null) return 'This line came from elsewhere, not through Countersign.';
  return `This line came from elsewhere: its commit names session ${shortId(commit.sessionId)}, which this server does not have.`;
}
