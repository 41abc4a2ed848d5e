import { requireCandidates } from './role-candidates';
import { parseSettings } from './settings';

const THREE = 'agents: { a: { command: [a] }, b: { command: [b] }, c: { command: [c] } }\n';

it.each([
  ['{ qa: b, default: a }', 'qa', ['b']],
  ['{ default: a, developer: b }', 'qa', ['a']],
  ['{ planner: a, developer: b }', 'qa', ['b']],
  ['{ planner: a, developer: b }', 'intake', ['a']],
  ['{ planner: a }', 'developer', ['a']],
  ['{ Chunk_Planner: { prefer: [c], exclude: [a] } }', 'chunk-planner', ['c', 'b']],
] as const)('fills from %s the %s role', (roles, role, names) => {
  expect(requireCandidates(parseSettings(`${THREE}roles: ${roles}`), role, null)).toEqual(names);
});

it('lets the only agent fill every role', () => {
  expect(requireCandidates(parseSettings('agents: { a: { command: [a] } }'), 'qa', null)).toEqual(['a']);
});

it.each([
  ['', null, 'provider: openai-compatible'],
  [THREE, null, 'roles: { qa: a }'],
  [THREE, 'constructor', 'Choose from a, b and c'],
  [`${THREE}roles: { qa: { exclude: [a, b, c] } }`, null, 'excludes every'],
  [
    `${THREE}roles: { planer: a }`,
    null,
    'line 2: "roles.planer" is not a known key. Did you mean "planner"?',
  ],
  [`${THREE}roles: { qa: { prefer: [nobody] } }`, null, 'names "nobody"'],
  [`${THREE}models: { a: { provider: openai, model: m } }`, null, 'has the name of a model'],
])('says what to do about %j', (text, agent, message) => {
  expect(() => requireCandidates(parseSettings(text), 'qa', agent)).toThrow(message);
});
