import { z } from 'zod';
import { textField } from '../fields';

/** Each of these would be a sound glob that matches nothing, and so protects nothing. */
const MISTAKES: readonly [RegExp, string][] = [
  [/\\(?![()[\]{}!+@|,; ])/, 'has a backslash. Separate folders with /, on Windows too.'],
  [
    /(?<!\\)[,;]/,
    'holds several patterns. Give each as an item of its own, or write \\, for a comma in a name.',
  ],
  [/\*\S*(?<!\\)\s+\S*[*/]/, 'holds several patterns. Give each as an item of its own.'],
  [/^!?(?:~\/|[A-Za-z]:\/)|(?:^!?|\/)\.\.(?:\/|$)/, 'must be a path inside the folder of this file.'],
];

const globField = textField.superRefine((glob, context) => {
  const outsideBrackets = glob.replace(/(?<!\\)(?:\{.*\}|\[.*?\]|\(.*\))/g, '_');
  const [, message] = MISTAKES.find(([pattern]) => pattern.test(outsideBrackets)) ?? [];
  if (message) context.addIssue({ code: 'custom', message });
});

export const globsField = z.array(globField);

export const copiedPathField = textField
  .refine(
    (path) => !/^(?:[/\\]|~[/\\]|[A-Za-z]:)/.test(path),
    'must be relative to the project, such as .env.',
  )
  .refine((path) => !segmentsOf(path).includes('..'), 'must stay inside the project. Remove the "..".')
  .refine((path) => !segmentsOf(path).includes('.git'), 'must not be in .git. Name an ignored file.')
  .refine((path) => segmentsOf(path).length > 0, 'must name a file or a folder in the project.');

export const reportPathField = textField.refine(
  (path) => !/^[/\\~]/.test(path) && !segmentsOf(path).includes('..'),
  'must be a path inside the project, such as reports/junit.xml.',
);

function segmentsOf(path: string): string[] {
  return path
    .toLowerCase()
    .split(/[/\\]/)
    .filter((segment) => segment !== '' && segment !== '.');
}
