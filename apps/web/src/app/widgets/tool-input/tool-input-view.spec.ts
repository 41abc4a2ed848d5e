import { toToolInputView } from './tool-input-view';

it('shows an edit as the lines that go and the lines that come', () => {
  const { changes, facts } = toToolInputView({
    changes: [
      { type: 'UPDATE', path: 'a.js', search: 'one\ntwo\n', replace: '-three', replaceAll: true },
      { type: 'RENAME', path: 'b', to: 'c' },
    ],
  });
  expect(changes).toEqual([
    {
      action: 'Edit',
      path: 'a.js',
      remarks: ['at every match'],
      passages: [
        { kind: 'removed', text: '- one\n- two' },
        { kind: 'added', text: '+ -three' },
      ],
    },
    { action: 'Rename', path: 'b → c', remarks: [], passages: [] },
  ]);
  expect(facts).toEqual([]);
});

it('hides nothing that it does not understand', () => {
  expect(toToolInputView({ command: 'make', cwd: '/etc', changes: [{ type: 'WIPE' }] })).toEqual({
    command: 'make',
    changes: [],
    facts: [
      { name: 'cwd', value: '/etc' },
      { name: 'changes › 1 › type', value: 'WIPE' },
    ],
  });
});
