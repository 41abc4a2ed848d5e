import { z } from 'zod';
import { textField } from '../fields';
import { globsField } from './paths';

const profileSchema = z
  .object({
    paths: globsField.default([]).describe('Files that need only the checks of this profile.'),
    types: z.array(textField).default([]).describe('Change types that add the checks of this profile.'),
    checks: z.array(textField).describe('Names of checks.'),
    proof: z
      .enum(['required', 'optional'])
      .optional()
      .describe('Whether the change needs tests that fail without it. Default: optional.'),
    lineEvidence: z
      .enum(['required', 'optional'])
      .optional()
      .describe('Whether a test must notice each changed line. Default: optional.'),
  })
  .refine(
    ({ paths, types }) => paths.length + types.length > 0,
    'applies to nothing. Give it "paths" or "types".',
  );

export const profilesSchema = z
  .record(z.string(), profileSchema)
  .transform((profiles) => Object.entries(profiles).map(([name, profile]) => ({ name, ...profile })));
