import { flag, integerOption, textOption } from './parameters';

export const repoOption = textOption(
  '--repo <dir>',
  "the project's folder (default: the current repository)",
);

export const yesOption = flag('-y, --yes', 'do not ask for confirmation');

export const pageOptions = {
  first: integerOption('--limit <n>', 'how many to list (default: 50)', { min: 1, max: 2 ** 31 - 1 }),
  after: textOption('--after <cursor>', 'continue an earlier list'),
};
