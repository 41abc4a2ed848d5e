import { CountersignError } from '../../errors';
import { truncate } from '../../text/wording';
import { suggestion } from '../user-file/issues';

export const PRESET_NAMES = ['claude', 'codex', 'gemini', 'qwen', 'opencode'] as const;

export type PresetName = (typeof PRESET_NAMES)[number];

/** An ACP agent that Countersign knows how to start. */
export interface AgentPreset {
  title: string;
  program: string;
  args: readonly string[];
  npmPackage: string;
  signIn: string;
  /** Where it looks for an API key. */
  keyVariables: readonly string[];
}

export const AGENT_PRESETS: Record<PresetName, AgentPreset> = {
  claude: {
    title: 'Claude',
    program: 'claude-agent-acp',
    args: [],
    npmPackage: '@agentclientprotocol/claude-agent-acp',
    signIn: 'Run `claude` and type /login, or set ANTHROPIC_API_KEY.',
    keyVariables: ['ANTHROPIC_API_KEY'],
  },
  codex: {
    title: 'Codex',
    program: 'codex-acp',
    args: [],
    npmPackage: '@agentclientprotocol/codex-acp',
    signIn: 'Run `codex login`.',
    keyVariables: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  },
  gemini: {
    title: 'Gemini CLI',
    program: 'gemini',
    args: ['--acp'],
    npmPackage: '@google/gemini-cli',
    signIn: 'Run `gemini` and type /auth, or set GEMINI_API_KEY.',
    keyVariables: ['GEMINI_API_KEY'],
  },
  qwen: {
    title: 'Qwen Code',
    program: 'qwen',
    args: ['--acp'],
    npmPackage: '@qwen-code/qwen-code',
    signIn: 'Run `qwen` and type /auth.',
    keyVariables: [],
  },
  opencode: {
    title: 'opencode',
    program: 'opencode',
    args: ['acp'],
    npmPackage: 'opencode-ai',
    signIn: 'Run `opencode auth login`.',
    keyVariables: [],
  },
};

const RUNNERS = new Set(['npx', 'bunx', 'npm', 'pnpm', 'yarn', 'node', 'env']);

export function requirePreset(name: string): PresetName {
  const preset = PRESET_NAMES.find((one) => one === name);
  if (preset) return preset;
  const message = `No preset is named "${truncate(name, 60)}". ${suggestion(name, PRESET_NAMES)}`;
  throw new CountersignError('BAD_INPUT', message);
}

export function installCommand(preset: PresetName): string {
  return `npm install -g ${AGENT_PRESETS[preset].npmPackage}`;
}

/** The preset that an agent names, or else the one whose program or package its command starts. */
export function presetOf(agent: { preset?: PresetName; acp?: readonly string[] }): PresetName | null {
  const [first = '', ...rest] = agent.acp ?? [];
  const program = RUNNERS.has(baseName(first)) ? rest.find((word) => !/^-|^(dlx|exec)$|=/.test(word)) : first;
  const unversioned = (program ?? '').replace(/(?<!^|\/)@[^@/]*$/, '');
  const isStarted = (name: PresetName): boolean =>
    unversioned === AGENT_PRESETS[name].npmPackage || baseName(unversioned) === AGENT_PRESETS[name].program;
  return agent.preset ?? PRESET_NAMES.find(isStarted) ?? null;
}

function baseName(file: string): string {
  return file.slice(file.lastIndexOf('/') + 1);
}

/** The program and arguments that start an agent of any kind. */
export function commandOf(agent: { preset?: PresetName; acp?: string[]; command?: string[] }): string[] {
  const preset = agent.preset && AGENT_PRESETS[agent.preset];
  return agent.command ?? agent.acp ?? (preset ? [preset.program, ...preset.args] : []);
}
