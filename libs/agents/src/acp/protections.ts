import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseUserFile, type PresetName } from '@countersign/core';
import { z } from 'zod';
import { type FinishRecord, geminiRecord, opencodeRecord, qwenRecord } from './finish-records';

/** What makes an agent ask before it acts, whatever the repository's own files tell it, and own up to a failure. */
export interface Protections {
  /** Left out when the user's own command line sets it. */
  approvalMode?: string;
  env?: Record<string, string>;
  sessionMeta?: Record<string, unknown>;
  sessionMode?: string;
  notice?: string;
  /** It is offered the session-failure extension. Those that report failures without it are not. */
  asksForFailures?: boolean;
  /** The instructions that it reads from the checkout, and cannot be kept from reading. */
  loadsItself?: string;
  finishRecord?: FinishRecord;
}

interface Surroundings {
  directory: string;
  /** The same, as the agent sees it. */
  seenDirectory: string;
  /** A folder for files that the agent and we leave for each other. It lasts as long as the process. */
  temporary: string;
  /** Where its HOME is on the machine. */
  home: string;
  env: Readonly<Record<string, string>>;
}

type Protect = (surroundings: Surroundings) => Protections | Promise<Protections>;

/** Left to itself, it waits out a 429 or a 503 for up to 40 minutes and tells no one, so no fallback could take over. */
const QWEN_DEFAULTS = { model: { generationConfig: { maxRetries: 1, retryInitialDelayMs: 5000 } } };

const PROTECTIONS: Record<PresetName, Protect> = {
  claude: () => ({
    sessionMeta: { claudeCode: { options: { settingSources: ['user'] } } },
    sessionMode: 'default',
  }),

  codex: ({ env }) => ({
    env: { INITIAL_AGENT_MODE: 'read-only', CODEX_CONFIG: withoutProjectDocs(env['CODEX_CONFIG']) },
    asksForFailures: true,
  }),

  gemini({ directory, temporary }) {
    const found = settingsIn(directory, ['.gemini', '.env']);
    return {
      approvalMode: 'default',
      env: { GEMINI_CLI_TRUST_WORKSPACE: String(!found) },
      notice: found && distrustNotice(found),
      loadsItself: found ? undefined : 'GEMINI.md',
      finishRecord: geminiRecord(temporary),
    };
  },

  async qwen({ directory, seenDirectory, temporary }): Promise<Protections> {
    const found = settingsIn(directory, ['.qwen', '.env', '.mcp.json']);
    const defaults = path.join(temporary, 'defaults.json');
    await writeFile(defaults, JSON.stringify(QWEN_DEFAULTS));
    const env = { QWEN_CODE_SYSTEM_DEFAULTS_PATH: defaults };
    const always = { approvalMode: 'default', finishRecord: qwenRecord(temporary) };
    // Otherwise it may take the prompt before it has connected to our MCP server.
    if (!found)
      return {
        ...always,
        env: { ...env, QWEN_CODE_LEGACY_MCP_BLOCKING: '1' },
        loadsItself: 'AGENTS.md',
      };
    const settings = path.join(temporary, 'settings.json');
    const folders = path.join(temporary, 'trustedFolders.json');
    await writeFile(settings, JSON.stringify({ security: { folderTrust: { enabled: true } } }));
    await writeFile(folders, JSON.stringify({ [seenDirectory]: 'DO_NOT_TRUST' }));
    return {
      ...always,
      env: { ...env, QWEN_CODE_SYSTEM_SETTINGS_PATH: settings, QWEN_CODE_TRUSTED_FOLDERS_PATH: folders },
      notice: distrustNotice(found),
    };
  },

  opencode: ({ home, env }) => ({
    finishRecord: opencodeRecord(env['XDG_DATA_HOME'] ?? path.join(home, '.local/share')),
    env: {
      OPENCODE_DISABLE_PROJECT_CONFIG: '1',
      OPENCODE_PERMISSION: JSON.stringify({ edit: 'ask', bash: 'ask', webfetch: 'ask' }),
    },
  }),
};

export async function protectionsOf(
  preset: PresetName | null,
  surroundings: Surroundings,
): Promise<Protections> {
  if (preset === null) return { asksForFailures: true };
  return PROTECTIONS[preset](surroundings);
}

/** Codex would read AGENTS.md from the checkout, where an agent may have changed it. It gets the target branch's from us. */
function withoutProjectDocs(config = '{}'): string {
  return JSON.stringify({
    project_doc_max_bytes: 0,
    ...parseUserFile('CODEX_CONFIG', config, z.looseObject({})),
  });
}

/** The first of these names in the project's folder, or above it in the checkout. */
function settingsIn(directory: string, names: readonly string[]): string | undefined {
  const has = (name: string): boolean => existsSync(path.join(directory, name));
  const parent = path.dirname(directory);
  return names.find(has) ?? (has('.git') || parent === directory ? undefined : settingsIn(parent, names));
}

/** Trust is one switch in these agents: for the repository's settings, and for every MCP server. */
function distrustNotice(found: string): string {
  return `The checkout has ${found}, which could change the agent's settings. So the agent is told not to trust the folder, and it connects to no MCP server.`;
}
