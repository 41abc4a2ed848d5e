import { existsSync } from 'node:fs';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import type { Source } from './source';
import type { UserConfig } from './user-config';

/** `-s` and `-X`, however they are spelled. The other options shape the commit, and not its files. */
const STRATEGY_OPTION = /(?:^|\s)(?:-[nqve]*([sX])\s*|--strategy(-o[a-z]*)?[=\s]\s*)(\S+)/g;
const STRATEGIES = ['ort', 'recursive', 'resolve'];
/** The user merges on the target, and we merge on the session. */
const MIRRORED = new Map([
  ['ours', 'theirs'],
  ['theirs', 'ours'],
]);

/** What changes the result of `git merge` on a branch, and that `git merge-tree` knows nothing of. */
export function strategyArguments(config: UserConfig, branch: string): string[] {
  const key = `branch.${branch}.mergeOptions`;
  const given = [
    ...(config.get(`branch.${branch}.mergeoptions`) ?? '').replace(/["']/g, '').matchAll(STRATEGY_OPTION),
  ];
  const { chosen = [], options = [] } = Object.groupBy(given, ([, letter, suffix]) =>
    letter === 'X' || suffix ? 'options' : 'chosen',
  );
  const valueOf = ([, , , value = '']: RegExpExecArray): string => value;
  const strategies =
    chosen.length > 0 ? chosen.map(valueOf) : (config.get('pull.twohead')?.match(/\S+/g) ?? []);

  const unfit = strategies.find((name) => !STRATEGIES.includes(name));
  if (unfit) throw cannotApply(chosen.length > 0 ? key : 'pull.twohead', `the strategy ${unfit}`, branch);
  if (options.map(valueOf).some((option) => option.startsWith('subtree')))
    throw cannotApply(key, 'the option subtree', branch);
  return [
    ...strategies.map((name) => `--strategy=${name}`),
    ...options.map(valueOf).map((option) => `--strategy-option=${MIRRORED.get(option) ?? option}`),
  ];
}

/** The folder in which `git rerere` keeps the user's resolutions. Null when it is off. */
export function resolutionsOf({ gitDirectory }: Source, config: UserConfig): string | null {
  const folder = gitDirectory && path.join(gitDirectory, 'rr-cache');
  return folder && existsSync(folder) && config.isOn('rerere.enabled', true) ? folder : null;
}

function cannotApply(key: string, what: string, branch: string): CountersignError {
  return new CountersignError(
    'CONFLICT',
    `${branch} has moved, and your git setting ${key} asks for ${what}, which could drop or move the session's work. ` +
      'Take that out of the setting, then try again.',
  );
}
