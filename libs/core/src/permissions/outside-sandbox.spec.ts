import { applyPolicy, permissionRules } from './policy';

const leaving = { tool: 'shell', paths: [], command: 'docker ps', outsideSandbox: true };
const rules = (effect: 'allow' | 'deny') =>
  permissionRules('config.yml', { allow: [], ask: [], deny: [], [effect]: [{ command: 'docker' }] });

it('asks before a command leaves the sandbox, whatever was agreed before', () => {
  const agreed = { sandboxed: true, preApproved: true, granted: true };
  expect(applyPolicy(rules('allow'), leaving, agreed).effect).toBe('ask');
});

it('refuses it unasked under a deny rule', () => {
  expect(applyPolicy(rules('deny'), leaving).effect).toBe('deny');
});
