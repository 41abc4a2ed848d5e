import { z } from 'zod';
import { textField } from '../fields';
import { permissionsSchema } from '../permissions';
import { suggestion } from '../user-file/issues';
import { parseUserFile } from '../user-file/parse-user-file';
import { actionsSchema } from './actions';
import { brokenReferences } from './check-needs';
import { checksSchema } from './checks';
import { lineEvidenceSchema } from './line-evidence';
import { copiedPathField, globsField } from './paths';
import { profilesSchema } from './profiles';
import { servicesSchema } from './services';
import { commandLimitsSchema, environmentSchema, networkSchema } from './surroundings';

const fieldsSchema = z.object({
  setup: textField.nullable().default(null).describe('The command that prepares a workspace.'),
  setupInputs: globsField.default([]).describe('More files that installing the dependencies reads.'),
  copy: z
    .array(copiedPathField)
    .default([])
    .describe('Ignored files to copy into a workspace. Never committed.'),
  checks: checksSchema.prefault({}).describe('Commands that must pass before a change lands, by name.'),
  profiles: profilesSchema.prefault({}).describe('Which checks some paths or change types need.'),
  tests: globsField.nullable().default(null).describe('Which files are tests.'),
  lineEvidence: lineEvidenceSchema.prefault({}).describe('Finding out which changed lines the tests notice.'),
  protected: globsField.default([]).describe('Files whose change always needs a person.'),
  approver: z
    .enum(['anyone', 'another'])
    .default('anyone')
    .describe('Whether a landing needs the approval of another person than those who asked for it.'),
  landing: z
    .enum(['auto', 'direct', 'pull-request'])
    .default('auto')
    .describe('How a change reaches the target. With auto, by a pull request where a forge protects that.'),
  intake: z
    .object({
      label: textField.describe('The label that starts work on an issue.'),
      starts: z.enum(['run', 'requirement']).default('run').describe('What such an issue becomes.'),
    })
    .nullable()
    .default(null)
    .describe("Which of the forge's issues start work by themselves."),
  permissions: permissionsSchema.prefault({}).describe('What agents may do in this project.'),
  env: environmentSchema
    .default({})
    .describe("Variables for setup, checks, hooks, services and agents' commands."),
  network: networkSchema
    .prefault({})
    .describe('What sandboxed commands reach: the package registries and the listed hosts, all, or nothing.'),
  heldOut: z
    .record(z.string(), textField)
    .default({})
    .describe('By check: a folder whose files are laid over its checkout, and which no agent sees.'),
  limits: commandLimitsSchema.prefault({}).describe('What one sandboxed command may use.'),
  policy: z
    .enum(['relaxed', 'strict'])
    .default('relaxed')
    .describe("Whether an agent's change with no plan step is recorded as ad hoc, or refused."),
  receipts: z
    .object({ prompt: z.boolean().default(false).describe("Whether a receipt holds its session's prompt.") })
    .prefault({})
    .describe('What the signed receipt of a landing says.'),
  actions: actionsSchema.prefault({}).describe('Privileged operations that an agent may request, by name.'),
  services: servicesSchema.prefault({}).describe('Long-running commands, by name.'),
});

export type ProjectConfig = z.output<typeof fieldsSchema>;

// A transform, because a refinement would also run on fields that failed to parse.
export const projectConfigSchema = fieldsSchema.transform((config, context) => {
  const known = config.checks.map(({ name }) => name);
  for (const profile of config.profiles) {
    for (const [index, name] of profile.checks.entries()) {
      if (known.includes(name)) continue;
      context.addIssue({
        code: 'custom',
        path: ['profiles', profile.name, 'checks', index],
        message: `names the check "${name}", which is not under "checks". ${suggestion(name, known)}`,
      });
    }
  }
  for (const issue of brokenReferences(config)) context.addIssue({ code: 'custom', ...issue });
  return config;
});

/** Reads countersign.yml. Nothing is detected for a key that the file leaves out. */
export function parseProjectConfig(text: string): ProjectConfig {
  return parseUserFile('countersign.yml', text, projectConfigSchema);
}
