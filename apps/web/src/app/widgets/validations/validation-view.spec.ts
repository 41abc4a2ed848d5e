import { groupValidations } from './validation-view';
import type { ListedValidationFragment as Validation } from './validations.generated';

function validation(id: string, overrides: Partial<Validation> = {}): Validation {
  return {
    id,
    kind: 'CHECK',
    check: 'test',
    command: 'npm test',
    status: 'PASSED',
    exitCode: 0,
    durationMs: 61_400,
    error: null,
    droppedBytes: 0,
    reused: false,
    outdated: false,
    canTakeChanges: false,
    createdAt: '2026-01-01T00:00:00Z',
    ...overrides,
  };
}

describe('groupValidations', () => {
  const failed = validation('failed', { status: 'FAILED', exitCode: 1 });
  const setup = validation('setup', { kind: 'SETUP', check: null, outdated: true });
  const validations = [
    setup,
    validation('old', { status: 'FAILED', outdated: true }),
    validation('replaced', { status: 'CANCELLED' }),
    failed,
    validation('base', { kind: 'BASELINE', outdated: true }),
    validation('command', { kind: 'COMMAND', check: null, command: 'ls' }),
  ];
  const checks = [
    { name: 'lint', command: 'npm run lint', validation: null },
    { name: 'test', command: 'npm test', validation: failed },
  ];
  const { present, supporting, earlier } = groupValidations({
    status: 'OPEN',
    validations,
    setup,
    gate: { checks },
  });

  it('leads with the required checks, run or not, and opens the failure', () => {
    expect(present).toMatchObject([
      { title: 'lint', status: null, run: { check: 'lint' } },
      { id: 'failed', startsOpen: true, facts: ['Exit code 1', '1 min 1 s'] },
      { id: 'command', startsOpen: false, run: { command: 'ls' } },
    ]);
  });

  it('names setup and baselines in plain words, and never calls them outdated', () => {
    expect(supporting).toMatchObject([
      { title: 'Setup', outdated: false, run: 'setup' },
      { title: 'test, without this change', outdated: false, run: null },
    ]);
  });

  it('keeps the rest closed, newest first, and marks those of another tree', () => {
    expect(earlier).toMatchObject([
      { id: 'replaced', outdated: false },
      { id: 'old', outdated: true, startsOpen: false },
    ]);
  });

  it('shows the last results of an ended session, with nothing to run', () => {
    expect(groupValidations({ status: 'LANDED', validations, setup, gate: null }).present).toMatchObject([
      { id: 'command', run: null },
      { id: 'failed', run: null },
    ]);
  });
});
