import { CountersignError, shortId } from '@countersign/core';
import {
  argument,
  connect,
  defineCommand,
  defineGroup,
  EXIT,
  flag,
  optionalArgument,
  paint,
  remainingArguments,
  repoOption,
  watchUntil,
  words,
} from '../../kit';
import { findProject } from '../../projects/projects';
import { questionLines } from '../../questions/question-lines';
import { sessionArgument } from '../../sessions/find';
import {
  ActionProgressDocument,
  ActionQuestionDocument,
  AllowActionDocument,
  CancelActionDocument,
  ProjectActionsDocument,
  RequestActionDocument,
  SessionActionsDocument,
} from './action.generated';

const list = defineCommand({
  name: 'list',
  summary: 'List the actions that a project offers',
  examples: ['action list'],
  parameters: { repo: repoOption },
  async run({ repo = '.' }, output) {
    const client = await connect(output);
    const { id: projectId } = await findProject(client, repo);
    const { actions } = await client.request(ProjectActionsDocument, { projectId });
    const lines = actions.flatMap((action) => [
      [paint('bold', action.name), ` ${action.arguments}`.trimEnd()],
      [`  ${action.description}`, action.needsApproval ? paint('dim', ' (needs approval)') : ''],
    ]);
    return { value: actions, lines };
  },
});

const run = defineCommand({
  name: 'run',
  summary: 'Request an action in a session, and wait for its result',
  examples: ['action run 3f2a9c1e migrate stage=test', 'action run 3f2a9c1e open_pull_request --yes'],
  parameters: {
    sessionId: sessionArgument,
    name: argument('action', "the action's name"),
    pairs: remainingArguments('arguments', 'each as name=value'),
    yes: flag('-y, --yes', 'approve it, if it needs a person'),
  },
  async run({ sessionId, name, pairs, yes }, output) {
    const input = { sessionId, name, arguments: Object.fromEntries(pairs.map(splitPair)) };
    const client = await connect(output);
    const { requestAction: request } = await client.request(RequestActionDocument, { input });
    const { questionId } = request;
    if (questionId && yes) await client.request(AllowActionDocument, { questionId });
    else if (questionId) {
      const { question } = await client.request(ActionQuestionDocument, { id: questionId });
      if (question) output.tell(...questionLines(question));
    }
    const ended = await watchUntil(client, {
      watches: [{ kind: 'session', id: request.sessionId }],
      read: async () => (await client.request(ActionProgressDocument, { id: request.id })).actionRequest,
      until: ({ endedAt }) => endedAt !== null,
      resumeWith: `countersign session show ${shortId(request.sessionId)}`,
    });
    const printed = ended.output ? ended.output.trimEnd().split('\n') : [];
    return {
      value: ended,
      lines: [...printed, `${ended.name}: ${words(ended.status)}`],
      exitCode: ended.status === 'SUCCEEDED' ? EXIT.done : EXIT.failed,
    };
  },
});

const cancel = defineCommand({
  name: 'cancel',
  summary: 'Stop the actions of a session that wait, are queued or run',
  examples: ['action cancel 3f2a9c1e', 'action cancel 3f2a9c1e migrate'],
  parameters: {
    sessionId: sessionArgument,
    name: optionalArgument('action', 'only the action of this name'),
  },
  async run({ sessionId, name }, output) {
    const client = await connect(output);
    const { session } = await client.request(SessionActionsDocument, { sessionId });
    const unfinished = (session?.actionRequests ?? []).filter(
      (request) => request.endedAt === null && request.name === (name ?? request.name),
    );
    if (unfinished.length === 0) {
      const message = `No such action is under way in a session ${sessionId}. See: countersign session show ${sessionId}`;
      throw new CountersignError('NOT_FOUND', message);
    }

    const stopped = [];
    for (const { id: requestId } of unfinished)
      stopped.push((await client.request(CancelActionDocument, { requestId })).cancelAction);
    return { value: stopped, lines: stopped.map(({ title, output: said }) => `${title}: ${said ?? ''}`) };
  },
});

function splitPair(pair: string): [string, string] {
  const at = pair.indexOf('=');
  if (at < 1)
    throw new CountersignError('BAD_INPUT', `"${pair}" is not an argument. Write it as name=value.`);
  return [pair.slice(0, at), pair.slice(at + 1)];
}

export const actionCommands = defineGroup('action', 'List, request and stop trusted actions', [
  list,
  run,
  cancel,
]);
