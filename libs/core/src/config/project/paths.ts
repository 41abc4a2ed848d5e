import { z } from 'zod';
import { textField } from '../fields';

export const globsField = z.array(textField);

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
