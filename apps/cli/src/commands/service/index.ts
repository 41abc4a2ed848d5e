import { plainText } from '@countersign/core';
import {
  argument,
  type CommandEntry,
  connect,
  defineCommand,
  defineGroup,
  followOption,
  type Outcome,
  table,
  watchUntil,
  words,
} from '../../kit';
import { findProgress, found, sessionArgument } from '../../sessions/find';
import {
  RestartServiceDocument,
  ServiceLogDocument,
  type SessionServiceListFragment,
  SessionServicesDocument,
  StartServiceDocument,
  StopServiceDocument,
} from './service.generated';

const oneService = { sessionId: sessionArgument, name: argument('service', 'its name in countersign.yml') };

function outcomeOf({ services }: SessionServiceListFragment): Outcome {
  const rows = services.map(({ name, state, previewUrl, error }) => [
    name,
    words(state),
    previewUrl ?? error ?? '',
  ]);
  return {
    value: services,
    lines:
      rows.length > 0
        ? table(['service', 'state', 'preview'], rows)
        : ['None. Add one under "services" in countersign.yml, and commit that.'],
  };
}

const list = defineCommand({
  name: 'list',
  summary: "List a session's services",
  examples: ['service list 3f2a9c1e'],
  parameters: { id: sessionArgument },
  async run({ id }, output) {
    const client = await connect(output);
    const signedInAt = new URL(client.url).hostname;
    return outcomeOf(found(id, await client.request(SessionServicesDocument, { id, signedInAt })));
  },
});

function control(name: string, summary: string, document: typeof StartServiceDocument): CommandEntry {
  return defineCommand({
    name,
    summary,
    examples: [`service ${name} 3f2a9c1e web`],
    parameters: oneService,
    async run(input, output) {
      const client = await connect(output);
      const signedInAt = new URL(client.url).hostname;
      return outcomeOf((await client.request(document, { input, signedInAt })).session);
    },
  });
}

const logs = defineCommand({
  name: 'logs',
  summary: "Print a service's recent output",
  examples: ['service logs 3f2a9c1e web --follow'],
  parameters: { ...oneService, follow: followOption('go on printing until Ctrl-C') },
  async run({ follow, ...input }, output) {
    const client = await connect(output);
    let offset = 0;
    const page = await watchUntil(client, {
      watches: [{ kind: 'service', id: (await findProgress(client, input.sessionId)).id }],
      read: async () => {
        const { serviceOutput } = await client.request(ServiceLogDocument, { input, offset });
        offset = serviceOutput.nextOffset;
        if (serviceOutput.text) output.print(...plainText(serviceOutput.text).trimEnd().split('\n'));
        return serviceOutput;
      },
      until: () => !follow,
      resumeWith: `countersign service logs ${input.sessionId} ${input.name} --follow`,
    });
    return { value: page, lines: [] };
  },
});

export const serviceCommands = defineGroup('service', "Run a session's dev servers", [
  list,
  control('start', 'Start a service, and wait until it is ready', StartServiceDocument),
  control('stop', 'Stop a service', StopServiceDocument),
  control('restart', 'Stop a service and start it again', RestartServiceDocument),
  logs,
]);
