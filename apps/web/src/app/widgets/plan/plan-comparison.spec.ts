import { toToolInputView } from '../tool-input/tool-input-view';
import { compareSteps } from './plan-comparison';
import type { StepView } from './plan-view';

function step(key: string, command: string, output = ''): StepView {
  return { key, description: key, facts: '', input: toToolInputView({ command }), output } as StepView;
}

it('tells steps apart by what they would do, not by how they ended', () => {
  const changes = compareSteps(
    [step('clean', 'rm -r out'), step('build', 'make'), step('test', 'make test', 'failed')],
    [step('install', 'npm ci'), step('build', 'make all'), step('test', 'make test')],
  );
  expect(changes.map(({ key, change }) => `${key}: ${change.label}`)).toEqual([
    'install: Added',
    'build: Changed',
    'test: The same',
    'clean: Removed',
  ]);
});
