import { describeCall } from './tool-calls';

it.each([
  [
    { kind: 'execute', rawInput: { command: ['sh', '-c', "echo 'a b'"] } },
    { tool: 'shell', command: `sh -c 'echo '\\''a b'\\'''` },
  ],
  [
    { kind: 'execute', title: 'make all' },
    { tool: 'shell', command: 'make all' },
  ],
  [
    { kind: 'execute', rawInput: { server: 'mail', tool: 'send' } },
    { tool: 'mail.send', command: null },
  ],
  [
    { kind: 'edit', rawInput: { filePath: '/w/a', diff: '+x' } },
    { tool: 'apply_changes', paths: ['a'], details: '+x' },
  ],
  [
    { kind: 'edit', rawInput: 'nonsense' },
    { tool: 'edit', paths: [] },
  ],
  [
    { kind: 'read', locations: [{ path: '/etc/hosts' }] },
    { tool: 'read_file', paths: ['../etc/hosts'] },
  ],
])('describes %j', (call, request) => {
  expect(describeCall({ toolCallId: '1', ...call }, '/w')).toMatchObject(request);
});
