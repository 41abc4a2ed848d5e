import { parseSettings } from './settings';

it('has a default for every limit', () => {
  expect(parseSettings('')).toMatchObject({
    limits: {
      requestBytes: 67_108_864,
      changesPerBatch: 10_000,
      stepsPerPlan: 1000,
      queryDepth: 15,
      pageSize: 200,
      memoryBytes: 16_384,
      outputBytes: 10_485_760,
      newFileBytes: 104_857_600,
    },
    allowedHosts: [],
    concurrency: { validations: 4 },
    sandbox: { mode: 'auto' },
  });
});

it('reads every section', () => {
  const settings = parseSettings(`
limits: { request_bytes: 1.5 mb, outputBytes: 2048 }
allowedHosts: [Box.Example.com]
models:
  local: { provider: OpenAI-Compatible, baseURL: "http://127.0.0.1:11434/v1", model: small }
agents:
  script: { command: [sleep, 1] }
roles: { planner: local, developer: script }
mcpServers:
  files: { command: serve, env: { PORT: 80 } }
sandbox: Off
telegram: { allowedUsers: [12345] }
`);
  expect(settings).toMatchObject({
    limits: { requestBytes: 1_572_864, outputBytes: 2048, pageSize: 200 },
    allowedHosts: ['box.example.com'],
    models: { local: { provider: 'openai-compatible', baseUrl: 'http://127.0.0.1:11434/v1' } },
    agents: { script: { command: ['sleep', '1'] } },
    mcpServers: { files: { env: { PORT: '80' } } },
    sandbox: { mode: 'off' },
    telegram: { tokenEnv: 'TELEGRAM_BOT_TOKEN', allowedUsers: [12345] },
  });
});

it.each([
  ['limits: { requestBytes: lots }', 'must be a size'],
  ['limits: { pageSize: 0 }', '"limits.pageSize" is not valid'],
  ['allowedHosts: ["https://a.example"]', 'must be one host name'],
  ['agents: { a: {} }', 'needs either "acp" or "command"'],
  ['models: { a: { provider: openai-compatible, model: b } }', '"models.a.baseUrl" is missing'],
  ['agents: { script: { command: [a] } }\nroles: { qa: scrip }', 'Did you mean "script"?'],
  ['telegram: { tokenEnv: "123:abc" }', 'not its value'],
])('refuses %j', (text, message) => {
  expect(() => parseSettings(text)).toThrow(message);
});
