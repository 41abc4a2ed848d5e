import { REDACTION_MASK, Redactor } from '../../redaction';
import { editSettings, restoreMaskedLines } from './edit-settings';
import { parseSettings } from './settings';

it.each([
  '',
  '# Mine\n',
  '# Mine\nagents:\n',
  'Agents: {} # Mine\n',
  '{ "sandbox": "off" }',
  '\uFEFF# Mine\r\nsandbox: off\r\n',
])('adds an agent to %j', (text) => {
  const edited = editSettings(text, { section: 'agents', name: 'a: b', value: { command: ['sh', '#1'] } });
  expect(parseSettings(edited).agents).toMatchObject({ 'a: b': { command: ['sh', '#1'] } });
  expect(edited.includes('# Mine')).toBe(text.includes('# Mine'));
});

it('changes and removes a role as it was spelt, and keeps its comment', () => {
  const text = 'roles:\n  QA: a # strict\n  planner: a\n';
  const edit = { section: 'roles', name: 'qa' } as const;
  expect(editSettings(text, { ...edit, value: 'b' })).toBe('roles:\n  QA: b # strict\n  planner: a\n');
  expect(editSettings(text, { ...edit, value: null })).toBe('roles:\n  planner: a\n');
});

it('gives a masked line its secret back, and refuses one that was changed', () => {
  const redactor = new Redactor(['hunter2hunter2']);
  const original = 'a: hunter2hunter2\nb: 1\n';
  expect(restoreMaskedLines(`b: 2\na: ${REDACTION_MASK}\n`, original, redactor)).toBe(
    'b: 2\na: hunter2hunter2\n',
  );
  expect(() => restoreMaskedLines(`b: 1\nc: ${REDACTION_MASK}\n`, original, redactor)).toThrow('line 2');
});
