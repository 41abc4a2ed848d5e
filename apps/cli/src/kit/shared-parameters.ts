import { choicesOption, flag, integerOption, type Parameter, textOption } from './parameters';

export const repoOption = textOption(
  '--repo <dir>',
  "the project's folder or git URL (default: the current repository)",
);

/** For a command that covers every project unless one is named. */
export const repoFilter = textOption('--repo <dir>', 'only this project (default: all)');

export const targetOption = textOption(
  '--target <branch>',
  "the branch to start from and land on (default: the project's)",
);

export function statusFilter<const Status extends string>(statuses: readonly Status[]): Parameter<Status[]> {
  return choicesOption('--status <status>', 'only those with this status; may be repeated', statuses);
}

export function followOption(description: string): Parameter<boolean> {
  return flag('-f, --follow', description);
}

export const detachOption = flag('--detach', 'return at once; the server works on');

export const openOption = flag('--no-open', 'only print the link, and open no browser');

export const yesOption = flag('-y, --yes', 'do not ask for confirmation');

export const pageOptions = {
  first: integerOption('--limit <n>', 'how many to list (default: 50)', { min: 1, max: 2 ** 31 - 1 }),
  after: textOption('--after <cursor>', 'continue an earlier list'),
};
