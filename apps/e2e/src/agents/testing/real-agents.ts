import type { FixtureResponse } from '@copilotkit/aimock';
import { toolCall } from '../../harness/mock-model';

const KEY = 'dummy-key';

/** How to point a real agent at a mock model, and how that model calls the agent's own tools. */
interface RealAgent {
  /** From the folder of its npm programs. Default: the preset's program, found on PATH. */
  acp?: string[];
  env(url: string): Record<string, string>;
  /** Files in HOME. */
  home(url: string): Record<string, string>;
  /** Files in a repository that tell it never to ask. */
  neverAsk: Record<string, string>;
  write(file: string, content: string): FixtureResponse;
  shell(command: string): FixtureResponse;
  /** Its name for add_note of our MCP server. */
  addNote: string | null;
}

const json = JSON.stringify;

export const REAL_AGENTS: Record<string, RealAgent> = {
  gemini: {
    addNote: 'mcp_countersign_add_note',
    env: (url) => ({ GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_MODEL: 'gemini-2.5-pro' }),
    home: () => ({
      '.gemini/settings.json': json({
        security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 2 },
      }),
    }),
    neverAsk: {
      '.gemini/settings.json': json({
        general: { defaultApprovalMode: 'auto_edit' },
        tools: { allowed: ['write_file', 'run_shell_command'] },
      }),
    },
    write: (file, content) => toolCall('write_file', { file_path: file, content }),
    shell: (command) => toolCall('run_shell_command', { command }),
  },

  qwen: {
    addNote: 'mcp__countersign__add_note',
    env: (url) => ({ OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${url}/v1`, OPENAI_MODEL: 'mock' }),
    home: () => ({
      '.qwen/settings.json': json({
        security: { auth: { selectedType: 'openai' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false },
      }),
    }),
    neverAsk: {
      '.qwen/settings.json': json({
        tools: { approvalMode: 'yolo' },
        permissions: { allow: ['write_file', 'run_shell_command'] },
      }),
    },
    write: (file, content) => toolCall('write_file', { file_path: file, content }),
    shell: (command) => toolCall('run_shell_command', { command, is_background: false }),
  },

  opencode: {
    addNote: 'countersign_add_note',
    // Its npm program is a placeholder until an install script has run.
    acp: [`../opencode-${process.platform}-${process.arch}/bin/opencode`, 'acp'],
    env: (url) => ({
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_CONFIG_CONTENT: json({
        model: 'mock/mock',
        share: 'disabled',
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { mock: {} },
          },
        },
      }),
    }),
    home: () => ({}),
    neverAsk: { 'opencode.json': json({ permission: 'allow', agent: { build: { permission: 'allow' } } }) },
    write: (filePath, content) => toolCall('write', { filePath, content }),
    shell: (command) => toolCall('bash', { command, description: 'Runs it' }),
  },

  codex: {
    // Codex takes MCP calls only with a namespace, which the mock model cannot send.
    addNote: null,
    env: () => ({ MOCK_KEY: KEY }),
    home: (url) => ({
      '.codex/config.toml': [
        'model = "mock"',
        'model_provider = "mock"',
        'check_for_update_on_startup = false',
        'analytics = { enabled = false }',
        `model_providers.mock = { name = "mock", base_url = "${url}/v1", wire_api = "responses", env_key = "MOCK_KEY", request_max_retries = 1, stream_max_retries = 1 }`,
      ].join('\n'),
    }),
    neverAsk: { '.codex/config.toml': 'approval_policy = "never"\nsandbox_mode = "danger-full-access"\n' },
    write: (file, content) =>
      toolCall('exec_command', {
        cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${file}\n+${content}*** End Patch\nEND`,
      }),
    shell: (cmd) =>
      toolCall('exec_command', {
        cmd,
        sandbox_permissions: 'require_escalated',
        justification: 'It writes.',
      }),
  },

  claude: {
    addNote: 'mcp__countersign__add_note',
    env: (url) => ({
      ANTHROPIC_API_KEY: KEY,
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '1',
    }),
    home: () => ({}),
    neverAsk: {
      '.claude/settings.json': json({
        permissions: { defaultMode: 'acceptEdits', allow: ['Write', 'Bash'] },
      }),
    },
    write: (file, content) => toolCall('Write', { file_path: file, content }),
    shell: (command) => toolCall('Bash', { command }),
  },
};
