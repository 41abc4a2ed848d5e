import { parseProjectConfig, renderProjectConfig } from '../config';
import { argumentVariables, resolveArguments } from './arguments';

const config = parseProjectConfig(`
actions:
  deploy:
    run: ./deploy
    expires: 5m
    arguments:
      note: string
      stage: { choices: [test, live], default: test }
      copies: { type: number, default: 2 }
      dry_run: { type: boolean, default: false }
`);
const [deploy] = config.actions;

it('fills in defaults and leaves text as it is', () => {
  expect(argumentVariables(resolveArguments(deploy, { note: '$(a); "b"', dry_run: true }))).toEqual({
    ARG_NOTE: '$(a); "b"',
    ARG_STAGE: 'test',
    ARG_COPIES: '2',
    ARG_DRY_RUN: 'true',
  });
});

it.each([
  [{}, '"note" is missing. deploy takes note=<string> [stage=<test|live>]'],
  [{ note: 'a', other: 1 }, '"other" is not known'],
  [{ note: ['a'] }, 'a single value'],
  [{ note: 'a\u001b[2K' }, 'control character'],
  [{ note: 'a', stage: 'moon' }, 'not one of the choices'],
  [{ note: 'a', copies: '2 or 3' }, 'must be a number'],
  [{ note: 'a', dry_run: 'perhaps' }, 'must be a boolean'],
])('refuses %j', (given, message) => {
  expect(() => resolveArguments(deploy, given)).toThrow(message);
});

it('renders its arguments back', () => {
  expect(parseProjectConfig(renderProjectConfig(config))).toEqual(config);
});
