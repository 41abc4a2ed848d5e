import { z } from 'zod';
import { durationField, secretVariableField, textField, urlField } from '../fields';

export const FORGE_KINDS = ['github', 'gitlab', 'gitea'] as const;

export type ForgeKind = (typeof FORGE_KINDS)[number];

const PUBLIC_URLS = { github: 'https://github.com', gitlab: 'https://gitlab.com', gitea: null };

/** What gh and glab read before their own files. */
const CLIENT_VARIABLES = {
  github: ['GH_TOKEN', 'GITHUB_TOKEN', 'GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'],
  gitlab: ['GITLAB_TOKEN', 'GITLAB_ACCESS_TOKEN', 'OAUTH_TOKEN'],
  gitea: [],
};

const forgeSchema = z
  .object({
    kind: z.enum(FORGE_KINDS).describe('Its API. Forgejo has that of gitea.'),
    url: urlField.optional().describe('Its home page. Default: github.com or gitlab.com.'),
    tokenEnv: secretVariableField
      .optional()
      .describe('The variable that holds its token. Default: the token that gh or glab is signed in with.'),
    sshHost: textField
      .optional()
      .describe('The host of its SSH remotes, where that is not the one in `url`.'),
    poll: durationField.prefault('10s').describe('About how often it is asked what has changed.'),
    attempts: z
      .number()
      .int()
      .min(0)
      .max(100)
      .default(3)
      .describe("How often an agent is given a pull request's failed checks and comments."),
  })
  .transform((forge, context) => {
    const refuse = (key: string, message: string): never => {
      context.addIssue({ code: 'custom', path: [key], message });
      return z.NEVER;
    };
    const url = URL.parse(forge.url ?? PUBLIC_URLS[forge.kind] ?? '');
    if (!url) return refuse('url', 'is missing. Give the address of its home page.');
    if (url.username !== '' || url.password !== '')
      return refuse('url', 'holds credentials. Leave them out, and name a token with tokenEnv.');
    if (forge.kind === 'gitea' && forge.tokenEnv === undefined)
      return refuse('tokenEnv', 'is missing. Name the variable that holds an access token.');
    return { ...forge, url: url.origin + url.pathname.replace(/(?:\/api\/v\d)?\/*$/, '') };
  });

export const forgesSchema = z.record(z.string(), forgeSchema);

export type ForgeSettings = z.output<typeof forgeSchema>;

export function tokenVariablesOf({ kind, tokenEnv }: ForgeSettings): string[] {
  return tokenEnv === undefined ? CLIENT_VARIABLES[kind] : [tokenEnv];
}
