import type { PresetName } from '@countersign/core';

interface Place {
  /** Its usual path from HOME, which it always has inside. */
  readonly folder: string;
  /** The variable that moves it on the machine, and the way from there. */
  readonly movedBy: readonly [variable: string, below: string];
  readonly settings?: readonly string[];
  readonly signIn?: readonly string[];
}

/** What an agent needs of the machine. Its other files, such as the user's own conversations, stay out of sight. */
interface PresetNeeds {
  /** Of its models and its sign-in. */
  readonly hosts: readonly string[];
  /** The server's variables that configure it. */
  readonly variables: RegExp;
  readonly places: readonly Place[];
}

const ANTHROPIC = ['api.anthropic.com', 'console.anthropic.com', 'platform.claude.com', 'claude.ai'];
const OPENAI = ['api.openai.com', 'auth.openai.com', 'chatgpt.com'];
const GOOGLE = ['generativelanguage', 'cloudcode-pa', 'oauth2', 'aiplatform'].map(
  (name) => `${name}.googleapis.com`,
);
const QWEN = [
  ...['chat.qwen.ai', 'portal.qwen.ai', 'dashscope.aliyuncs.com', '*.dashscope.aliyuncs.com'],
  'dashscope-intl.aliyuncs.com',
];

/** For an agent whose model we do not know. */
export const USUAL_MODEL_HOSTS = [...ANTHROPIC, ...OPENAI, ...GOOGLE, ...QWEN, 'openrouter.ai'];

export const PRESET_NEEDS: Record<PresetName, PresetNeeds> = {
  claude: {
    hosts: ANTHROPIC,
    variables: /^(?:ANTHROPIC_\w+|CLAUDE_CODE_(?:OAUTH_TOKEN|USE_\w+|MAX_\w+|DISABLE_\w+))$/,
    places: [
      {
        folder: '.claude',
        movedBy: ['CLAUDE_CONFIG_DIR', ''],
        settings: ['settings.json', 'CLAUDE.md', 'agents', 'commands', 'hooks', 'plugins', 'rules', 'skills'],
        signIn: ['.credentials.json'],
      },
      { folder: '.', movedBy: ['CLAUDE_CONFIG_DIR', ''], settings: ['.claude.json'] },
    ],
  },
  codex: {
    hosts: OPENAI,
    variables: /^(?:OPENAI_\w+|CODEX_API_KEY)$/,
    places: [
      {
        folder: '.codex',
        movedBy: ['CODEX_HOME', ''],
        settings: ['config.toml', 'AGENTS.md', 'hooks.json', 'prompts', 'rules'],
        signIn: ['auth.json'],
      },
    ],
  },
  gemini: {
    hosts: [...GOOGLE, 'www.googleapis.com'],
    variables:
      /^(?:GEMINI_(?:API_KEY|MODEL)|GOOGLE_(?:API_KEY|GEMINI_\w+|GENAI_\w+|CLOUD_(?:PROJECT|LOCATION)))$/,
    places: [
      {
        folder: '.gemini',
        movedBy: ['GEMINI_CLI_HOME', '.gemini'],
        settings: [
          'settings.json',
          'GEMINI.md',
          '.env',
          'google_accounts.json',
          'commands',
          'extensions',
          'policies',
          'skills',
        ],
        signIn: ['oauth_creds.json'],
      },
    ],
  },
  qwen: {
    hosts: [...QWEN, 'api.openai.com'],
    variables: /^(?:OPENAI_\w+|DASHSCOPE_API_KEY)$/,
    places: [
      {
        folder: '.qwen',
        movedBy: ['QWEN_HOME', ''],
        settings: ['settings.json', 'QWEN.md', '.env', 'agents', 'commands', 'skills'],
        signIn: ['oauth_creds.json'],
      },
    ],
  },
  opencode: {
    hosts: [...USUAL_MODEL_HOSTS, 'opencode.ai', 'models.dev', 'api.githubcopilot.com'],
    variables: /^(?:OPENCODE_(?:API_KEY|CONFIG_CONTENT)|(?:ANTHROPIC|OPENAI|OPENROUTER)_API_KEY)$/,
    places: [
      {
        folder: '.config/opencode',
        movedBy: ['XDG_CONFIG_HOME', 'opencode'],
        settings: [
          'opencode.json',
          'opencode.jsonc',
          'AGENTS.md',
          'agent',
          'agents',
          'command',
          'commands',
          'plugin',
          'plugins',
        ],
      },
      { folder: '.local/share/opencode', movedBy: ['XDG_DATA_HOME', 'opencode'], signIn: ['auth.json'] },
    ],
  },
};
