import { toFacts } from './facts';

describe('toFacts', () => {
  it('shows plain text without a name', () => {
    expect(toFacts('Done')).toEqual([{ name: '', value: 'Done' }]);
  });

  it('names nested values by their path, and keeps falsy ones', () => {
    expect(
      toFacts({ tests: { failed: 0, flaky: false }, files: ['a', 'b'], steps: [{ title: 'Edit' }] }),
    ).toEqual([
      { name: 'tests › failed', value: '0' },
      { name: 'tests › flaky', value: 'false' },
      { name: 'files', value: 'a, b' },
      { name: 'steps › 1 › title', value: 'Edit' },
    ]);
  });

  it.each([[null], [{}], [[]]])('has nothing to say about %j', (json) => {
    expect(toFacts(json)).toEqual([]);
  });
});
