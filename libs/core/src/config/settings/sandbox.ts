import { z } from 'zod';
import { textField } from '../fields';
import { reachableHostField } from '../project/surroundings';

export const ownPathField = textField.refine(
  (path) => /^~?\//.test(path),
  'must begin with / or ~/. Give the whole path.',
);

const modeField = z.enum(['auto', 'required', 'off']);

const detailsSchema = z.object({
  mode: modeField.default('auto').describe('Whether commands may run where no sandbox works.'),
  readable: z.array(ownPathField).default([]).describe('More paths that every command can read.'),
  writable: z.array(ownPathField).default([]).describe('Paths that every command shares with the machine.'),
  hosts: z.array(reachableHostField).default([]).describe('More hosts that every project can reach.'),
});

export const sandboxSchema = z
  .union([modeField, detailsSchema])
  .transform((given) => (typeof given === 'string' ? detailsSchema.parse({ mode: given }) : given));
