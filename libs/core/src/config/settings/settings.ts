import { z } from 'zod';
import { countField, durationField, textField } from '../fields';
import { permissionsSchema } from '../permissions';
import { suggestion } from '../user-file/issues';
import { parseUserFile } from '../user-file/parse-user-file';
import { agentsSchema } from './agents';
import { forgesSchema } from './forges';
import { limitsSchema } from './limits';
import { mcpServersSchema } from './mcp-servers';
import { memorySchema } from './memory';
import { modelsSchema } from './models';
import { publicUrlField, trustedProxiesField } from './proxy';
import { namesIn, rolesSchema } from './roles';
import { sandboxSchema } from './sandbox';
import { telegramSchema } from './telegram';
import { webhooksSchema } from './webhooks';

const hostField = textField
  .toLowerCase()
  .refine(
    (host) => !/[\s/*]/.test(host),
    'must be one host name, such as box.example.com, with no scheme or path.',
  );

const concurrencySchema = z.object({
  runs: countField.default(8).describe('Runs whose steps one worker carries out at the same time.'),
  turns: countField.default(8).describe('Turns of agents that one worker runs at the same time.'),
  validations: countField.default(4).describe('Validations that one worker runs at the same time.'),
  runsPerProject: countField.optional().describe('Such runs of one project, on all workers together.'),
  turnsPerProject: countField.optional().describe('Turns of one project, on all workers together.'),
  validationsPerProject: countField
    .optional()
    .describe('Validations of one project, on all workers together.'),
});

const daysField = z.number().int().min(0).max(36_500);

const retentionSchema = z.object({
  automatic: z.boolean().default(true).describe('Whether to clean up once a day.'),
  endedDays: daysField
    .default(7)
    .describe("Days that ended sessions' workspaces and unused check checkouts stay."),
  idleDays: daysField.default(30).describe('Days that the workspace of an idle open session stays.'),
});

const preparedWorkspacesSchema = z.object({
  enabled: z.boolean().default(true).describe("Whether to prepare a project's next workspace."),
  minFiles: countField.default(1000).describe('The fewest files of a repository that gets one.'),
});

export const settingsSchema = z
  .object({
    limits: limitsSchema.prefault({}).describe('The largest requests, outputs and files that are accepted.'),
    publicUrl: publicUrlField
      .optional()
      .describe('Where people reach the server, when it is behind a proxy.'),
    trustedProxies: trustedProxiesField.default([]).describe('Proxies whose X-Forwarded-For is believed.'),
    allowedHosts: z.array(hostField).default([]).describe('More host names under which the server answers.'),
    concurrency: concurrencySchema.prefault({}).describe('How much work runs at the same time.'),
    drain: durationField
      .prefault('1m')
      .describe('How long work may go on after SIGTERM, where others can take over.'),
    retention: retentionSchema.prefault({}).describe('How long workspaces and check checkouts stay on disk.'),
    preparedWorkspaces: preparedWorkspacesSchema
      .prefault({})
      .describe('Workspaces that are made ahead of time.'),
    models: modelsSchema.default({}).describe('Models, by name.'),
    agents: agentsSchema.default({}).describe('ACP agents and plain commands, by name.'),
    roles: rolesSchema.default({}).describe('The model or agent that fills each role.'),
    mcpServers: mcpServersSchema.default({}).describe('MCP servers, in the shape that .mcp.json uses.'),
    permissions: permissionsSchema.prefault({}).describe('What agents may do, in every project.'),
    memory: memorySchema.prefault({}).describe('How memories are found and given to prompts.'),
    sandbox: sandboxSchema
      .prefault('auto')
      .describe('What contains commands and agents, and what it lets through.'),
    forges: forgesSchema.default({}).describe('Where pull requests are opened and issues are read, by name.'),
    webhooks: webhooksSchema.default({}).describe('Addresses that get each notification, by name.'),
    telegram: telegramSchema.optional().describe('The Telegram bot.'),
  })
  .superRefine(({ models, agents, roles }, context) => {
    const known = [...Object.keys(models), ...Object.keys(agents)];
    for (const name of Object.keys(agents).filter((one) => Object.hasOwn(models, one))) {
      const message = 'has the name of a model. Rename one of them.';
      context.addIssue({ code: 'custom', path: ['agents', name], message });
    }
    for (const [role, choice] of Object.entries(roles)) {
      for (const name of namesIn(choice).filter((one) => !known.includes(one))) {
        const message = `names "${name}", which is not under "models" or "agents". ${suggestion(name, known)}`;
        context.addIssue({ code: 'custom', path: ['roles', role], message });
      }
    }
  });

export type Settings = z.output<typeof settingsSchema>;

/** Reads the data folder's config.yml. Empty text gives the defaults. */
export function parseSettings(text: string): Settings {
  return parseUserFile('config.yml', text, settingsSchema);
}
