import { commandOf, presetOf } from './agent-presets';
import { parseSettings } from './settings';

const agentOf = (text: string) => parseSettings(`agents: { a: ${text} }`).agents.a;

it.each([
  ['{ preset: gemini }', 'gemini', ['gemini', '--acp']],
  ['{ preset: qwen, acp: [./wrapper] }', 'qwen', ['./wrapper']],
  ['{ acp: [/opt/bin/claude-agent-acp] }', 'claude', ['/opt/bin/claude-agent-acp']],
  ['{ acp: [npx, "@google/gemini-cli@1.2"] }', 'gemini', ['npx', '@google/gemini-cli@1.2']],
  ['{ acp: [goose, acp, --provider, gemini] }', null, ['goose', 'acp', '--provider', 'gemini']],
  ['{ command: [gemini] }', null, ['gemini']],
])('reads %s', (text, preset, command) => {
  expect([presetOf(agentOf(text)), commandOf(agentOf(text))]).toEqual([preset, command]);
});

it.each(['{}', '{ preset: gemini, command: [sh] }', '{ preset: gemni }'])('refuses %s', (text) => {
  expect(() => agentOf(text)).toThrow(/preset/);
});
