import { defineCommand, flag, integerOption, openOption, repoOption, textOption } from '../../kit';

export const serveCommand = defineCommand({
  name: 'serve',
  summary: 'Start everything and print a link that signs in (the default command)',
  details:
    'The repository becomes a project. When a server runs on this data folder already, it is ' +
    'added there, and the link points to that server. The first start on a terminal offers a short set-up.',
  examples: ['serve', 'serve --repo ~/code/shop --port 8080 --no-open'],
  parameters: {
    repo: repoOption,
    port: integerOption('--port <n>', 'default: 4747 or the next free one; 0 for any', {
      min: 0,
      max: 65535,
    }),
    host: textOption('--host <host>', 'the address to listen on (default: 127.0.0.1)'),
    open: openOption,
    setup: flag('--no-setup', 'do not offer the set-up of a first start'),
    worker: flag('--no-worker', 'take no jobs: leave them to `countersign worker`'),
  },
  async run(input, output) {
    const { runServer } = await import('./lifecycle');
    return runServer(input, output);
  },
});

export const workerCommand = defineCommand({
  name: 'worker',
  summary: 'Run checks, agents and landings for the servers on a shared database',
  details:
    'It needs their COUNTERSIGN_DATABASE_URL and COUNTERSIGN_TOKEN, and a data folder of its own. ' +
    'On SIGTERM it takes no more jobs and finishes those that it has. Ctrl-C hands them to other workers.',
  examples: ['worker'],
  parameters: {},
  async run(_, output) {
    const { runWorker } = await import('./worker');
    return runWorker(output);
  },
});

export const stopCommand = defineCommand({
  name: 'stop',
  summary: "Stop this data folder's server and its database",
  examples: ['stop'],
  parameters: {},
  async run(_, output) {
    const { stopRunningServer } = await import('./lifecycle');
    return stopRunningServer(output);
  },
});
